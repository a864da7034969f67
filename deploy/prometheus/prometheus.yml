global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: footfall
    authorization:
      credentials_file: /run/secrets/token
    static_configs:
      - targets: ["footfall:9464"]

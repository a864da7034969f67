apiVersion: 1
providers:
  - name: Footfall
    type: file
    options: {path: /etc/grafana/dashboards}

# The server, Prometheus and Grafana. First make the two secrets, as docs/deployment.md shows.
name: footfall

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

services:
  footfall:
    <<: *service
    build: {context: .., target: gpu}
    image: footfall:gpu
    read_only: true
    tmpfs: [/tmp]
    volumes: [cache:/cache]
    secrets: [token]
    environment:
      FOOTFALL_TOKEN_FILE: /run/secrets/token
    ports:
      - ${FOOTFALL_BIND:-127.0.0.1}:50051:50051
      - ${FOOTFALL_BIND:-127.0.0.1}:9464:9464
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  # It has no login, so it publishes no port.
  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    read_only: true
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    secrets: [token]

  grafana:
    <<: *service
    image: grafana/grafana:12.1.0
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/footfall.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/footfall.yaml:ro
      - ./grafana/footfall.json:/etc/grafana/dashboards/footfall.json:ro
      - grafana:/var/lib/grafana
    secrets: [grafana_password]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana_password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/footfall.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    ports:
      - ${FOOTFALL_BIND:-127.0.0.1}:3000:3000

secrets:
  token: {file: secrets/token}
  grafana_password: {file: secrets/grafana_password}

volumes:
  cache:
  prometheus:
  grafana:

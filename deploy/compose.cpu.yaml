# For a host without a GPU: docker compose -f compose.yaml -f compose.cpu.yaml up --build
services:
  footfall:
    build: {target: cpu}
    image: footfall:cpu
    deploy: !reset {}

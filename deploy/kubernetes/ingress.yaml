# For ingress-nginx. Any proxy will do that can hash on the `footfall-stream` header: see ../nginx.conf.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: footfall
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPC
    nginx.ingress.kubernetes.io/upstream-hash-by: $http_footfall_stream
    nginx.ingress.kubernetes.io/proxy-body-size: "0"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
spec:
  ingressClassName: nginx
  tls:
    - {hosts: [footfall.example.com], secretName: footfall-tls}
  rules:
    - host: footfall.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: footfall, port: {name: grpc}}

# It needs the secrets `footfall-token` and `footfall-tls`, and the image in a registry of yours.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: footfall
spec:
  replicas: 2
  strategy:
    # A cluster seldom has a spare GPU to surge onto.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels: {app: footfall}
  template:
    metadata:
      labels: {app: footfall}
    spec:
      automountServiceAccountToken: false
      # A service called footfall would otherwise set FOOTFALL_* variables of its own.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: footfall
          image: footfall:gpu
          env:
            - {name: FOOTFALL_TOKEN_FILE, value: /run/secrets/footfall/token}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 9464}
          resources:
            requests: {cpu: "4", memory: 4Gi, nvidia.com/gpu: "1"}
            limits: {memory: 8Gi, nvidia.com/gpu: "1"}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
          # A container that has lost its GPU gets it back only by a restart.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # The ingress forgets the pod first. SIGTERM then drains it, and its streams resume elsewhere.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: token, mountPath: /run/secrets/footfall, readOnly: true}
            - {name: cache, mountPath: /cache}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: token, secret: {secretName: footfall-token}}
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: footfall
spec:
  selector: {app: footfall}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}
    - {name: http, port: 9464, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: footfall
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: footfall}

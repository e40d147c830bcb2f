# Each holds a socket to Slack, which allows ten, and loads no model.
apiVersion: apps/v1
kind: Deployment
metadata: {name: quandary-receiver}
spec:
  replicas: 2
  selector:
    matchLabels: {app: quandary, role: receiver}
  template:
    metadata:
      labels: {app: quandary, role: receiver}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      terminationGracePeriodSeconds: 130
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: cache, emptyDir: {}}
      containers:
        - name: receiver
          image: quandary
          args: [serve]
          envFrom:
            - configMapRef: {name: quandary}
            - secretRef: {name: quandary}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: cache, mountPath: /cache}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 512Mi}
          env:
            - {name: QUANDARY_ROLE, value: receiver}
          ports:
            - {name: health, containerPort: 9090}
          startupProbe: {httpGet: {path: /livez, port: health}, periodSeconds: 5, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /livez, port: health}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: health}, timeoutSeconds: 5}

# Each has its models before it takes a job. They run triage, ranking and the gate.
apiVersion: apps/v1
kind: Deployment
metadata: {name: quandary-worker}
spec:
  replicas: 2
  selector:
    matchLabels: {app: quandary, role: worker}
  template:
    metadata:
      labels: {app: quandary, role: worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      terminationGracePeriodSeconds: 130
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: cache, emptyDir: {}}
      initContainers:
        - name: fetch
          image: quandary
          args: [fetch, --no-corpora]
          envFrom:
            - configMapRef: {name: quandary}
            - secretRef: {name: quandary}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: cache, mountPath: /cache}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 8Gi}
      containers:
        - name: worker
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
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 4Gi}
          env:
            - {name: QUANDARY_ROLE, value: worker}
          ports:
            - {name: health, containerPort: 9090}
          startupProbe: {httpGet: {path: /livez, port: health}, periodSeconds: 5, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /livez, port: health}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: health}, timeoutSeconds: 5}

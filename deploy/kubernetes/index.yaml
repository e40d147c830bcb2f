# Indexes the corpora once. The index reaches the workers through the database.
apiVersion: batch/v1
kind: Job
metadata: {name: quandary-index}
spec:
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: OnFailure
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: cache, emptyDir: {}}
      containers:
        - name: index
          image: quandary
          args: [index, build]
          envFrom:
            - configMapRef: {name: quandary}
            - secretRef: {name: quandary}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: cache, mountPath: /cache}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          resources:
            requests: {cpu: "4", memory: 4Gi}
            limits: {memory: 8Gi}

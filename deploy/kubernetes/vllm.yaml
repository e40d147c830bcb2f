apiVersion: apps/v1
kind: Deployment
metadata: {name: vllm}
spec:
  selector:
    matchLabels: {app: vllm}
  template:
    metadata:
      labels: {app: vllm}
    spec:
      enableServiceLinks: false # or VLLM_PORT would be set to a URL
      volumes:
        - {name: shm, emptyDir: {medium: Memory}}
      containers:
        - name: vllm
          image: vllm/vllm-openai:v0.11.0
          args: [--model, $(MODEL), --max-model-len, "8192"]
          env:
            - name: MODEL
              valueFrom: {configMapKeyRef: {name: quandary, key: QUANDARY_MODEL}}
            - name: VLLM_API_KEY
              valueFrom: {secretKeyRef: {name: quandary, key: QUANDARY_MODEL_KEY}}
            - {name: VLLM_NO_USAGE_STATS, value: "1"}
          ports:
            - {name: http, containerPort: 8000}
          volumeMounts:
            - {name: shm, mountPath: /dev/shm}
          resources:
            limits: {nvidia.com/gpu: 1}
          readinessProbe: {httpGet: {path: /health, port: http}}
---
apiVersion: v1
kind: Service
metadata: {name: vllm}
spec:
  selector: {app: vllm}
  ports:
    - {port: 8000, targetPort: http}

# Push the image, name it below, and then:
#   kubectl create secret generic quandary --from-env-file=FILE
#   kubectl apply -k deploy/kubernetes
# FILE has QUANDARY_SLACK_BOT_TOKEN, QUANDARY_SLACK_APP_TOKEN, QUANDARY_DATABASE_URL and
# QUANDARY_MODEL_KEY. For another OpenAI-compatible endpoint, drop vllm.yaml and change the URL.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [receivers.yaml, workers.yaml, index.yaml, vllm.yaml]
images:
  - {name: quandary, newName: registry.example/quandary, newTag: "0.1.0"}
configMapGenerator:
  - name: quandary
    literals:
      - QUANDARY_MODEL_URL=http://vllm:8000/v1
      - QUANDARY_MODEL=Qwen/Qwen2.5-7B-Instruct
      - QUANDARY_FETCH_CORPORA=false

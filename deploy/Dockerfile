# From the repository's root: docker build -f deploy/Dockerfile -t quandary .
FROM python:3.11-slim-bookworm AS build
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/quandary \
    && /opt/quandary/bin/pip install --no-cache-dir -c requirements.txt --no-deps --index-url "$TORCH_INDEX" torch
COPY . .
RUN /opt/quandary/bin/pip install --no-cache-dir -c requirements.txt .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 quandary && install -d -o quandary -g quandary /data /cache
COPY --from=build /opt/quandary /opt/quandary
ENV PATH=/opt/quandary/bin:$PATH \
    HOME=/cache \
    QUANDARY_HOME=/data/home \
    QUANDARY_CACHE=/cache/quandary \
    QUANDARY_LISTEN=0.0.0.0 \
    QUANDARY_HEALTH_PORT=9090
USER 10001
VOLUME ["/data", "/cache"]
# The first start fetches and converts the models.
HEALTHCHECK --start-period=20m --interval=30s --timeout=5s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:9090/readyz')"]
ENTRYPOINT ["quandary"]
CMD ["serve"]

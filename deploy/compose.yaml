# Put the two tokens in deploy/.env, then: docker compose -f deploy/compose.yaml up -d
#
# For PostgreSQL, add these to that file too:
#   COMPOSE_PROFILES=postgres
#   POSTGRES_PASSWORD=...
#   QUANDARY_DATABASE_URL=postgresql://quandary:...@postgres/quandary
name: quandary

services:
  bot:
    build: {context: .., dockerfile: deploy/Dockerfile}
    env_file: .env
    volumes: ["data:/data", "cache:/cache"]
    restart: unless-stopped
    stop_grace_period: 130s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    depends_on:
      postgres: {condition: service_healthy, required: false}

  postgres:
    profiles: [postgres]
    image: postgres:17
    environment:
      POSTGRES_USER: quandary
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=quandary]
      interval: 5s

volumes:
  data:
  cache:
  postgres:

x-lectern: &lectern
  build: .
  restart: unless-stopped
  environment:
    LECTERN_DATABASE_URL: postgresql+psycopg://lectern@postgres/lectern
    LECTERN_BROKER_URL: redis://redis:6379/0
    LECTERN_PUBLIC_URL: ${LECTERN_PUBLIC_URL:-}
    LECTERN_CORES: ${LECTERN_CORES:-}
    LECTERN_LEASE_SECONDS: ${LECTERN_LEASE_SECONDS:-}
    LECTERN_KEEP_DAYS: ${LECTERN_KEEP_DAYS:-}
    LECTERN_MAX_UPLOAD_GB: ${LECTERN_MAX_UPLOAD_GB:-}
    LECTERN_SPEECH_MODEL: ${LECTERN_SPEECH_MODEL:-}
    LECTERN_OIDC_ISSUER: ${LECTERN_OIDC_ISSUER:-}
    LECTERN_OIDC_CLIENT_ID: ${LECTERN_OIDC_CLIENT_ID:-}
    LECTERN_OIDC_CLIENT_SECRET: ${LECTERN_OIDC_CLIENT_SECRET:-}
    LECTERN_OIDC_DOMAINS: ${LECTERN_OIDC_DOMAINS:-}
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
    HF_ENDPOINT: ${HF_ENDPOINT:-https://huggingface.co}  # its client would take an empty value for an address
    PIP_INDEX_URL: ${PIP_INDEX_URL:-}
    PIP_EXTRA_INDEX_URL: ${PIP_EXTRA_INDEX_URL:-}
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  volumes:
    - data:/data
    - models:/models
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *lectern
    command: serve --host 0.0.0.0 --no-worker
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s

  worker:
    <<: *lectern
    command: worker
    healthcheck:
      test: [CMD, lectern, check]
      interval: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: lectern
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, lectern]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  models:
  postgres:

# See docs/deploying.md. The passwords come from .env, and have no defaults.
name: countersign

x-countersign: &countersign
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s # A worker takes up to 20 seconds to finish what it has.

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 5
  start_period: 10m # A first start loads the company's files. It ends with the first check that passes.

x-worker: &worker
  <<: *countersign
  healthcheck:
    <<: *health
    test: [CMD, is-healthy, "8001", /healthz]
  depends_on:
    roles: { condition: service_completed_successfully }

x-owner: &owner
  COUNTERSIGN_DATABASE_URL: ${COUNTERSIGN_DATABASE_URL:-postgresql://countersign_owner@postgres/countersign}
  PGPASSWORD: &postgres-password ${POSTGRES_PASSWORD:?Set it in .env, as docs/deploying.md shows}

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?Set it in .env, as docs/deploying.md shows}@redis:6379

x-public-url: &public-url ${COUNTERSIGN_PUBLIC_URL:-http://127.0.0.1:${PORT:-8000}}

services:
  postgres:
    image: postgres:17
    # The detail of an error quotes rows, which hold people's text.
    command: [postgres, -c, max_connections=200, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_PASSWORD: *postgres-password
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/create-owner.sql:/docker-entrypoint-initdb.d/create-owner.sql:ro
    shm_size: 256m
    restart: unless-stopped
    healthcheck:
      <<: *health
      # Over TCP, which stays closed while the image sets a new cluster up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, countersign_owner, --dbname, countersign]

  redis:
    image: redis:7
    # Nothing in it has to outlast a restart.
    command: [redis-server, --requirepass, "${REDIS_PASSWORD}", --save, "", --maxmemory, 256mb, --maxmemory-policy, volatile-lru]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]

  api:
    <<: *countersign
    command: countersign serve --no-workers --host 0.0.0.0 ${COMPANY:+--company /company}
    environment:
      <<: *owner
      COUNTERSIGN_PUBLIC_URL: *public-url
      COUNTERSIGN_REDIS_URL: *redis-url
    env_file:
      - { path: deploy/common.env, required: false }
      - { path: deploy/model.env, required: false }
      - { path: deploy/api.env, required: false }
    ports:
      - 127.0.0.1:${PORT:-8000}:8000
    volumes:
      - home:/var/lib/countersign
      - type: bind
        source: ${COMPANY:-./db/demo}
        target: /company
        read_only: true
    healthcheck:
      <<: *health
      test: [CMD, is-healthy, "8000", /readyz]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  # The API makes the workers' database roles as it starts. This hands each worker its own, and exits.
  roles:
    <<: *countersign
    command: [write-roles, /roles]
    restart: "no"
    environment: *owner
    volumes:
      - investigate-roles:/roles/investigate
      - execute-roles:/roles/execute
    depends_on:
      api: { condition: service_healthy }

  investigate:
    <<: *worker
    command: [start-worker, /roles, investigate]
    environment:
      COUNTERSIGN_REDIS_URL: *redis-url
      COUNTERSIGN_WORKER_PORT: 8001
    env_file:
      - { path: deploy/common.env, required: false }
      - { path: deploy/model.env, required: false }
    volumes:
      - investigate-roles:/roles/investigate:ro

  execute:
    <<: *worker
    command: [start-worker, /roles, execute]
    environment:
      COUNTERSIGN_PUBLIC_URL: *public-url
      COUNTERSIGN_WORKER_PORT: 8001
    env_file:
      - { path: deploy/common.env, required: false }
      - { path: deploy/execute.env, required: false }
    volumes:
      - execute-roles:/roles/execute:ro

volumes:
  postgres:
  home:
  investigate-roles:
  execute-roles:

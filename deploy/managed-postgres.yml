# Laid over docker-compose.yml, this leaves Postgres out. See docs/deploying.md.
services:
  postgres: !reset null
  api:
    environment: &owner
      COUNTERSIGN_DATABASE_URL: ${COUNTERSIGN_DATABASE_URL:?Set it in .env to the address of your Postgres}
    depends_on: !override
      redis: { condition: service_healthy }
  roles:
    environment: *owner

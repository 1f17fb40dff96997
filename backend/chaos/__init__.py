"""A drill: real processes, real Postgres and Redis, injected faults, and then a count of the money and the mail."""

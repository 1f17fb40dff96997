-- What the models cost on each day, in UTC. It is here and not in Redis, since it must not be lost.
CREATE TABLE model_spending (
    day date PRIMARY KEY DEFAULT (now() AT TIME ZONE 'UTC')::date,
    usd numeric NOT NULL CHECK (usd >= 0)
);

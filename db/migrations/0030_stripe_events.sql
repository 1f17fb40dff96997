-- After one whole read, the mirror follows Stripe's events.

CREATE TABLE stripe_progress (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    mapping text NOT NULL, -- The digest of what the last whole read was told to read, and with which key.
    read_at timestamptz NOT NULL, -- When that read began.
    reads integer NOT NULL, -- How many requests it took.
    cursor jsonb, -- Where the events go on. Null if the key may not read them.
    followed_at timestamptz NOT NULL -- When the cursor was made.
);

-- What Stripe's records leave open about the customer's ledger. It holds ids and our own words.
ALTER TABLE mirrored_customers
    ADD doubts jsonb NOT NULL DEFAULT '[]',
    ADD doubted_at timestamptz NOT NULL DEFAULT now(); -- When the last of them arose.

-- What Stripe says that an action of an open proposal would do. Only the execute workers can ask it.
CREATE TABLE quotes (
    proposal_id uuid NOT NULL REFERENCES proposals ON DELETE CASCADE,
    place integer NOT NULL,
    answered_at timestamptz,
    proration jsonb,
    -- Why it cannot be done. It is in our own words, and names nobody.
    problem text,
    ask_again_at timestamptz,
    PRIMARY KEY (proposal_id, place)
);
CREATE INDEX quotes_due ON quotes (ask_again_at) WHERE ask_again_at IS NOT NULL;

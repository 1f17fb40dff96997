-- What ties a deployment to a real company: its connections, its modes, and its ids in other systems.

-- Only the execute workers hold the credentials, so every other process learns here what is connected.
CREATE TABLE connections (
    name text PRIMARY KEY CHECK (name IN ('source', 'imap', 'smtp')),
    connected_at timestamptz NOT NULL DEFAULT now(),
    worked_at timestamptz,
    problem text
);

CREATE TABLE modes (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    review boolean, -- NULL until an admin chooses. Until then it is on while a mailbox is connected.
    shadow boolean NOT NULL DEFAULT false
);
INSERT INTO modes DEFAULT VALUES;

-- Shadow mode marks the ticket, so that ending the mode lets loose nothing that was only a trial.
ALTER TABLE tickets ADD shadow boolean NOT NULL DEFAULT false;

ALTER TABLE customers ADD stripe_id text;

ALTER TABLE billing
    ADD reference text, -- What the payment provider calls it, where that is not its id.
    ADD claims_action uuid; -- On a mirrored row: the action that the provider says it came from.

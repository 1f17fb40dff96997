-- What staff say that a ticket meant. It waits for a lead, who may make a lesson of it.
CREATE TABLE corrections (
    ticket_id uuid PRIMARY KEY REFERENCES tickets,
    meaning jsonb NOT NULL, -- From closed lists, so it holds nobody's words.
    said_by text NOT NULL,
    said_at timestamptz NOT NULL DEFAULT now(),
    dismissed boolean NOT NULL DEFAULT false
);

-- A lesson's words. They are kept out of the handbook, whose versions never change, so that they can be erased.
-- The handbook's file for the lesson holds their salted digest, and only that file puts a lesson in force.
CREATE TABLE lessons (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    ticket_id uuid NOT NULL REFERENCES tickets,
    meaning jsonb NOT NULL,
    text text, -- Null once erased.
    salt uuid DEFAULT gen_random_uuid(),
    author_id text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((text IS NULL) = (salt IS NULL))
);
CREATE INDEX lessons_of_ticket ON lessons (ticket_id);

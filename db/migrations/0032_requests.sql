ALTER TABLE proposals
    -- What the customer asked that the proposal neither does nor answers. The ticket then ends with a person.
    ADD left_open text[] NOT NULL DEFAULT '{}',
    -- The policy's [voice] when it was proposed, with its blanks unfilled, to show the reply as it will be sent.
    ADD voice jsonb NOT NULL DEFAULT '{}';

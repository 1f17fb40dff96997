-- The questions that no article answered, and the groups that they fall into.
CREATE TABLE gaps (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    language text NOT NULL, -- Of the texts that it is grouped by.
    -- The sum of the vectors of its first `summed` questions. An erasure empties it, and it is made again.
    vector bytea,
    summed integer NOT NULL,
    joined_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX gaps_by_last_use ON gaps (joined_at);
CREATE INDEX gaps_without_a_vector ON gaps (id) WHERE vector IS NULL;

CREATE TABLE unanswered (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    ticket_id uuid NOT NULL REFERENCES tickets ON DELETE CASCADE,
    kind text NOT NULL CHECK (kind IN ('question', 'fault')),
    language text NOT NULL,
    words text NOT NULL,
    in_english text NOT NULL, -- As a model put it. Empty from the built-in engine.
    policy_version bigint NOT NULL,
    asked_at timestamptz NOT NULL DEFAULT now(),
    gap_id bigint REFERENCES gaps,
    quote text, -- The words, kept short. It is set with the gap.
    answered_by text, -- An article that has been accepted since.
    dismissed boolean NOT NULL DEFAULT false,
    is_open boolean GENERATED ALWAYS AS (answered_by IS NULL AND NOT dismissed) STORED
);
CREATE INDEX unanswered_of_gap ON unanswered (gap_id, id);
CREATE INDEX unanswered_of_ticket ON unanswered (ticket_id);
CREATE INDEX unanswered_by_article ON unanswered (answered_by) WHERE answered_by IS NOT NULL;

-- One row. Articles that are newer than this version have not been tried on every gap.
CREATE TABLE gaps_checked (version bigint);
INSERT INTO gaps_checked VALUES (NULL);

-- A draft article on its way to a worker, and the result on its way back. A row lasts as long as its request.
CREATE TABLE article_trials (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    gap_id bigint NOT NULL,
    files jsonb NOT NULL,
    result jsonb,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Of earlier tickets, those that were one question, and were handed over by their only run.
INSERT INTO unanswered (ticket_id, kind, language, words, in_english, policy_version, asked_at)
SELECT t.id, 'question', t.reply_language, left(concat_ws(E'\n\n', m.subject, m.body), 2000), '', p.policy_version,
       t.created_at
FROM tickets t,
LATERAL (
    SELECT min(policy_version) AS policy_version FROM proposals WHERE ticket_id = t.id AND author_id IS NULL
    HAVING count(DISTINCT run_id) = 1 AND bool_and(kind = 'escalate')
) p,
LATERAL (SELECT subject, body FROM messages WHERE ticket_id = t.id AND kind = 'inbound' ORDER BY id LIMIT 1) m
WHERE t.request = 'question' AND t.erased_at IS NULL AND NOT t.flags @> '[{"layer": "rules"}]'
ORDER BY t.number;

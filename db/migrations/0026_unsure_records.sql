-- The charge came from a Stripe export that does not say which payments are disputed.
ALTER TABLE billing ADD dispute_unknown boolean NOT NULL DEFAULT false;

CREATE INDEX customers_by_stripe_id ON customers (stripe_id) WHERE stripe_id IS NOT NULL;

-- It grows with each erasure, which tells a worker that its cached answers must go.
CREATE VIEW last_erasure AS
SELECT coalesce(greatest(
    (SELECT max(position) FROM audit WHERE event = 'customer.erased'),
    (SELECT max(position) FROM audit WHERE event = 'requester.erased')
), 0) AS position;

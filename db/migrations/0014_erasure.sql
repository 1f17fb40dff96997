-- An erased ticket takes no more text, and nothing is proposed for an erased customer.

ALTER TABLE tickets ADD erased_at timestamptz;

-- The code checks both first. Here they hold even when the code is wrong, or began its work before the erasure.
CREATE FUNCTION refuse_on_erased_ticket() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT erased_at IS NOT NULL FROM tickets WHERE id = NEW.ticket_id) THEN
        RAISE check_violation USING MESSAGE = 'an erased ticket takes no message';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER refuse_erased BEFORE INSERT ON messages FOR EACH ROW EXECUTE FUNCTION refuse_on_erased_ticket();

CREATE FUNCTION refuse_for_erased_customer() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM erased_customers WHERE customer_id = NEW.customer_id) THEN
        RAISE check_violation USING MESSAGE = 'nothing is proposed for an erased customer';
    END IF;
    RETURN NULL;
END $$;
-- After the foreign key's check, which waits for an erasure that holds the customer's row.
CREATE TRIGGER refuse_erased AFTER INSERT ON proposals FOR EACH ROW EXECUTE FUNCTION refuse_for_erased_customer();

-- The step in which a run finds a customer holds their id, by which erasure knows the tickets that were once about them.

-- Earlier steps only said "Customer ID. ", and an id can itself hold a full stop and a space.
UPDATE events e SET data = data || jsonb_strip_nulls(jsonb_build_object('customer_id', (
    SELECT c.id
    FROM string_to_array(substr(e.data ->> 'message', length('Customer ') + 1), '. ') AS parts,
         generate_series(1, cardinality(parts) - 1) AS taken, customers c
    WHERE c.id = array_to_string(parts[1:taken], '. ') ORDER BY taken DESC LIMIT 1
)))
WHERE data ->> 'step' = 'identify' AND starts_with(data ->> 'message', 'Customer ');

CREATE INDEX events_of_customer ON events ((data ->> 'customer_id')) WHERE data ->> 'customer_id' IS NOT NULL;

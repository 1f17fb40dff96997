-- Only the owner erases. The others need to know that nothing can be owed to such a customer.
GRANT SELECT ON erased_customers TO {api}, {investigator};
GRANT SELECT ON last_erasure TO {investigator};

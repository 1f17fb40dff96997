-- Only triggers write the tallies.
GRANT SELECT ON tallies TO {api}, {investigator};

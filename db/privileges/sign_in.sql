GRANT SELECT, INSERT, DELETE ON provider_visits TO {api};
GRANT SELECT, INSERT, UPDATE, DELETE ON authenticators TO {api};
GRANT SELECT, UPDATE ON sign_in_rules TO {api};

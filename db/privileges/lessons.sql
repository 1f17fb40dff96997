-- Nobody but the owner, who erases, can change a lesson's words once they are stored.
GRANT SELECT, INSERT, UPDATE ON corrections TO {api};
GRANT SELECT, INSERT ON lessons TO {api};
GRANT SELECT ON lessons TO {investigator};

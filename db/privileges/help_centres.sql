-- The executor lists a help centre. Only the API can put what it found in force.
GRANT SELECT ON help_centres, shown_connections TO {api};
GRANT SELECT, INSERT, UPDATE ON help_centres TO {executor};

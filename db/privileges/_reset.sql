-- This folder holds all that each role may do. It is applied afresh at every start, in the order of its names.
-- The names in braces stand for this database and its roles.

REVOKE TEMPORARY ON DATABASE {database} FROM PUBLIC;
REVOKE ALL ON ALL TABLES IN SCHEMA countersign, countersign_scoped FROM {api}, {investigator}, {executor}, {query};

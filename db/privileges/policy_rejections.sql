-- The investigator replays a change without its rejected files.
GRANT SELECT, INSERT, DELETE ON policy_rejections TO {api};
GRANT SELECT ON policy_rejections TO {investigator};

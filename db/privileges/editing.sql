-- The API records edits and decides them. The investigator only replays them.
GRANT SELECT, INSERT, UPDATE (state, decided_by, decided_at, version, replay, replay_version) ON policy_edits TO {api};
GRANT SELECT, UPDATE (replay, replay_version, replay_started_at) ON policy_edits TO {investigator};
GRANT SELECT, INSERT, UPDATE ON console_files TO {api};
GRANT SELECT ON console_files TO {investigator};

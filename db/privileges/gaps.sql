-- The investigator notes unanswered questions, groups them and tries articles on them. The API asks and dismisses.
GRANT SELECT, INSERT, UPDATE (gap_id, quote, answered_by) ON unanswered TO {investigator};
GRANT SELECT, INSERT, UPDATE, DELETE ON gaps TO {investigator};
GRANT SELECT, UPDATE ON gaps_checked TO {investigator};
GRANT SELECT, UPDATE (result) ON article_trials TO {investigator};
GRANT SELECT, UPDATE (dismissed) ON unanswered TO {api};
GRANT SELECT ON gaps, gaps_checked TO {api};
GRANT SELECT, INSERT, DELETE ON article_trials TO {api};

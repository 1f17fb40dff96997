-- Triggers queue the notifications. The executor delivers them, and the API shows how that is going.
GRANT SELECT, INSERT, UPDATE, DELETE ON notification_channels TO {executor};
GRANT SELECT, UPDATE (attempts, due_at, under_way, unknown_ends), DELETE ON notifications TO {executor};
GRANT SELECT (name, disabled, worked_at, problem) ON notification_channels TO {api};
GRANT SELECT (channel, attempts, under_way) ON notifications TO {api};

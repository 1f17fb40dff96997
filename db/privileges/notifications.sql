-- Triggers queue the notifications. The executor delivers them, and the API shows how that is going.
GRANT SELECT, INSERT, UPDATE, DELETE ON notification_channels TO {executor};
GRANT SELECT, UPDATE (attempts, due_at), DELETE ON notifications TO {executor};
GRANT SELECT (name, disabled, worked_at, problem) ON notification_channels TO {api};
GRANT SELECT (channel, attempts) ON notifications TO {api};

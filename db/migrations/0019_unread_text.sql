-- A mail came with history, a subject or a file that the agent is not shown, and that may hold the request.
ALTER TABLE messages ADD has_unread_text boolean NOT NULL DEFAULT false;

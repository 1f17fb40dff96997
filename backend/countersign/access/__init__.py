"""Who may call: people, their sessions, and API keys."""

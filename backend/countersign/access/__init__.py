"""Who may call: people, how they sign in, their sessions, and API keys."""

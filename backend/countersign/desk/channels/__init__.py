"""The ways that messages come in and replies go out, and what becomes of each reply."""

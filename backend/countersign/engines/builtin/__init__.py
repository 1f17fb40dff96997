"""The default engine: a small classifier and replies made of facts. It generates no text."""

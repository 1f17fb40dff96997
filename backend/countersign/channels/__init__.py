"""The ways by which tickets come in and replies go out."""

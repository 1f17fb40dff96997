"""Scores the agent on a whole inbox, with conversations: right, handed over, or wrong."""

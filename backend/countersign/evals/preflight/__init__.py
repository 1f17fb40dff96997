"""Checks of a live set-up. Each leaves it as it was."""

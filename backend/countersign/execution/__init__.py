"""Carries out approved actions exactly once, and tells the ticket what became of them. Start at `dispatch.py`."""

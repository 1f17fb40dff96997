"""Zendesk, as a helpdesk and as a help centre."""

"""Chatwoot as a helpdesk."""

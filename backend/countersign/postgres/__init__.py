"""Pools, roles, migrations and the private cluster."""

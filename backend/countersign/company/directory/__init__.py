"""Finds the customer whom a ticket is from or about."""

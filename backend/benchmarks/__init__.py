"""Measurements of the guard that the docs quote."""

"""Checks on what comes in and on what a model writes."""

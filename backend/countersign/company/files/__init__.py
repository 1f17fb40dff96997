"""Reads and checks the company folder."""

"""Reads a company's CSV files, as people and their tools save them, into checked records."""

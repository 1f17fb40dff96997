"""Trains the built-in engine's classifier. README.md describes the data and the method."""

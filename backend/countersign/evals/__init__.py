"""Runs tickets through the real graph on a scratch database, and scores what comes out."""

"""Training for the detector of attacks."""

"""The Procrastinate tasks and their supervision."""

"""Lessons: tickets that were misread, each with what it meant. They sway how a ticket is read, and nothing else."""

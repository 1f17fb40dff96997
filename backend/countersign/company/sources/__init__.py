"""The mirror of a company's own systems: reading them, and writing what changed."""

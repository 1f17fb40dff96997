"""The help articles: reading them, cutting them into passages, and finding those that bear on a ticket."""

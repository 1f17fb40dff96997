"""One client for each outside service, knowing nothing of tickets."""

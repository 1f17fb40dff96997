"""Stand-ins for the services that tests and drills cannot reach."""

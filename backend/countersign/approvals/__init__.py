"""The gate: what a person is shown, what they sign, and what staff propose."""

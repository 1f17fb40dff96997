"""What the API shows. Money is a decimal string beside its currency."""

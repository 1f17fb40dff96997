"""What every helpdesk shares. Each has a client of its own, which `protocol.py` describes."""

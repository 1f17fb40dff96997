"""What people watch over: the audit log, the modes, the stop switch, policy versions and trust."""

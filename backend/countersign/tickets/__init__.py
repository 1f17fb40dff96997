"""What happens to a ticket before and around a decision: intake, conversations, runs, replies and casework."""

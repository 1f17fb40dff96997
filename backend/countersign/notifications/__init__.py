"""Tells other systems what happens to tickets. Triggers fill the queue, in the ticket's own transaction."""

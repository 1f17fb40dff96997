"""The mailbox: what comes in, which ticket it belongs to, and what goes out."""

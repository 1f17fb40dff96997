"""E-mail: reading messages, IMAP and SMTP."""

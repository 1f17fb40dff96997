"""Tries the agent on past tickets, each as of its own date. Nothing here is sent, paid or put on the desk."""

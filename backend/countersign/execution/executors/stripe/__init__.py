"""Refunds, balance credits and changes to subscriptions, through Stripe. Start reading at `executor.py`."""

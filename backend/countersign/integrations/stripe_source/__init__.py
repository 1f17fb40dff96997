"""Reads a Stripe account, and writes nothing to it.

`source.py` gathers one customer's `Records`, and `rows.py` turns them into the rows that any source gives.
"""

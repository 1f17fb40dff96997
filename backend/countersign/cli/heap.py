"""Keeps the garbage collector off what a long-lived process has loaded for good."""

import gc


def settle() -> None:
    """Call it once everything is loaded. A ticket makes thousands of objects, and the default looks every 700."""
    gc.freeze()
    gc.set_threshold(20_000)

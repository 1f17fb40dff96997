"""Keeps the garbage collector from walking the same objects again and again."""

import gc


def collect_seldom() -> None:
    """A start makes millions of objects and a ticket thousands, and the default is to look after every 700."""
    # Survivors are looked at in small lots: half a million at once, as from a long ledger, pause every thread.
    gc.set_threshold(50_000, 1, 50)


def settle() -> None:
    """Call it once a long-lived process has loaded everything, which is then never looked at again."""
    gc.freeze()

"""Keeps the garbage collector from walking the same objects again and again."""

import gc


def collect_seldom() -> None:
    """A start makes millions of objects and a ticket thousands, and by default Python collects after every 700."""
    # Survivors are scanned in small lots: half a million at once, as from a long ledger, pause every thread.
    gc.set_threshold(50_000, 1, 50)


def freeze_loaded_objects() -> None:
    """Call it once a long-lived process has loaded everything, which is then never scanned again."""
    gc.freeze()

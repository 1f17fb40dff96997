"""Text that Postgres and UTF-8 can hold."""


def storable(text: str) -> str:
    """Remove NUL and lone surrogates, and nothing else."""
    return text.encode(errors="ignore").decode().replace("\x00", "")

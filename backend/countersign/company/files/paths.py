"""What a file of the handbook is, going by its path."""


def is_article(path: str) -> bool:
    return path.startswith("docs/")


def is_from_help_centre(path: str) -> bool:
    return path.startswith("docs/@")


def is_lesson(path: str) -> bool:
    return path.startswith("lessons/")


def is_for_a_lead(path: str) -> bool:
    """It cannot change what is owed, or who signs."""
    return is_article(path) or is_lesson(path)

"""The two kinds of error that people read. Each message names the cause and, where there is one, the fix."""


class SetupError(Exception):
    """Something that the operator must mend. Commands print it with no traceback."""


class Refusal(Exception):
    """A request that is not carried out. Programs branch on `code`, never on the wording."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail


class Invalid(Refusal):
    """The request is wrong in itself, and would be wrong at any time."""


class InvalidFields(Invalid):
    """A form with mistakes, each of which is given as its field and the cause."""

    def __init__(self, mistakes: list[tuple[str, str]]) -> None:
        super().__init__("invalid_fields", " ".join(f"{field}: {cause}" for field, cause in mistakes))
        self.mistakes = mistakes


class Conflict(Refusal):
    """The request does not fit the state that things are in now."""


class NotFound(Refusal):
    pass


class Unauthenticated(Refusal):
    pass


class Forbidden(Refusal):
    pass


class Throttled(Refusal):
    def __init__(self, detail: str, *, retry_after: int) -> None:
        super().__init__("too_many_requests", detail)
        self.retry_after = retry_after

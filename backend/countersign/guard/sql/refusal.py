class SqlRefused(Exception):
    """A query that will not be run. The reason tells the model that wrote it how to repair it."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

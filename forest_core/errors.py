"""The errors that the engine raises on purpose."""


class ForestError(ValueError):
    """Input that cannot be used. `field` names the argument at fault, where there is one."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field

"""Refusals: every one becomes a JSON reply of `detail` and `field`."""

from forest_core.errors import ForestError


class ApiError(ForestError):
    """A request that is turned down with a status other than the usual 422."""

    def __init__(self, status: int, message: str, field: str | None = None) -> None:
        super().__init__(message, field)
        self.status = status

    def __reduce__(self) -> tuple[object, ...]:
        return ApiError, (self.status, str(self), self.field)

"""What the API needs from whatever runs it. The API has no thread, socket or disk of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from fastapi import Request

from forestlab.api.base.cache import Cache
from forestlab.api.base.store import Store
from forestlab.limits import Limits

Result = TypeVar("Result")

# In estimated seconds, which lean high. Light work is done before a thread could have woken.
LIGHT_SECONDS = 0.012


@dataclass(frozen=True)
class Cost:
    """An estimate of a job, made before it starts. `lower` names what makes it smaller."""

    seconds: float = 0.0
    bytes: float = 0.0
    lower: str = "n_trees"

    def __add__(self, other: "Cost") -> "Cost":
        larger = max(self, other, key=lambda cost: cost.seconds)
        return Cost(self.seconds + other.seconds, self.bytes + other.bytes, larger.lower)

    @property
    def is_light(self) -> bool:
        return self.seconds < LIGHT_SECONDS


class Jobs(Protocol):
    """Where work runs."""

    async def run(self, request: Request, cost: Cost, work: Callable[[], Result]) -> Result:
        """Compute. The request's body, if it has one, must have been read."""

    async def wait_for(self, call: Callable[[], Result]) -> Result:
        """Make a call that may block on the store."""

    def check(self, cost: Cost) -> None:
        """Refuse work that is past the limits."""

    def progress(self, name: str) -> float | None:
        """How far the request of that name has come, if it is running."""


@dataclass(frozen=True)
class Host:
    limits: Limits
    cache: Cache
    store: Store
    jobs: Jobs


def host_of(request: Request) -> Host:
    host: Host = request.app.state.host
    return host

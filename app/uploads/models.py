"""An uploaded model file, read within this server's limits."""

from app.config import Config
from app.errors import Refusal
from app.settings import MOST_TREES
from forest_core.exchange.limits import Limits, TooLargeError
from forest_core.exchange.reading import read_model
from forest_core.model import Model

# What links and maps can carry, on any server.
PAGE_LIMITS = Limits(rounds=MOST_TREES, classes=255)


def read_upload(payload: bytes, config: Config) -> Model:
    limits = Limits(
        rows=config.max_rows,
        features=config.max_columns,
        classes=config.max_classes,
        rounds=PAGE_LIMITS.rounds,
        megabytes=config.max_unpacked_mb,
        seconds=config.max_work_seconds,
    )
    try:
        return read_model(payload, limits)
    except TooLargeError as error:
        raise Refusal(413, str(error), "file") from None

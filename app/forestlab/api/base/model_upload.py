"""An uploaded model file, read within this server's limits."""

from forest_core.io.limits import Limits as FileLimits
from forest_core.io.limits import TooLargeError
from forest_core.io.reading import read_model
from forest_core.model import Model
from forestlab.api.base.link_settings import MOST_TREES
from forestlab.errors import ApiError
from forestlab.limits import Limits

# What links and maps can carry, on any server.
PAGE_LIMITS = FileLimits(rounds=MOST_TREES, classes=255)


def read_upload(payload: bytes, config: Limits) -> Model:
    limits = FileLimits(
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
        raise ApiError(413, str(error), "file") from None

"""The refusals of tables that are too large. Each names the limit."""

from forestlab.errors import ApiError
from forestlab.limits import MEGABYTE, Limits

# Room for titles, a header and totals, before it is known which rows are data.
SPARE_ROWS = 1000


def too_large(excess: str) -> ApiError:
    return ApiError(413, f"{excess}, which is this server's limit.", "file")


def check_bytes(n_bytes: int, config: Limits) -> None:
    if n_bytes > config.max_upload_mb * MEGABYTE:
        raise too_large(f"The file is larger than {config.max_upload_mb:g} MB")


def most_cells(config: Limits) -> int:
    """As many as the largest allowed CSV file can fill: a digit and a separator each."""
    return int(config.max_upload_mb * MEGABYTE / 2)


def most_lines(config: Limits) -> int:
    """Blank ones included: a spreadsheet may export all 2**20 of its rows."""
    return max(2 * (config.max_rows + SPARE_ROWS), 2**20)


def check_shape(n_rows: int, n_columns: int, config: Limits, *, rough: bool = False) -> None:
    """`rough` counts may still include titles, and the empty columns of stray separators."""
    if n_rows > config.max_rows + (SPARE_ROWS if rough else 0):
        raise too_large(f"The table has more than {config.max_rows:,} rows")
    if n_columns > config.max_columns * (2 if rough else 1):
        raise too_large(f"The table has more than {config.max_columns:,} columns")
    if n_rows * n_columns > most_cells(config):
        raise too_large(f"The table has more than {most_cells(config):,} cells")

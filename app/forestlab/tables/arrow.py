"""Columns of text are Arrow arrays: compact, and worked on without holding the GIL."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forest_core.arrays import Flags

# A pyarrow.StringArray. Cells have no nulls: a blank is "".
Cells: TypeAlias = Any

# White space, with the no-break and zero-width kinds that come from web pages.
PADDING = " \t\n\r\v\f\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"


def flags(booleans: Any) -> Flags:
    return np.asarray(booleans.to_numpy(zero_copy_only=False), dtype=np.bool_)


def release_memory() -> None:
    """Arrow otherwise keeps what it has freed, which NumPy cannot reuse."""
    pa.default_memory_pool().release_unused()


def trim(cells: Cells) -> Cells:
    return pc.utf8_trim(cells, PADDING)


def is_filled(cells: Cells) -> Flags:
    return np.asarray(pc.binary_length(cells)) > 0

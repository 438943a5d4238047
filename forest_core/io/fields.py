"""Values in a model file: writing arrays, and reading anything without trusting it."""

import base64
import sys
import zlib
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from forest_core.arrays import Floats, Integers
from forest_core.errors import ForestError

PACKED_TYPES = ("i1", "i2", "i4", "i8", "f4", "f8")
LARGEST_FLOAT = sys.float_info.max
LARGEST_COUNT = 2**31 - 1
# Names are repeated in every rule, so their length multiplies the size of replies.
LONGEST_NAME = 1000
LONGEST_TEXT = 10_000


def refuse(problem: str) -> NoReturn:
    raise ForestError(f"The model is not valid: {problem}.", "file")


def pack(array: NDArray[Any]) -> dict[str, str]:
    """An array in the narrowest type that loses nothing, compressed."""
    with np.errstate(over="ignore", invalid="ignore"):
        for dtype in PACKED_TYPES:
            # A glance at the start spares most of the conversions that would fail.
            if all(_fits(part, dtype) for part in (array[:1000], array)):
                break
    compressed = zlib.compress(array.astype("<" + dtype).data, 1)
    return {"dtype": dtype, "zlib": base64.b64encode(compressed).decode()}


def _fits(array: NDArray[Any], dtype: str) -> bool:
    return np.array_equal(array.astype(dtype), array, equal_nan=True)


class Fields:
    """A JSON object of the file. Each method gives a value of the kind asked for, or refuses."""

    def __init__(self, value: Any, path: str = "") -> None:
        if not isinstance(value, dict):
            refuse(f"{path} must be an object")
        self._values, self._prefix = value, f"{path}." if path else ""

    def has(self, key: str) -> bool:
        return self._values.get(key) is not None

    def raw(self, key: str) -> Any:
        if key not in self._values:
            self.refuse(key, "is missing")
        return self._values[key]

    def refuse(self, key: str, problem: str) -> NoReturn:
        refuse(f"{self._prefix}{key} {problem}")

    def part(self, key: str) -> "Fields":
        return Fields(self.raw(key), self._prefix + key)

    def items(self, key: str, fewest: int = 1, most: int = LARGEST_COUNT) -> list[Any]:
        value = self.raw(key)
        if not isinstance(value, list) or not fewest <= len(value) <= most:
            self.refuse(key, f"must be a list of {fewest:,} to {most:,} items")
        return value

    def flag(self, key: str) -> bool:
        if not isinstance(value := self.raw(key), bool):
            self.refuse(key, "must be true or false")
        return value

    def count(self, key: str, fewest: int = 1, most: int = LARGEST_COUNT) -> int:
        if type(value := self.raw(key)) is not int or not fewest <= value <= most:
            self.refuse(key, f"must be a whole number from {fewest:,} to {most:,}")
        return value

    def text(self, key: str, longest: int = LONGEST_NAME) -> str:
        if not isinstance(value := self.raw(key), str) or len(value) > longest:
            self.refuse(key, f"must be text of at most {longest:,} characters")
        return value

    def texts(self, key: str, fewest: int, most: int, longest: int) -> tuple[str, ...]:
        values = self.items(key, fewest, most)
        if not all(isinstance(value, str) and len(value) <= longest for value in values):
            self.refuse(key, f"must hold texts of at most {longest:,} characters")
        return tuple(values)

    def integers(self, key: str, length: int, low: int, high: int, dtype: Any) -> Integers:
        array = self._array(key, length)
        if array.dtype.kind == "f":
            self._require(key, array, array == np.floor(array), "whole numbers")
        allowed = (array >= low) & (array <= np.int64(high))
        self._require(key, array, allowed, f"whole numbers from {low:,} to {high:,}")
        return array.astype(dtype)

    def numbers(
        self,
        key: str,
        length: int,
        low: float = -LARGEST_FLOAT,
        high: float = LARGEST_FLOAT,
        nulls: bool = False,
    ) -> Floats:
        """With `nulls`, NaN stands for each null."""
        with np.errstate(invalid="ignore"):
            array = self._array(key, length).astype(np.float64)
        allowed = ((array >= low) & (array <= high)) | (nulls & np.isnan(array))
        self._require(key, array, allowed, f"numbers from {low:g} to {high:g}")
        return array

    def _require(self, key: str, array: NDArray[Any], allowed: NDArray[Any], what: str) -> None:
        if not allowed.all():
            place = int(allowed.argmin())
            found = "null" if np.isnan(array[place]) else array[place].item()
            self.refuse(key, f"must hold {what}, but has {found} at position {place}")

    def _array(self, key: str, length: int) -> NDArray[Any]:
        value = self.raw(key)
        if isinstance(value, dict):
            return self.part(key)._unpack(length)
        kinds = set(map(type, value)) if isinstance(value, list) else {type}
        if not kinds <= {int, float, type(None)}:
            self.refuse(key, "must be a list of numbers")
        if len(value) != length:
            self.refuse(key, f"has a length of {len(value):,}, where {length:,} is needed")
        return np.array(value, np.float64)

    def _unpack(self, length: int) -> NDArray[Any]:
        if self.raw("dtype") not in PACKED_TYPES:
            self.refuse("dtype", f"must be one of {', '.join(PACKED_TYPES)}")
        dtype, stream = np.dtype("<" + self.raw("dtype")), zlib.decompressobj()
        try:
            compressed = base64.b64decode(self.raw("zlib"), validate=True)
            # Never more than the stated length, however far the stream would go on.
            unpacked = stream.decompress(compressed, min(length * dtype.itemsize + 1, sys.maxsize))
        except (TypeError, ValueError, zlib.error):
            self.refuse("zlib", "must be base64 of a zlib stream")
        if len(unpacked) != length * dtype.itemsize or not stream.eof:
            self.refuse("zlib", f"does not unpack to the length of {length:,} that is needed")
        return np.frombuffer(unpacked, dtype)

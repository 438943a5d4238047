"""The arrays of a model file: lists of numbers, or compressed bytes where they are long."""

import sys
import zlib
from typing import Any, NoReturn

import msgspec
import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from forest_core.arrays import Flags, Floats
from forest_core.saving.schema import NULL, Array, Packed, decode, refuse
from forest_core.threads import report_progress

# Longer arrays are packed: as lists they take several times the room, and far longer to read.
LONGEST_LIST = 100_000
LARGEST_FLOAT = sys.float_info.max


def write_array(values: ArrayLike | None) -> Array:
    """Flat, with null for NaN."""
    if values is None:
        return NULL
    report_progress(0.0)
    flat = np.ravel(values)
    return Array(msgspec.json.encode(_pack(flat) if flat.size > LONGEST_LIST else flat.tolist()))


def _pack(array: NDArray[Any]) -> Packed:
    """In the narrowest type that loses nothing."""
    with np.errstate(over="ignore", invalid="ignore"):
        for dtype in ("i1", "i2", "i4", "i8", "f4", "f8"):
            # Trying the start first saves most of the conversions that would fail.
            parts = array[:1000], array
            if all(np.array_equal(part.astype(dtype), part, equal_nan=True) for part in parts):
                break
    return Packed(dtype, zlib.compress(array.astype("<" + dtype).data, 1))


class ArrayReader:
    """Reads the arrays in one object of the file. Each is a new array of the length asked for."""

    def __init__(self, fields: msgspec.Struct, prefix: str = "") -> None:
        self._fields, self._prefix = fields, prefix

    def refuse(self, name: str, problem: str) -> NoReturn:
        refuse(f"{self._prefix}{name} {problem}")

    def integers(
        self, name: str, length: int, low: int, high: int, dtype: DTypeLike = np.int32
    ) -> NDArray[Any]:
        array = self._read(name, length)
        allowed = (array >= low) & (array <= np.int64(high))
        if array.dtype.kind == "f":
            allowed &= array == np.floor(array)
        self._require(name, array, allowed, f"whole numbers from {low:,} to {high:,}")
        return array.astype(dtype)

    def numbers(
        self,
        name: str,
        length: int,
        low: float = -LARGEST_FLOAT,
        high: float = LARGEST_FLOAT,
        *,
        nulls: bool = False,
    ) -> Floats:
        """With `nulls`, NaN stands for each null."""
        with np.errstate(invalid="ignore"):
            array = self._read(name, length).astype(np.float64)
        allowed = ((array >= low) & (array <= high)) | (nulls & np.isnan(array))
        self._require(name, array, allowed, f"numbers from {low:g} to {high:g}")
        return array

    def _require(self, name: str, array: NDArray[Any], allowed: Flags, what: str) -> None:
        if not allowed.all():
            at = int(allowed.argmin())
            found = "null" if np.isnan(array[at]) else array[at].item()
            self.refuse(name, f"must hold {what}, but has {found} at position {at}")

    def _read(self, name: str, length: int) -> NDArray[Any]:
        """Never decodes more than `length` numbers, however many the file holds."""
        json, path = bytes(getattr(self._fields, name)), self._prefix + name
        if json.startswith(b"{"):
            return self._unpack(name, decode(json, Packed, path), length)
        n_commas = json.count(b",")
        values = decode(json, list[float | None], path) if n_commas <= length else None
        if values is None or len(values) != length:
            found = n_commas + 1 if values is None else len(values)
            self.refuse(name, f"has a length of {found:,}, where {length:,} is needed")
        return np.array(values, np.float64)

    def _unpack(self, name: str, packed: Packed, length: int) -> NDArray[Any]:
        dtype, inflater = np.dtype("<" + packed.dtype), zlib.decompressobj()
        n_bytes = length * dtype.itemsize
        try:
            unpacked = inflater.decompress(packed.zlib, min(n_bytes + 1, sys.maxsize))
        except zlib.error:
            self.refuse(name, "is not compressed with zlib")
        if len(unpacked) != n_bytes or not inflater.eof:
            self.refuse(name, f"does not unpack to the length of {length:,} that is needed")
        return np.frombuffer(unpacked, dtype)

"""CSV and its kin: bytes to text, and text to cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv
from charset_normalizer import from_bytes

from forest_core.arrays import Integers
from forest_core.errors import ForestError
from forest_core.wording import quote
from forestlab.limits import Limits
from forestlab.tables import limits
from forestlab.tables.arrow import Cells, release_memory, trim
from forestlab.tables.choices import Separator

SEPARATORS: dict[Separator, str] = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "pipe": "|",
    "space": " ",
}
SNIFFED_LINES = 60
SNIFFED_BYTES = 16_000
BATCH_ROWS = 2000
# More than could all be inside quotes, so such a line is refused without being split.
MOST_MARKS_IN_A_LINE = 1_000_000


class Records(NamedTuple):
    """Trimmed cells by column. Per row: its number in the file, and how many cells it came with."""

    columns: list[Cells]
    row_numbers: Integers
    lengths: Integers


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with plain line ends, and the encoding that it came in."""
    if encoding is None and data.isascii():
        encoding = "utf_8"
    elif encoding is None:
        matches = from_bytes(
            data,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            threshold=100,
            preemptive_behaviour=False,
        )
        # Text is almost never valid UTF-8 by accident, however odd its symbols look.
        match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if match is None:
            raise ForestError(
                "This is not an xlsx workbook, nor text in UTF-8, UTF-16 or Windows-1252. "
                "Save it as CSV in UTF-8, or name its encoding.",
                "encoding",
            )
        encoding = match.encoding
    try:
        unchanged = encoding == "utf_8" and data.isascii()
        text = data if unchanged else data.decode(encoding).removeprefix("\ufeff").encode()
    except (LookupError, ValueError) as error:
        raise ForestError(f"The file cannot be read as {quote(encoding)}.", "encoding") from error
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text.replace(b"\0", b""), encoding


def find_separator(text: bytes) -> Separator:
    lines = text[:SNIFFED_BYTES].decode(errors="ignore").split("\n")
    if len(text) > SNIFFED_BYTES and len(lines) > 1:
        lines.pop()
    sample = "\n".join(line for line in lines[:SNIFFED_LINES] if line.strip())
    marks = {mark: name for name, mark in SEPARATORS.items() if mark in sample and mark != " "}
    if len(marks) > 1:
        # Only the outline is shown to the sniffer: it can take a minute over one long odd word.
        outline = re.sub(r'[^,;\t|"\n]+', _outline, sample)
        dialect = clevercsv.Detector().detect(outline, delimiters=list(marks))
        if dialect and dialect.delimiter in marks:
            return marks[dialect.delimiter]
    return marks[max(marks, key=sample.count)] if marks else "space"


def _outline(run: re.Match[str]) -> str:
    number = re.fullmatch(r"-?\d+(\.\d+)?", run[0].strip())
    if number is None:
        return "a" if run[0].strip() else ""
    return "1.5" if number[1] else "1"


def split_records(text: bytes, separator: Separator, config: Limits) -> Records:
    if text.endswith(b"\n\n") or not text.endswith(b"\n"):
        text = text.rstrip(b"\n") + b"\n"
    n_lines = text.count(b"\n")
    if n_lines > limits.most_lines(config):
        limits.check_shape(n_lines, 1, config)
    mark = SEPARATORS[separator]
    return _split_rectangle(text, mark, n_lines, config) or _split_any(text, mark, config)


def _split_rectangle(text: bytes, mark: str, n_lines: int, config: Limits) -> Records | None:
    """Arrow is several times faster, but reads only one row a line, all of one length."""
    width = len(next(_rows(text[: text.index(b"\n")], mark, config), (0, []))[1])
    padded_quotes = b'"' in text and f'{mark} "'.encode() in text
    if mark == " " or padded_quotes or not 0 < n_lines * width <= len(text):
        return None
    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2**22),
            pyarrow.csv.ParseOptions(delimiter=mark, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != n_lines:
        return None
    columns = table.columns
    del table
    for position, column in enumerate(columns):
        columns[position] = trim(column.combine_chunks())
    release_memory()
    return Records(columns, np.arange(1, n_lines + 1), np.full(n_lines, width))


def _split_any(text: bytes, mark: str, config: Limits) -> Records:
    """Rows of any length, in batches so that few cells are Python strings at once."""
    batches: list[list[Cells]] = []
    row_numbers: list[int] = []
    lengths: list[int] = []
    rows, width = _rows(text, mark, config), 0
    while batch := list(islice(rows, BATCH_ROWS)):
        row_numbers += [number for number, _ in batch]
        lengths += [len(row) for _, row in batch]
        width = max(width, *lengths[-len(batch) :])
        limits.check_shape(len(lengths), width, config, rough=True)
        by_column = zip_longest(*(row for _, row in batch), fillvalue="")
        batches.append([trim(pa.array(cells, pa.string())) for cells in by_column])
    columns = [
        pa.concat_arrays(
            [part[at] if at < len(part) else pa.repeat("", len(part[0])) for part in batches]
        )
        for at in range(width)
    ]
    return Records(columns, np.array(row_numbers), np.array(lengths))


def _rows(text: bytes, mark: str, config: Limits) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, numbered as a spreadsheet would."""
    lines: list[str] = []

    def remembered_lines() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(text), encoding="utf-8"):
            if line.count(mark) > MOST_MARKS_IN_A_LINE:
                limits.check_shape(0, line.count(mark), config)
            lines.append(line.strip() + "\n" if mark == " " else line)
            yield lines[-1]

    number = 1
    try:
        for row in csv.reader(remembered_lines(), delimiter=mark, skipinitialspace=True):
            if len(lines) > 1:
                # Either a cell with line breaks, or a stray quote that has swallowed other rows.
                closed = [re.sub(r'" +$', '"', line) for line in lines]
                next(csv.reader(closed, delimiter=mark, skipinitialspace=True, strict=True))
            if len(row) > config.max_columns:
                limits.check_shape(0, len(row), config, rough=True)
            if any(row):
                yield number, row
            lines.clear()
            number += 1
    except csv.Error as error:
        raise ForestError(
            f"Row {number:,} has a quotation mark that is not closed, or a cell of more than "
            f"{csv.field_size_limit():,} characters.",
            "file",
        ) from error

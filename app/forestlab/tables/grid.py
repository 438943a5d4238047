"""Any supported file as cells of text. Its contents decide the format, never its name."""

import re
from dataclasses import dataclass

from forest_core.errors import ForestError
from forest_core.wording import quote, quoted
from forestlab.limits import Limits
from forestlab.tables import delimited, limits, workbook
from forestlab.tables.choices import Choices, Separator

OTHER_FORMATS = {
    "JSON": rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[',
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)",
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a compressed archive": rb"\x1f\x8b",
    "Parquet": rb"PAR1\x15",
}


@dataclass(frozen=True)
class Grid:
    """A text file has a separator and an encoding; a workbook has sheets."""

    records: delimited.Records
    separator: Separator | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


def read_grid(data: bytes, choices: Choices, config: Limits, notes: list[str]) -> Grid:
    limits.check_bytes(len(data), config)
    if not data:
        raise ForestError("The file is empty.", "file")
    for description, pattern in OTHER_FORMATS.items():
        if re.match(pattern, data[:200]):
            raise ForestError(f"This looks like {description}. Upload CSV, TSV or xlsx.", "file")
    read = _read_workbook if workbook.is_workbook(data) else _read_text
    return read(data, choices, config, notes)


def _read_workbook(data: bytes, choices: Choices, config: Limits, notes: list[str]) -> Grid:
    for field in ("separator", "encoding"):
        if getattr(choices, field):
            raise ForestError(f"This is a workbook, so it has no {field} to choose.", field)
    sheet = workbook.read_sheet(data, choices.sheet, config)
    if others := [name for name in sheet.all_names if name != sheet.name]:
        notes.append(f"Read the sheet {quote(sheet.name)}, and not {quoted(others)}.")
    text, _ = delimited.decode(sheet.csv, "utf_8")
    records = delimited.split_records(text, "comma", config)
    return Grid(records, sheet=sheet.name, sheets=tuple(sheet.all_names))


def _read_text(data: bytes, choices: Choices, config: Limits, notes: list[str]) -> Grid:
    if choices.sheet:
        raise ForestError("This is a text file, so it has no sheet to choose.", "sheet")
    text, encoding = delimited.decode(data, choices.encoding)
    if encoding == "cp1252" and not choices.encoding:
        notes.append("Read the text as Windows-1252. If letters look wrong, choose the encoding.")
    elif encoding == "utf_16":
        notes.append("Read the text as UTF-16.")
    separator = choices.separator or delimited.find_separator(text)
    if separator != "comma":
        notes.append(f"Cells are separated by {separator}s.")
    return Grid(delimited.split_records(text, separator, config), separator, encoding)

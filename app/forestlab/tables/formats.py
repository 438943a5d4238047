"""Any supported file as a grid of cells. Its contents decide the format, never its name."""

import re
from collections.abc import Callable
from functools import partial

from forest_core.errors import ForestError
from forest_core.wording import quote, quoted
from forestlab.limits import Limits
from forestlab.tables.choices import Choices
from forestlab.tables.grid import CellGrid
from forestlab.tables.text import read_text
from forestlab.tables.workbook import is_workbook, read_workbook

Isolate = Callable[[Callable[[], CellGrid]], CellGrid]

OTHER_FORMATS = {
    "JSON": rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[',
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)",
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a compressed archive": rb"\x1f\x8b",
    "Parquet": rb"PAR1\x15",
}


def read_grid(
    data: bytes,
    choices: Choices,
    limits: Limits,
    isolate: Isolate,
    notes: list[str],
) -> CellGrid:
    for description, pattern in OTHER_FORMATS.items():
        if re.match(pattern, data[:200]):
            message = f"This looks like {description}. Upload CSV, TSV, xlsx or ARFF."
            raise ForestError(message, "file")
    for field in ("separator", "encoding") if is_workbook(data) else ("sheet",):
        if getattr(choices, field):
            raise ForestError(f"A file of this kind has no {field} to choose.", field)
    if is_workbook(data):
        grid = isolate(partial(read_workbook, data, choices.sheet, limits))
        if others := [name for name in grid.sheets if name != grid.sheet]:
            notes.append(f"Read the sheet {quote(grid.sheet or '')}, and not {quoted(others)}.")
        return grid
    grid = read_text(data, choices, limits)
    if not choices.encoding and grid.encoding != "utf_8":
        name = "UTF-16" if grid.encoding == "utf_16" else "Windows-1252"
        notes.append(f"Read the text as {name}. If letters look wrong, choose the encoding.")
    if grid.separator not in ("comma", None):
        notes.append(f"Cells are separated by {grid.separator}s.")
    return grid

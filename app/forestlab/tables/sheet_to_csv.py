"""A program that turns one sheet of a workbook into CSV. See `workbook` for why it runs apart.

Argument: JSON of `sheet` and the limits. Input: the workbook.
Output: a line of JSON, then the CSV unless that line holds an `excess` or an `error`.
"""

import csv
import io
import json
import sys
from contextlib import suppress
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def cap_memory(most_bytes: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # The process may be capped lower already.
            resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))


def as_written(cell: object) -> object:
    """12.0 as 12, and 1.234 as 1.2340 so that its point cannot pass for a mark of thousands."""
    if type(cell) is not float:
        return cell
    text = repr(cell).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def convert(data: bytes, order: dict[str, Any]) -> None:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    wanted = [name for name in names if name == order["sheet"]] if order["sheet"] else visible
    # A cover sheet or a page of notes often comes before the data.
    fullest = max(
        map(workbook.get_sheet_by_name, wanted),
        key=lambda sheet: sheet.height * sheet.width,
        default=None,
    )
    if fullest is None:
        print(json.dumps({"sheets": names, "sheet": None}))
        return
    summary = {"sheets": names, "sheet": fullest.name}
    if fullest.height > order["most_rows"] or fullest.height * fullest.width > order["most_cells"]:
        print(json.dumps(summary | {"excess": [fullest.height, fullest.width]}))
        return
    print(json.dumps(summary))
    if fullest.start is not None:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        room = order["most_bytes"]
        for row in fullest.iter_rows():
            # One shared string can fill any number of cells.
            room -= writer.writerow(map(as_written, row))
            if room < 0:
                raise MemoryError


if __name__ == "__main__":
    order = json.loads(sys.argv[1])
    cap_memory(order["most_memory"])
    try:
        convert(sys.stdin.buffer.read(), order)
    except CalamineError as error:
        print(json.dumps({"error": str(error)}))

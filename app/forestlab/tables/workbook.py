"""A workbook's sheet as cells."""

import io
import re
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from forest_core.errors import ForestError
from forest_core.wording import quote, quoted
from forestlab.limits import MEGABYTE, Limits
from forestlab.tables.grid import CellGrid, Row, check_shape, collect_rows, most_cells, too_large

# Programs that write formulas without working them out leave the value empty, or 0.
_UNSAVED_FORMULA = re.compile(rb'<c r="([A-Z]+)\d+"[^<]*<f[^<]*(?:</f>)?(?:<v ?/>|<v>0?</v>|</c>)')


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes, name: str | None, limits: Limits) -> CellGrid:
    """The named sheet, or else the visible one with the most cells.

    A small file can ask the library for gigabytes, so a server calls this in a capped process.
    """
    try:
        archive = ZipFile(io.BytesIO(data)) if is_zipfile(io.BytesIO(data)) else None
        parts = archive.infolist() if archive else []
        if sum(part.file_size for part in parts) > limits.max_unpacked_mb * MEGABYTE:
            raise too_large(f"The workbook unpacks to more than {limits.max_unpacked_mb:g} MB")
        grid = _read_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), name, limits)
        lower = grid.cells[len(grid.cells) // 2 :][:50]
        if archive and ((lower == "") | (lower == "0")).all(axis=0).any():
            sheets = (archive.read(part) for part in parts if "worksheets/" in part.filename)
            columns = {found[1] for xml in sheets for found in _UNSAVED_FORMULA.finditer(xml)}
            grid.unsaved_formulas = set(map(_position, columns))
    except (CalamineError, BadZipFile, NotImplementedError) as error:
        if "Cell limit" in str(error):
            excess = f"The sheet, up to its farthest cell, spans over {most_cells(limits):,} cells"
            raise too_large(excess) from error
        message = f"The file cannot be read as a workbook ({error!s:.200}). Save it as xlsx or CSV."
        raise ForestError(message, "file") from error
    return grid


def _read_sheet(book: CalamineWorkbook, name: str | None, limits: Limits) -> CellGrid:
    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in listed]
    visible = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
    if not (wanted := [name] * (name in names) if name else visible):
        lacking = f"sheet {quote(name)}" if name else "visible sheet"
        raise ForestError(f"The workbook has no {lacking}. It holds {quoted(names)}.", "sheet")
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted)
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    check_shape(sheet.height, sheet.width, limits, rough=True)
    fractions: set[int] = set()

    def rows() -> Iterator[Row]:
        margin = [""] * sheet.start[1] if sheet.start else []
        for row in sheet.iter_rows() if sheet.start else []:
            cells = [*margin, *row]
            fractions.update(
                at for at, cell in enumerate(cells) if type(cell) is float and cell % 1
            )
            yield [
                str(cell).removesuffix(".0") if type(cell) is float else str(cell) for cell in cells
            ]

    grid = collect_rows(rows(), limits)
    grid.sheet, grid.sheets, grid.true_numbers = sheet.name, names, fractions
    return grid


def _position(letters: bytes) -> int:
    """Column A is 0."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])) - 1

"""Numbers as people write them: 1,234.5 or 1.234,5 or (12) or $5 or 7 kg, and marks for "none"."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forest_core.arrays import Flags, Floats
from forestlab.tables.arrow import Cells, flags
from forestlab.tables.choices import DecimalMark

SPREADSHEET_ERRORS = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV"]
MISSING = frozenset(
    ["", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", *SPREADSHEET_ERRORS]
)
# Among categories these can be real answers: "None", or "Na" for sodium.
MISSING_AMONG_NUMBERS = sorted(
    {mark.lower() for mark in MISSING}
    | {"-", "--", "–", "—", ".", "..", "none", "n.a.", "missing", "unknown"}
    | {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}
)

_PARTS = (
    r"^(?P<open>\(?)(?P<sign>[-+−–]?)(?P<before>(?:[A-Z]{0,2}\p{Sc})?) ?(?P<inner_sign>[-−]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*[\d.,])?(?:[eE][-+]?\d+)?)(?P<late_sign>-?)"
    r"(?P<after> ?[%\p{Sc}]| ?°[CF]?| [\pL/]+[23]?|[kcm]?[gm]|)(?P<close>\)?)$"
)


class Numerals(NamedTuple):
    """`values` is NaN where a cell is missing or is a stray: text that is no number."""

    values: Floats
    strays: Flags
    unit: str = ""
    decimal: DecimalMark | None = None
    ambiguous: str | None = None  # a cell such as 1,234, if nothing settles what its mark means


def _pattern(decimal: DecimalMark) -> str:
    mark, other = (r"\.", ",") if decimal == "point" else (",", r"\.")
    grouped = rf"[1-9]\d{{0,2}}(?:{other}\d\d)*(?:[{other} '’]\d{{3}})+"
    return rf"^-?(?:(?:{grouped}|\d+)(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?$"


def _fits(digits: Cells, decimal: DecimalMark) -> Flags:
    return flags(pc.match_substring_regex(digits, _pattern(decimal)))


def evident_decimal(cells: Cells) -> DecimalMark | None:
    """The mark that more cells can be read with, if there is one."""
    points, commas = _fits(cells, "point").sum(), _fits(cells, "comma").sum()
    if points == commas:
        return None
    return "point" if points > commas else "comma"


def read_numerals(cells: Cells, usual: DecimalMark, *, insist: bool = False) -> Numerals:
    """Correctly rounded. For cells that fit either mark, their neighbours' evidence outranks the
    `usual` one, unless `insist`.
    """
    if len(cells) > 1000 and (unit := _read_decorated(cells[:100], usual, insist).unit):
        amounts = pc.replace_substring_regex(cells, rf"^\Q{unit}\E ?| ?\Q{unit}\E$", "")
        if plain := read_plain(amounts, usual):
            return plain._replace(unit=unit)
    coded = cells.dictionary_encode()
    distinct = _read_decorated(coded.dictionary, usual, insist)
    codes = np.asarray(coded.indices)
    return distinct._replace(values=distinct.values[codes], strays=distinct.strays[codes])


def _finite(numbers: Cells) -> Floats:
    values = pc.cast(numbers, pa.float64()).to_numpy(zero_copy_only=False)
    values = values + 0.0  # turns -0 into 0
    values[np.isinf(values)] = np.nan
    return np.asarray(values)


def _blank_out(cells: Cells, unwanted: object) -> Cells:
    return pc.if_else(unwanted, pa.scalar(None, pa.string()), cells)


def _is_missing(cells: Cells) -> Cells:
    return pc.is_in(pc.ascii_lower(cells), pa.array(MISSING_AMONG_NUMBERS))


def are_words(cells: Cells) -> Flags:
    """Which cells are certainly strays: they hold no digit, and are not missing."""
    return ~flags(pc.or_(_is_missing(cells), pc.match_substring_regex(cells, "[0-9０-９]")))


def _cast(cells: Cells) -> Floats | None:
    with suppress(pa.ArrowInvalid):
        _finite(cells[:100])  # A cast is slow to fail, so the top is tried first.
        return _finite(cells)
    return None


def _any_holds(cells: Cells, text: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, text)).as_py())


def read_plain(cells: Cells, usual: DecimalMark) -> Numerals | None:
    """The quick way, for a column of only bare numbers in the usual style and missing values."""
    no_strays = np.zeros(len(cells), dtype=np.bool_)
    if usual == "point" and (values := _cast(cells)) is not None:
        return Numerals(values, no_strays)
    if are_words(cells[:100]).any():
        return None
    cells = _blank_out(cells, _is_missing(cells))
    grouping = "," if usual == "point" else "."
    if _any_holds(cells, grouping):
        all_fit = pc.all(pc.match_substring_regex(cells, _pattern(usual))).as_py()
        if not all_fit or evident_decimal(cells[:1000].drop_null()) != usual:
            return None
        cells = pc.replace_substring(cells, grouping, "")
    has_commas = usual == "comma" and _any_holds(cells, ",")
    values = _cast(pc.replace_substring(cells, ",", ".") if has_commas else cells)
    if values is None:
        return None
    return Numerals(values, no_strays, decimal="comma" if has_commas else None)


def _read_decorated(cells: Cells, usual: DecimalMark, insist: bool) -> Numerals:
    # Taking a cell apart is slow, and most have no parts.
    bare = pc.match_substring_regex(cells, r"^-?[\d.,]+$")
    found = pc.extract_regex(pc.utf8_normalize(_blank_out(cells, bare), "NFKC"), _PARTS)
    part = {
        field.name: pc.fill_null(values, "")
        for field, values in zip(found.type, found.flatten(), strict=True)
    }
    digits = pc.if_else(bare, cells, part["digits"])
    evident = evident_decimal(digits)
    decimal = usual if insist else evident or usual
    other: DecimalMark = "comma" if decimal == "point" else "point"

    values = _read_digits(digits, decimal)
    other_values = _read_digits(digits, other)
    differing = np.flatnonzero(np.abs(values - other_values) > 0)
    ambiguous = cells[differing[0]].as_py() if len(differing) and not evident else None
    values = np.where(np.isnan(values), other_values, values)

    signs = pc.binary_join_element_wise(
        *(part[name] for name in ("open", "sign", "inner_sign", "late_sign", "close")), ""
    )
    negative = flags(pc.is_in(signs, pa.array(["-", "−", "–", "()"])))
    values[~negative & ~flags(pc.is_in(signs, pa.array(["", "+"])))] = np.nan
    values = np.where(negative, 0.0 - values, values)

    # Amounts in different units cannot be compared, so only the commonest unit is accepted.
    units = pc.utf8_trim_whitespace(pc.binary_join_element_wise(part["before"], part["after"], ""))
    tally = pc.value_counts(units.filter(pa.array(~np.isnan(values)))).to_pylist()
    unit = max(tally, key=lambda entry: (entry["values"] != "", entry["counts"]), default=None)
    name = unit["values"] if unit else ""
    values[~flags(pc.is_in(units, pa.array(["", name])))] = np.nan

    strays = np.isnan(values) & ~flags(_is_missing(cells))
    return Numerals(
        values, strays, name, decimal if evident == decimal or ambiguous else None, ambiguous
    )


def _read_digits(digits: Cells, decimal: DecimalMark) -> Floats:
    fitting = _blank_out(digits, pa.array(~_fits(digits, decimal)))
    grouping = "[, '’]" if decimal == "point" else "[. '’]"
    return _finite(
        pc.replace_substring(pc.replace_substring_regex(fitting, grouping, ""), ",", ".")
    )

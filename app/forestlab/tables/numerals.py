"""Numbers as people write them: 1,234.5 or 1.234,5 or (12) or $5 or 7 kg."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.data.categories import factorize
from forest_core.wording import quote
from forestlab.tables.choices import Answer, DecimalMark, OpenQuestion, Separator
from forestlab.tables.column import Column

_MONEY = "[$€£¥₹₩₽₪₺]"
NUMERAL = re.compile(
    rf"(?P<sign>\(?[-+−–]?)(?P<before>(?:[A-Z]{{0,2}}{_MONEY})?) ?(?P<inner_sign>[-−]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]{0,400}[\d.,])?(?:[eE][-+]?\d+)?)(?P<late_sign>-?)"
    rf"(?P<after> ?%| ?{_MONEY}| ?°[CF]?| [^\W\d]+(?:/[^\W\d]+)?[23]?|[kcm]?[gml]|lbs?|)"
    r"(?P<close>\)?)"
)
_MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (r"\.", ","), "comma": (",", r"\.")}
_FORMS = {
    decimal: re.compile(
        rf"-?(?:(?:[1-9]\d{{0,2}}(?:{other}\d\d)*(?:[{other} '’]\d{{3}})+|\d+)(?:{mark}\d*)?"
        rf"|{mark}\d+)(?:[eE][-+]?\d+)?"
    )
    for decimal, (mark, other) in _MARKS.items()
}
_SIGNS = {"": 1, "+": 1, "-": -1, "−": -1, "–": -1, "()": -1}
_TO_PYTHON = {"point": str.maketrans("", "", ", '’"), "comma": str.maketrans(",", ".", ". '’")}


def parts_of(text: str) -> re.Match[str] | None:
    return NUMERAL.fullmatch(text if text.isascii() else unicodedata.normalize("NFKC", text))


def evident_decimal(texts: Iterable[str]) -> DecimalMark | None:
    """The mark that more of the cells can be read with, if there is one."""
    digits = [parts["digits"] for parts in map(parts_of, texts) if parts]
    points, commas = (
        sum(bool(form.fullmatch(text)) for text in digits) for form in _FORMS.values()
    )
    return None if points == commas else "point" if points > commas else "comma"


def guess_decimal(
    column: Column, texts: list[str], usual: DecimalMark | None, separator: Separator | None
) -> DecimalMark:
    """By the column's own cells, then by the table's. A cell such as 1,234 fits either mark."""
    marked = [text for text in texts[:2000] if "," in text or "." in text]
    # Decimal commas are rare in a file of commas, so other columns do not settle it there.
    conflicts = usual == separator == "comma"
    if decimal := evident_decimal(marked[:200]) or (None if conflicts else usual):
        return decimal
    doubtful = next((text for text in marked if re.search(r"\d[.,]\d{3}\b", text)), "")
    either = {mark: f"{_read_amount(doubtful, mark)[0]:.10g}" for mark in _FORMS}
    decimal = "comma" if separator == "semicolon" and "," in doubtful else "point"
    if either["point"] != either["comma"]:
        cell = f"{quote(doubtful)} in {quote(column.name)}"
        column.remarks.append(
            f"Read {cell} as {either[decimal]}. If that is wrong, choose the decimal mark."
        )
        # Numbers that all have a point keep their order, whatever it means.
        keeps_order = "." in doubtful and len(marked) == len(texts[:2000])
        if conflicts or not (separator == "comma" or decimal == "comma" or keeps_order):
            answers = [Answer(number, "decimal", mark) for mark, number in either.items()]
            column.question = OpenQuestion(f"Which number is {cell}?", answers)
    return decimal


def read_numbers(
    column: Column, texts: list[str], counts: Integers, decimal: DecimalMark
) -> Floats:
    """A correctly rounded number, or NaN, for each text."""
    if re.fullmatch(r"[-+0-9.eE]*" if decimal == "point" else r"[-+0-9,eE]*", "".join(texts)):
        with suppress(ValueError):
            plain = texts if decimal == "point" else [text.replace(",", ".") for text in texts]
            return _finite(np.fromiter(map(float, plain), np.float64, len(texts)))
    amounts = [_read_amount(text, decimal) for text in texts]
    numbers = _finite([number for number, _ in amounts])
    if unit := _keep_one_unit(numbers, [unit for _, unit in amounts], counts, column.name):
        column.remarks.append(f"Read {quote(column.name)} as numbers, without {quote(unit)}.")
    return numbers


def _finite(numbers: list[float] | Floats) -> Floats:
    values = np.array(numbers, np.float64) + 0.0  # which turns -0 into 0
    return np.where(np.isinf(values), np.nan, values)


def _read_amount(text: str, decimal: DecimalMark) -> tuple[float, str]:
    if parts := parts_of(text):
        sign, before, inner_sign, digits, late_sign, after, close = parts.groups()
        factor = _SIGNS.get(sign + inner_sign + late_sign + close, np.nan)
        for mark in (decimal, *_FORMS):
            if _FORMS[mark].fullmatch(digits):
                return factor * float(digits.translate(_TO_PYTHON[mark])), (before + after).strip()
    return np.nan, ""


def _keep_one_unit(numbers: Floats, units: list[str], counts: Integers, name: str) -> str:
    """The commonest unit. Amounts in any other cannot be compared, so they become NaN."""
    singular = [re.sub(r"(?<=\w\w)s$", "", unit.lower()) if unit else "" for unit in units]
    kinds, codes = factorize(singular)
    sizes = np.bincount(codes, counts * ~np.isnan(numbers))
    usual, in_name = sizes.argmax(), re.findall(r"[^\W\d_]+|[^\w\s]", name.lower())
    if not sizes.any():
        return ""
    low, high = np.nanmin(numbers[codes == usual]), np.nanmax(numbers[codes == usual])
    is_same = codes == usual
    if kinds[usual] and "" in kinds:  # It was left off, unless the size says otherwise.
        is_near = (numbers == 0) | (
            (low - abs(low) * 2 / 3 <= numbers) & (numbers <= high + 2 * abs(high))
        )
        is_same |= (codes == kinds.index("")) & is_near
    elif not kinds[usual] and len(kinds) > 1:  # It was spelled out, if anything says so.
        other = np.argsort(sizes)[-2]
        unit, amounts = kinds[other], numbers[codes == other]
        fits = sizes[other] > 1 and ((low <= amounts) & (amounts <= high)).all()
        if fits or re.search(_MONEY, unit) or {unit, unit + "s"} & {*in_name}:
            is_same |= codes == other
    numbers[~is_same] = np.nan
    return units[singular.index(kinds[usual])]

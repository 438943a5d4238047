"""CSV, its relatives and Weka's ARFF: bytes to text, and text to cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any, get_args

from charset_normalizer import from_bytes

from forest_core.errors import ForestError
from forest_core.wording import quote
from forestlab.limits import Limits
from forestlab.tables.choices import Answer, Choices, OpenQuestion, Separator
from forestlab.tables.grid import CellGrid, Row, check_shape, collect_rows

MARKS = dict(zip(get_args(Separator), ",;\t| ", strict=True))
# In order of preference: text is almost never valid UTF-8 by accident.
USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
OTHER_ENCODINGS = ["cp1250", "cp1251", "cp1253", "cp932", "gb18030", "big5", "cp949", "cp1252"]
# What other alphabets turn into when they are read as Windows-1252, or UTF-16 as single bytes.
_GARBLED = re.compile(r"[À-ÿ]{3}|\b[À-ÿ]{2}\b|\w[¿¹¯¥¾]\w|[a-z][³¡-¦][a-zà-ÿ]|[\x01-\x06\x80-\x9f]")
_ATTRIBUTE = re.compile(r"""^[ \t]*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(.)""", re.I | re.M)


def read_text(data: bytes, choices: Choices, limits: Limits) -> CellGrid:
    text, encoding = _decode(data, choices.encoding)
    garbled = not choices.encoding and (encoding != "utf_8" or b"\0" in data)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for invisible in "\0\x1a\u200b\ufeff":
        text = text.replace(invisible, "")
    # A spreadsheet may export all 2**20 of its rows, blank ones included.
    if text.count("\n") > max(2**20, 2 * limits.max_rows):
        check_shape(text.count("\n"), 1, limits)
    if marker := re.search(r"^[ \t]*@data\b.*", text[: 2**20], re.I | re.M):
        grid = _read_arff(text[: marker.start()], text[marker.end() :], limits)
    else:
        lines = text.split("\n")
        separator = choices.separator or _find_separator(lines)
        grid = collect_rows(_split(lines, MARKS[separator], limits), limits)
        grid.separator = separator
    grid.encoding = encoding
    if garbled and _GARBLED.search(text):
        grid.question = _ask_encoding(data)
    return grid


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding is None:
        fits = from_bytes(
            data, cp_isolation=USUAL_ENCODINGS, threshold=100, preemptive_behaviour=False
        )
        found = {name for fit in fits for name in fit.could_be_from_charset}
        encoding = next(filter(found.__contains__, USUAL_ENCODINGS), "utf_8")
    try:
        return data.decode(encoding), encoding
    except (LookupError, ValueError) as error:
        raise ForestError(f"The file cannot be read as {quote(encoding)}.", "encoding") from error


def _ask_encoding(data: bytes) -> OpenQuestion:
    samples: dict[str, str] = {}
    for encoding in ["utf_16_le", "utf_16_be"] if b"\0" in data else OTHER_ENCODINGS:
        text = data.decode(encoding, "replace")
        if "\ufffd" not in text and (
            word := re.search(r"\w{0,12}[^\0-\x7f][^,;\t\n\r]{0,20}", text)
        ):
            samples.setdefault(word[0], encoding)
    answers = [Answer(quote(word), "encoding", encoding) for word, encoding in samples.items()]
    text = "The file is not in UTF-8, so its letters can be read in several ways. Which is right?"
    return OpenQuestion(text, answers or [Answer("Western letters", "encoding", "latin_1")])


def _find_separator(lines: list[str]) -> Separator:
    """The one that cuts the most rows into the same number of cells. A comma is the least sure."""
    sample = [line[:20_000] for line in lines[:200] if line.strip()]

    def agreement(separator: Separator) -> int:
        cut = re.compile(r"\s+" if separator == "space" else re.escape(MARKS[separator]))
        widths = Counter(len(cut.findall(line)) for line in unquoted)
        return max((n for width, n in widths.items() if width), default=0)

    unquoted = re.sub(r'"[^"]*"', "x", "\n".join(map(str.strip, sample))).split("\n")
    candidates: list[Separator] = ["tab", "semicolon", "pipe", "comma"]
    best = max(candidates, key=agreement)
    lined_up = sum(bool(re.search(r"\d {2,}[-\d]|\.\d+ +-?\d+\.", line)) for line in unquoted)
    if 2 * agreement(best) < agreement("space") or (best == "tab" and 2 * lined_up > len(unquoted)):
        return "space"
    return best if agreement(best) else "comma"


def _split(lines: list[str], mark: str, limits: Limits, **dialect: Any) -> Iterator[Row]:
    if mark == " ":
        # The mark of a comment stays with its first word, so that numpy's names line up.
        lines = [re.sub(r"^([#%]) +", r"\1", line.replace("\t", " ").strip()) for line in lines]
    if (widest := max(lines, key=len).count(mark)) > 1_000_000:  # too many to be inside quotes
        check_shape(0, widest, limits)
    dialect |= {"delimiter": mark, "skipinitialspace": True}
    reader, n_read = csv.reader((line + "\n" for line in lines), **dialect), 0
    try:
        for row in reader:
            if reader.line_num > n_read + 1:
                # Either a cell with line breaks, or a stray quote that has swallowed other rows.
                spanned = (line.rstrip() + "\n" for line in lines[n_read : reader.line_num])
                next(csv.reader(spanned, strict=True, **dialect))
            n_read = reader.line_num
            yield row
    except csv.Error as error:
        raise ForestError(
            f"Row {n_read + 1:,} has a quotation mark that is not closed, or a cell of more than "
            f"{csv.field_size_limit():,} characters.",
            "file",
        ) from error


def _read_arff(head: str, body: str, limits: Limits) -> CellGrid:
    """The attributes' names stand on the line of @data, as a header would."""
    if re.search(r"^[ \t]*\{", body, re.M):
        raise ForestError("This ARFF file is in the sparse form. Save it as CSV.", "file")
    attributes = _ATTRIBUTE.findall(head)
    lines = re.sub(r"^[ \t]*%.*", "", body, flags=re.M).split("\n")[1:] or [""]
    first_quote = re.search("['\"]", "".join(lines))
    mark = MARKS[_find_separator(lines)]
    rows = _split(
        lines, mark, limits, quotechar=first_quote[0] if first_quote else "'", escapechar="\\"
    )
    names = ["".join(attribute[:3]) for attribute in attributes]
    grid = collect_rows(chain([[]] * head.count("\n"), [names], rows), limits)
    grid.categories = {at for at, attribute in enumerate(attributes) if attribute[3] == "{"}
    return grid

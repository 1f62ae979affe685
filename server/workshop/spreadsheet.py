"""CSV as spreadsheets really save it, and as they can safely open it."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from itertools import islice
from typing import NamedTuple

from engine.table.records import InputError
from server.decoding import text_of

DELIMITERS = ",;\t|"
LINES_ABOVE_THE_HEADER = 20
FORMULA = r"'*[=+\-@\t\r]"


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(contents: bytes, is_a_header: Callable[[Sequence[str]], int]) -> list[Row]:
    """The header, which is the early row that scores best, and each row under it that has anything in it."""
    if contents.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError("it is a spreadsheet's own file; save it as CSV first")
    text = text_of(contents, "CSV")
    tries = [
        (is_a_header(row.cells), -row.line, delimiter)
        for delimiter in DELIMITERS
        for row in islice(_rows(text, delimiter, strict=False), LINES_ABOVE_THE_HEADER)
    ]
    score, line, delimiter = max(tries, key=lambda each: each[:2], default=(0, 0, ","))
    return [row for row in _rows(text, delimiter, strict=True) if row.line >= -line] if score else []


def written(rows: Iterable[Iterable[str | float]]) -> bytes:
    """The byte order mark tells Excel that it is UTF-8, and an apostrophe that a cell is not a formula."""
    text = StringIO()
    csv.writer(text).writerows(
        [("'" * bool(re.match(FORMULA, cell)) + cell if isinstance(cell, str) else f"{cell:g}") for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[Row]:
    reader, line = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if strict and any(cell.count("\n") > 1 and delimiter in cell for cell in cells):
                raise InputError(f"line {line}: a quotation mark is opened and never closed")
            plain = [re.sub(f"^'(?={FORMULA})", "", " ".join(cell.split())) for cell in cells]
            if any(plain):
                yield Row(line, plain)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line}: a cell is too long, or a quotation mark is never closed") from None

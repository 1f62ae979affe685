"""Reads CSV as spreadsheets save it, and writes CSV that they can safely open."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from engine.table.records import InputError
from server.formats.decoding import text_of

DELIMITERS = ",;\t|"
LINES_ABOVE_THE_HEADER = 20
RULED_LINE = "-_`~"
"""The characters of a ruled line. A row with nothing else in it is skipped."""
END = "\N{END OF TEXT}"
FORMULA = r"'*[=+\-@\t\r]"


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(contents: bytes, header_score: Callable[[Sequence[str]], int]) -> list[Row]:
    """Return the header and each row under it that is not empty.

    The header and the delimiter are those that score best among the first rows. `csv.Sniffer` is not used, as it fails
    on title rows, on a single column, and on a heading such as "Base, mm" between semicolons.
    """
    if contents.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError("it is a spreadsheet's own file; save it as CSV first")
    text = normalize("NFC", text_of(contents, "CSV"))
    candidates = [(0, 0, ",")]
    for delimiter in DELIMITERS:
        with suppress(InputError):
            for row in islice(_rows(text, delimiter), LINES_ABOVE_THE_HEADER):
                candidates.append((header_score(row.cells), -row.line, delimiter))
    score, line, delimiter = max(candidates, key=lambda each: each[:2])
    return [row for row in _rows(text, delimiter) if row.line >= -line] if score else []


def write_rows(rows: Iterable[Iterable[str | float]]) -> bytes:
    """Encode rows as CSV.

    The byte order mark tells Excel that it is UTF-8, and a leading apostrophe that a cell is not a formula.
    """
    text = StringIO()
    csv.writer(text).writerows(map(_escaped, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _escaped(cell: str | float) -> str:
    if not isinstance(cell, str):
        return f"{cell:g}"
    return f"'{cell}" if re.match(FORMULA, cell) else cell


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Yield the rows that are not empty, and refuse a quotation mark that is never closed.

    An end mark finds those, as the csv module's strict mode would also refuse a space after a quoted cell.
    """
    reader = csv.reader(StringIO(f"{text}\n{END}", newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            if cells == [END]:
                return
            if cells and cells[-1].endswith(END):
                break
            plain = [re.sub(f"^'(?={FORMULA})", "", " ".join(cell.split())) for cell in cells]
            if "".join(plain).strip(RULED_LINE):
                yield Row(line, plain)
            line = reader.line_num + 1
    raise InputError(f"line {line}: a quotation mark is opened and never closed")

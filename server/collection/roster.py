"""Reads and writes the collection's miniatures as a spreadsheet, whose columns are the controls of their form."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from engine.play.catalogue import lookup_key
from engine.play.forms import Control
from engine.play.wording import counted, listed
from engine.table.pieces import MAX_FIGURES
from engine.table.records import InputError, normalized_word, refuse_repeats
from server.app import App
from server.collection.entries import EntryForm
from server.collection.miniatures import new_miniature
from server.collection.strips import on_the_tags_of
from server.formats.files import about
from server.formats.spreadsheet import Row, read_rows, write_rows
from vision.kit import Kit, KitFigure

TAB = Control(field="tab", label="Tab", value=0)
OTHER_HEADINGS = {"tag": "tab", "base": "base_mm"}
OTHER_WORDS = {"crew": "player", "foe": "enemy", "square": "rectangular"}
SHORTEST_ABBREVIATION = 4
YES, NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")
NUMBER = re.compile(r'([+-]?(?:[0-9]{1,6}(?:[.,][0-9]+)?|[.,][0-9]+)(?:e[+-]?0?[0-9])?) ?(?:"|”|in|mm)?')
SUMS = ("total", "totals", "sum", "grand total")
NOTHING = ("", "-", "n/a")


class Roster(NamedTuple):
    figures: list[KitFigure]
    """The whole collection, with the rows applied."""
    summary: str
    warnings: list[str]


def export_roster(app: App) -> bytes:
    entry = EntryForm.of(app)
    rows: list[list[str | float]] = [[control.label for control in _columns(entry)]]
    for figure in app.collection.kit.named_figures:
        name, *others = (_cell(control.value) for control in entry.controls(figure))
        rows.append([name, "" if figure.tab is None else figure.tab, *others])
    return write_rows(rows)


def read_roster(contents: bytes, kit: Kit, entry: EntryForm) -> Roster:
    """Apply the rows to a copy of the collection.

    A row changes the miniature with its tab, or else with its name, or else adds one. An unused strip goes to the
    untagged miniature of the row's name, if there is one.
    """
    entries, left_out = _read(contents, _columns(entry))
    figures, touched, added, given_away = list(kit.figures), set[int](), 0, set[int]()
    by_tab = {figure.tab: index for index, figure in enumerate(figures) if figure.tags}
    unprinted = [values["name"] for _, values in entries if values.get("tab") not in (None, *by_tab)]
    untabbed = {normalized_word(values["name"]) for _, values in entries if values.get("tab") not in by_tab}
    for line, values in sorted(entries, key=lambda entry: entry[1].get("tab") not in by_tab):
        with about(f"line {line}"):
            tab, namesake = values.pop("tab", None), _namesake(values["name"], figures, touched)
            index = by_tab.get(tab, namesake) if tab is not None else namesake
            if index in touched:
                raise InputError(f"tab {tab:g} is on {figures[index].label} too")
            if index == len(figures):
                figures.append(new_miniature())
            is_waiting = namesake < len(kit.figures) and not figures[namesake].tags
            if figures[index].is_blank and is_waiting and normalized_word(values["name"]) not in untabbed:
                figures[namesake] = on_the_tags_of(figures[index], figures[namesake])
                given_away.add(index)
                index = by_tab[tab] = namesake
            is_new = index >= len(kit.figures) or figures[index].is_blank
            figures[index] = entry.filled_in(figures[index], ({"side": "player"} if is_new else {}) | values)
            touched.add(index)
            if is_new:
                added += 1
    figures = [figure for index, figure in enumerate(figures) if index not in given_away]
    if len(figures) > MAX_FIGURES:
        raise InputError(f"the collection would have {len(figures)} miniatures and strips, and holds {MAX_FIGURES}")
    warnings = []
    if left_out:
        warnings.append(f"Left out: {listed(left_out[:10])}.")
    if unprinted:
        warnings.append(f"No strip has been printed here with the tab given for {listed(unprinted[:10])}.")
    return Roster(figures, f"Added {counted(added, 'miniature')} and updated {len(touched) - added}.", warnings)


def _read(contents: bytes, columns: Sequence[Control]) -> tuple[list[tuple[int, dict[str, Any]]], list[str]]:
    """Return each row's line number and values, and descriptions of what was left out."""

    def headings_known(cells: Sequence[str]) -> int:
        found = [control for cell in cells if (control := _column(cell, columns))]
        return len(found) if columns[0] in found else 0

    if not (rows := read_rows(contents, headings_known)):
        raise InputError("no row of headings was found; one column must be headed Name")
    header = rows.pop(0)
    if not 0 < len(rows) <= MAX_FIGURES:
        raise InputError(f"it has {counted(len(rows), 'row')} under its headings, and a roster has 1 to {MAX_FIGURES}")
    found = [_column(cell, columns) for cell in header.cells]
    refuse_repeats("heading", (control.label for control in found if control))
    entries = []
    left_out = [
        f"the column “{cell[:40]}”" for cell, known in zip(header.cells, found, strict=True) if cell and not known
    ]
    if len(rows) > 1 and rows[-1].cells[0].lower().rstrip(":") in SUMS:
        left_out.append(f"the totals on line {rows.pop().line}")
    for row in (each for each in rows if each.cells != header.cells):
        with about(f"line {row.line}"):
            entries.append((row.line, _values(row, found)))
    return entries, left_out


def _columns(entry: EntryForm) -> list[Control]:
    name, *others = entry.controls(new_miniature())
    return [name, TAB, *others]


def _column(heading: str, columns: Sequence[Control]) -> Control | None:
    word = lookup_key(re.sub(r"\(.*\)", "", heading))
    word = lookup_key(OTHER_HEADINGS.get(word, word))
    exact = [each for each in columns if word in (lookup_key(each.field), lookup_key(each.label))]
    begun = [each for each in columns if len(word) >= SHORTEST_ABBREVIATION and lookup_key(each.label).startswith(word)]
    return exact[0] if exact else begun[0] if len(begun) == 1 else None


def _values(row: Row, columns: Sequence[Control | None]) -> dict[str, Any]:
    if any(row.cells[len(columns) :]):
        raise InputError(
            "it has more cells than there are headings; put quotation marks round a cell with a comma in it"
        )
    values: dict[str, Any] = {}
    for control, cell in zip(columns, row.cells, strict=False):
        if control and (
            isinstance(control.value, list) or (cell if control.field == "name" else cell.lower() not in NOTHING)
        ):
            with about(control.label):
                values |= _base(cell, values) if control.field == "base_mm" else {control.field: _value(cell, control)}
    if "name" not in values:
        raise InputError("it has no name")
    return values


def _value(cell: str, control: Control) -> Any:
    word = normalize("NFKC", cell).lower()
    if isinstance(control.value, list):
        entries = (each.strip() for each in re.split("[,;/]", "" if word in (*NOTHING, "none") else cell))
        return [_choice(each, control) for each in entries if each]
    if isinstance(control.value, bool):
        if word not in (*YES, *NO):
            raise InputError(f"write yes or no, not {cell[:40]!r}")
        return word in YES
    if isinstance(control.value, int | float):
        return _number(cell)
    return _choice(OTHER_WORDS.get(word, word), control) if control.choices else cell


def _choice(entry: str, control: Control) -> str:
    """Return the choice that an entry spells. An unknown entry is returned as it is, for the form to refuse."""
    return next((choice for choice in control.choices if lookup_key(choice) == lookup_key(entry)), entry)


def _number(cell: str) -> float:
    match = NUMBER.fullmatch(normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-").lower())
    if not match:
        raise InputError(f"{cell[:40]!r} is not a number")
    return float(match[1].replace(",", "."))


def _base(cell: str, earlier: dict[str, Any]) -> dict[str, Any]:
    """Read a base such as 32, 55x90 or 35x60 oval. An earlier column of the row may have said that it is oval."""
    size = cell.lower().replace("oval", "")
    width, *length = (_number(side.strip()) for side in re.split("[x\N{MULTIPLICATION SIGN}]", size, maxsplit=1))
    is_oval = "oval" in cell.lower()
    if is_oval and not length:
        raise InputError("an oval base needs a width and a length, such as 35x60 oval")
    shape = "oval" if is_oval or earlier.get("shape") == "oval" else "rectangular"
    return {"base_mm": width} | ({"shape": shape, "length_mm": length[0]} if length else {})


def _namesake(name: str, figures: Sequence[KitFigure], touched: set[int]) -> int:
    """Return the index of the first untouched miniature with this name, or the list's length if there is none."""
    same = (index for index, each in enumerate(figures) if normalized_word(each.label) == normalized_word(name))
    return next((index for index in same if index not in touched), len(figures))


def _cell(value: Any) -> str | float:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(value) if isinstance(value, list) else "" if value is None else value

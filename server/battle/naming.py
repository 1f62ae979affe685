"""Names battles so that they can be told apart in the library."""

from collections.abc import Collection, Iterator
from itertools import count

from shapely import Polygon

from engine.play.wording import shortened
from engine.table.pieces import Table

LONGEST = 74
"""This leaves room for a number."""


def battle_name(title: str, table: Table, taken: Collection[str]) -> str:
    """Return a name that is not taken, from the rules' title for the battle and the place where it is fought."""
    return next(name for name in _names(title, table) if name not in taken)


def _names(title: str, table: Table) -> Iterator[str]:
    """Yield names, the best first: the title, then with each named terrain piece, largest first, then numbered."""
    pieces = sorted(table.terrain, key=lambda piece: Polygon(piece.outline).area, reverse=True)
    places = [piece.name.removeprefix("The ").removeprefix("the ") for piece in pieces if piece.name]
    at_places = [f"{title or 'Battle'} at the {place}" for place in places]
    names = [shortened(title, LONGEST)] if title else []
    names += [name for name in at_places if len(name) <= LONGEST]
    names = names or ["Skirmish"]
    yield from names
    for number in count(2):
        yield f"{names[0]} ({number})"

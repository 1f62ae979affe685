"""Makes a figure from its fields, and finds it a place on the table."""

from collections.abc import Container
from itertools import chain, count

from engine.five_parsecs.figures.profile import Sheet
from engine.play.state import State
from engine.table.pieces import Figure, Side
from engine.table.records import Point
from engine.table.resting import at_rest, free_spot_on_edge


def new_figure(state: State, sheet: Sheet, side: Side, near: Point | None = None) -> Figure:
    """Make a figure with an unused id and name. Without `near`, it joins a line along its side's edge."""
    others = (*state.table.figures, *state.removed)
    ids, names = {other.id for other in others}, {other.label for other in others}
    figure_id = sheet.get("id") or next(each for number in count(1) if (each := f"{side}-{number}") not in ids)
    name = unused_name(sheet["name"][:70], names)
    at = near or free_spot_on_edge(state.table, side)
    figure = Figure.model_validate(sheet | {"id": figure_id, "name": name, "side": side, "at": at})
    return at_rest(state.table, figure, 0)


def unused_name(name: str, taken: Container[str]) -> str:
    """Return the name, with a number after it if it is taken."""
    return next(each for each in chain([name], (f"{name[:70]} {number}" for number in count(2))) if each not in taken)

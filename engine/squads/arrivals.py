"""Units that leave the table for a while, and units that arrive on it."""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from string import ascii_uppercase
from typing import NamedTuple

from engine.play.asks import Procedure
from engine.play.facts import Add, Fact, Remove, Set
from engine.play.state import State
from engine.squads.deciding import choose
from engine.squads.field import Field
from engine.squads.setting_down import PlaceScore, set_down
from engine.squads.troops import Away, Squad
from engine.table.arrays import Floats
from engine.table.pieces import MAX_FIGURES, Figure, Table
from engine.table.records import InputError, Point


class NewUnit(NamedTuple):
    """A unit that is not on the table yet."""

    id: str
    record: Set
    figures: list[Figure]

    @property
    def label(self) -> str:
        return str(self.record.values.get("name") or self.id)

    @property
    def in_reserve(self) -> Sequence[Set]:
        waiting = {"away": "in reserve", "waiting": [each.as_json() for each in self.figures]}
        return self.record, Set.model_validate({"unit": self.id, "values": waiting})


def unused_id(state: State, wanted: str) -> str:
    taken = {each.id for each in state.table.units} | {each.id for each in (*state.table.figures, *state.removed)}
    endings = chain([""], (f" {letter}" for letter in ascii_uppercase[1:]), (f" {number}" for number in count(1)))
    return next(each for ending in endings if (each := wanted[:60] + ending) not in taken)


def check_room(table: Table, figures: int) -> None:
    if len(table.figures) + figures > MAX_FIGURES or len(table.units) >= MAX_FIGURES:
        raise InputError(f"a table holds at most {MAX_FIGURES} figures")


def enter(field: Field, new_unit: NewUnit, at: Point | Floats, worth: PlaceScore | None = None) -> Iterator[Fact]:
    yield new_unit.record
    yield from add_figures(field.after([new_unit.record]), new_unit.figures, at, worth)


def add_figures(field: Field, figures: list[Figure], at: Point | Floats, worth: PlaceScore | None = None) -> list[Add]:
    crowded = field.after(Add(figure=each) for each in figures)
    return [Add(figure=each) for each in set_down(crowded, [crowded.combatant(each.id) for each in figures], at, worth)]


def keep_only_sides(table: Table, sides: Sequence[str]) -> Iterator[Fact]:
    """Remove the figures and units of all other sides."""
    figures = [each for each in table.figures if each.side in sides]
    units = (each for each in table.units if any(each.id == (one.unit or one.id) for one in figures))
    yield Set.figures(figures, "")
    yield Set(table=True, values={"units": [each.as_json() for each in units]})


def leave_the_table(unit: Squad, away: Away, text: str, **values: str) -> Iterator[Fact]:
    yield unit.set(text, away=away, waiting=[each.figure.as_json() for each in unit.combatants], **values)
    for each in unit.combatants:
        yield each.set(stowed=True)
        yield Remove(figure=each.id)


def come_on(
    field: Field, unit: Squad, at: Point | Floats, text: str, worth: PlaceScore | None = None
) -> Iterator[Fact]:
    """Put a waiting unit on the table near a point. A miniature that another figure now uses is not taken back."""
    in_use = {each.miniature for each in field.table.figures}
    figures = set_down(field, unit.combatants, at, worth)
    yield unit.set(text, away=None, waiting=[])
    for figure in figures:
        yield Add(figure=figure.model_copy(update={"miniature": None}) if figure.miniature in in_use else figure)


def ask_to_place(prompt: str, reasons: tuple[str, ...] = ()) -> Procedure[None]:
    yield from choose("put out", prompt, {"done": "Done"}, "done", reasons=reasons)

"""The designs of figures, units and armies. Each names its parts by keys, which include the roster's name."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from engine.fubar.troops.levels import Level
from engine.fubar.troops.profile import Sheet
from engine.play.catalogue import NamedEntry
from engine.play.forms import HEADING_SEPARATOR, form_field
from engine.squads.troops import OneOrMore
from engine.table.pieces import BaseSide
from engine.table.records import AnyCase, Name

OWN = "Your own"
MAX_IN_A_UNIT, MAX_UNITS = 20, 60

Keys = Annotated[tuple[Annotated[str, StringConstraints(max_length=200)], ...], OneOrMore]


def key_of(roster: str, name: str) -> str:
    return f"{roster}{HEADING_SEPARATOR}{name}"


def name_in(key: str) -> str:
    return key.partition(HEADING_SEPARATOR)[2] or key


def shown_as(key: str) -> str:
    """Return a key as the lists show it. Saved armies hold the keys, so a roster gets a better heading only here."""
    roster, _, name = key.partition(HEADING_SEPARATOR)
    return key_of("Generic troops", name) if roster == "Samples" else key


class Named(NamedEntry):
    name: Name = form_field("", "Name", validate_default=True)


class Loadout(Named):
    role: Annotated[Literal["trooper", "character", "team"], AnyCase] = form_field(
        "trooper", "Kind", "A character or a team is a unit by itself, as any vehicle is."
    )
    weapons: Keys = form_field(("Infantry rifle",), "Weapons", repeats=True, max_length=12)


class Design(Sheet, Loadout):
    """A kind of figure."""

    level: Annotated[Level, AnyCase] = form_field("seasoned", "Level")
    base_mm: BaseSide | tuple[BaseSide, BaseSide] | None = None
    height: Annotated[float, Field(gt=0, le=100)] | None = None

    @property
    def stands_alone(self) -> bool:
        return self.role != "trooper" or self.chassis != "none"


class Lineup(Named):
    """A kind of unit."""

    figures: Keys = form_field(
        (), "Figures", "The first leads, with 5 to 10 to follow.", repeats=True, max_length=MAX_IN_A_UNIT
    )


class Army(Named):
    units: Keys = form_field((), "Units", "From any of the rosters.", repeats=True, max_length=MAX_UNITS)
    miniatures: Literal["28 mm", "15 mm"] = form_field("28 mm", "Miniatures", "For the size of those that have no tag.")

    @property
    def is_small(self) -> bool:
        return self.miniatures == "15 mm"

"""Rolls up characters and crews (pages 23 to 30, and 53)."""

from collections.abc import Mapping, Sequence
from typing import Literal

from engine.five_parsecs.figures.items import SPECIES
from engine.five_parsecs.figures.profile import GEAR, Profile, Sheet, figure_fields
from engine.five_parsecs.figures.weapons import FITTINGS, WEAPONS, Weapon
from engine.play.asks import Procedure
from engine.play.catalogue import D100Row, D100Table, entries_of, read_data
from engine.play.dice import break_tie

Find = Literal["low-tech", "military", "hi-tech", "gear", "gadget", "personal"]
Ability = Literal["reactions", "speed", "combat_skill", "toughness", "tech"]
Effects = Mapping[str, int | float | str | tuple[str, ...]]
"""A campaign's effects by name, each with its value or values."""

ABILITIES: dict[Ability, str] = {
    "reactions": "Reactions",
    "speed": "Speed",
    "combat_skill": "Combat Skill",
    "toughness": "Toughness",
    "tech": "Tech",
}


CREW_FINDS: tuple[Find, ...] = "military", "military", "hi-tech", "low-tech", "low-tech", "low-tech", "gear", "gadget"
"""The book leaves the first three to the player's choice of Military or Hi-Tech."""


class Origin(D100Row):
    raises: Mapping[Ability, float] = {}
    finds: Find | None = None
    brings: Effects = {}
    is_military: bool = False
    called: str = ""
    """The name for a character of this class, where the class's own name does not suit one person."""


_DATA = read_data(__package__, "characters.toml")
ORIGINS = [D100Table(name, entries_of(Origin, _DATA[name])) for name in ("background", "motivation", "class")]
FINDS = {name: D100Table(name, entries_of(D100Row, rows)) for name, rows in _DATA["finds"].items()}


def roll_character(*finds: Find) -> Procedure[Sheet]:
    """Roll up one character, who carries whatever the tables give and an item from each of `finds`."""
    origins = yield from roll_origins()
    sheet = _sheet_of(origins) | figure_fields(past=[each.name for each in origins])
    yield from _equip([sheet], [*(each.finds for each in origins if each.finds), *finds])
    return sheet


def roll_crew(size: int, odd_balls: int) -> Procedure[list[Sheet]]:
    crew, finds, kinds = [], list(CREW_FINDS), list(SPECIES.names[1:])
    for number in range(size):
        origins = yield from roll_origins()
        sheet = _sheet_of(origins)
        if number >= size - odd_balls:
            species = yield from break_tie(kinds, "odd-ball", "Which odd-ball character")
            kinds.remove(species)
            sheet |= figure_fields(species=species)
            if Profile.read(sheet).effect("never_gains_speed"):
                sheet |= figure_fields(speed=Profile().speed)
        crew.append(sheet)
        finds += [each.finds for each in origins if each.finds]
    crew[0] |= figure_fields(leader=True)
    yield from _equip(crew[:1], ["personal"])
    yield from _equip(crew, finds)
    return crew


def roll_origins() -> Procedure[list[Origin]]:
    """Roll a background, a motivation and a class."""
    origins = []
    for chart in ORIGINS:
        origins.append((yield from chart.roll()))
    return origins


def _sheet_of(origins: Sequence[Origin]) -> Sheet:
    sheet: Sheet = Profile().model_dump(include={*map(str, ABILITIES)})
    for ability, amount in (each for origin in origins for each in origin.raises.items()):
        sheet[ability] += amount
    return sheet | figure_fields(name=(origins[-1].called or origins[-1].name).capitalize(), weapons=[], gear=[])


def _equip(crew: Sequence[Sheet], finds: Sequence[Find]) -> Procedure[None]:
    found = []
    for table in finds:
        found.append(GEAR[(yield from FINDS[table].roll()).name].name)
    for name in sorted(found, key=lambda name: rating(WEAPONS.get(name)), reverse=True):
        slot = "weapons" if name in WEAPONS else "gear"
        min(crew, key=lambda sheet: _handout_priority(sheet, name))[slot].append(name)


def rating(weapon: Weapon | None) -> tuple[bool, float]:
    """Return a sort key that ranks the best guns highest, and an item that is not a weapon lowest."""
    return weapon.rating if weapon else (False, -1)


def _handout_priority(sheet: Sheet, name: str) -> tuple[bool, int, float]:
    """Rank a character for an item, lowest first: by whether they can use it, then fewest items, then best shot."""
    is_useless = name in (*sheet["weapons"], *sheet["gear"]) or (
        name in FITTINGS and not any(FITTINGS[name].suits(WEAPONS[weapon]) for weapon in sheet["weapons"])
    )
    return is_useless, len(sheet["weapons" if name in WEAPONS else "gear"]), -sheet["combat_skill"]

"""Rolling up characters and a crew (pages 23 to 30, and 53)."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from engine.five_parsecs.figures.items import SPECIES
from engine.five_parsecs.figures.profile import GEAR, Profile
from engine.five_parsecs.figures.weapons import FITTINGS, WEAPONS, Weapon
from engine.play.asks import Procedure
from engine.play.catalogue import Chart, Row, entries_of, read_data
from engine.play.dice import break_tie

Sheet = dict[str, Any]
"""A figure's fields, apart from its id and place."""
Find = Literal["low-tech", "military", "hi-tech", "gear", "gadget", "personal"]
Ability = Literal["reactions", "speed", "combat_skill", "toughness", "tech"]
Does = Mapping[str, int | float | str | tuple[str, ...]]
"""A campaign's effects by name, each with its value or values."""

ABILITIES: dict[Ability, str] = {
    "reactions": "Reactions",
    "speed": "Speed",
    "combat_skill": "Combat Skill",
    "toughness": "Toughness",
    "tech": "Tech",
}

BLADE_REACH = 2
"""An assault or concealed blade is fired like a gun, but is no use in place of one."""

CREW_FINDS: tuple[Find, ...] = "military", "military", "hi-tech", "low-tech", "low-tech", "low-tech", "gear", "gadget"
"""The book leaves the first three to the player's choice of Military or Hi-Tech."""


class Origin(Row):
    raises: Mapping[Ability, float] = {}
    finds: Find | None = None
    brings: Does = {}
    is_military: bool = False
    called: str = ""
    """Where its name would not do for one character."""


_DATA = read_data(__package__, "characters.toml")
ORIGINS = [Chart(name, entries_of(Origin, _DATA[name])) for name in ("background", "motivation", "class")]
FINDS = {name: Chart(name, entries_of(Row, rows)) for name, rows in _DATA["finds"].items()}


def roll_character(*finds: Find) -> Procedure[Sheet]:
    """One who arrives alone, with whatever the tables gave."""
    sheet, own_finds = yield from _roll_origins()
    yield from _equip([sheet], [*own_finds, *finds])
    return sheet


def roll_crew(size: int, odd_balls: int) -> Procedure[list[Sheet]]:
    crew, finds, kinds = [], list(CREW_FINDS), list(SPECIES.names[1:])
    for number in range(size):
        sheet, own_finds = yield from _roll_origins()
        if number >= size - odd_balls:
            sheet["species"] = yield from break_tie(kinds, "odd-ball", "Which odd-ball character")
            kinds.remove(sheet["species"])
        crew.append(sheet)
        finds += own_finds
    crew[0]["leader"] = True
    yield from _equip(crew[:1], ["personal"])
    yield from _equip(crew, finds)
    return crew


def _roll_origins() -> Procedure[tuple[Sheet, list[Find]]]:
    sheet: Sheet = Profile().model_dump(include={*map(str, ABILITIES)})
    finds: list[Find] = []
    for chart in ORIGINS:
        origin = yield from chart.roll()
        for ability, amount in origin.raises.items():
            sheet[ability] += amount
        finds += [origin.finds] if origin.finds else []
    return sheet | {"name": (origin.called or origin.name).capitalize(), "weapons": [], "gear": []}, finds


def _equip(crew: Sequence[Sheet], finds: Sequence[Find]) -> Procedure[None]:
    found = []
    for table in finds:
        found.append(GEAR[(yield from FINDS[table].roll()).name].name)
    for name in sorted(found, key=lambda name: worth(WEAPONS.get(name)), reverse=True):
        pocket = "weapons" if name in WEAPONS else "gear"
        min(crew, key=lambda sheet: _claim(sheet, name))[pocket].append(name)


def worth(weapon: Weapon | None) -> tuple[bool, float]:
    """Guns are shared out first, the best first."""
    if weapon is None:
        return False, -1
    return weapon.is_gun and not weapon.uses and weapon.range > BLADE_REACH, weapon.range * weapon.shots * (
        2 + weapon.damage
    )


def _claim(sheet: Sheet, name: str) -> tuple[bool, int, float]:
    """The lowest gets it: whoever can use it, then has the least, then shoots best."""
    is_useless = name in (*sheet["weapons"], *sheet["gear"]) or (
        name in FITTINGS and not any(FITTINGS[name].suits(WEAPONS[weapon]) for weapon in sheet["weapons"])
    )
    return is_useless, len(sheet["weapons" if name in WEAPONS else "gear"]), -sheet["combat_skill"]

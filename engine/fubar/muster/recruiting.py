"""The creation of an army's figures."""

import re
from collections.abc import Iterator
from typing import Any

from engine.fubar.armies.catalogue import ArmyCatalogue
from engine.fubar.armies.designs import OWN, Army, Design, name_in
from engine.fubar.armies.rosters import ROSTERS
from engine.fubar.progress import Progress
from engine.fubar.troops.profile import Profile, Sheet
from engine.fubar.troops.units import SIDE_OF, Colour, Markers
from engine.play.facts import Fact
from engine.play.state import State
from engine.squads.arrivals import NewUnit, check_room, unused_id
from engine.squads.call_signs import call_sign, commander
from engine.table.pieces import Figure, Miniature, Unit

SMALL = 0.6
"""The size of 15 mm miniatures relative to 28 mm ones."""
HULLS = {"light": ((50, 90), 1.75), "heavy": ((65, 110), 2.25)}
FOOT, TEAM = (25, 1.25), (40, 1.25)
SMALLEST_BASE = 20

UNIT_TYPES = {"trooper": "squad", "character": "individual", "team": "weapon-team"}


def recruit(state: State, catalogue: ArmyCatalogue, key: str, colour: Colour, *, is_small: bool = False) -> NewUnit:
    """Create a unit from a catalogue entry. A character in a unit starts as one that has joined it."""
    designs, name, side = catalogue.figures_in(key), name_in(key), SIDE_OF[colour]
    keeps_its_capital = name[1:2].isupper() or key.startswith(OWN)
    description = name if keeps_its_capital else name[0].lower() + name[1:]
    unit_id = unused_id(state, f"{colour} {description}")
    called = None if key.startswith(OWN) else _call_sign(state, colour)
    first, is_alone = designs[0], len(designs) == 1
    commonest = max(designs, key=designs.count)
    figures = []
    for number, design in enumerate(designs, 1):
        own = unit_id if is_alone else f"{unit_id} {number}"
        has_joined = design.role == "character" and not is_alone
        sign = "C" if has_joined else "L" if number == 1 else "S" if design != commonest else None
        names = {
            "C": f"{called or colour} {design.name.lower()}",
            "L": f"{called or unit_id} leader",
            "S": f"{called or unit_id} {number} ({design.name})",
        }
        plain_name = called and f"{called} {description if is_alone else number}"
        fields = {
            **design.model_dump(mode="json", include=set(Sheet.model_fields), exclude_defaults=True),
            **_base_and_height(design, is_small=is_small),
            "id": own,
            "name": names[sign][:80] if sign and not is_alone else plain_name,
            "side": side,
            "unit": unit_id,
            "home": own if has_joined else None,
            "sign": "C" if design.role == "character" else None if is_alone else sign,
            "at": (0, 0),
            "elevation": 0,
            "level": design.level,
            "command_points": design.command_points or 0,
            "cost": catalogue.cost_of(design),
            "weapons": [each.as_carried for each in catalogue.weapons_of(design)],
        }
        figures.append(Figure.model_validate(fields))
    kind = "vehicle" if first.chassis != "none" else UNIT_TYPES[first.role]
    record: dict[str, Any] = {
        "side": side,
        "army": colour,
        "type": kind if is_alone else "squad",
        "members": [each.id for each in figures],
    }
    if called:
        record["name"] = f"{called} {description}"
    return NewUnit(unit_id, Markers.set(unit_id, "", **record), figures)


def _call_sign(state: State, colour: Colour) -> str | None:
    """Pick a unit's call sign. That of a side's second army has the army's colour too."""
    called = call_sign(state.table, SIDE_OF[colour]) if Progress.of(state).has_call_signs else None
    return f"{colour} {called}" if called and colour in ("Green", "Gold") else called


def hull(figure: Miniature, unit: Unit | None) -> dict[str, Any]:
    profile = Profile.of(figure)
    if profile.chassis == "none" and not (unit and Markers.of(unit).type == "vehicle"):
        return {}
    base, height = HULLS[profile.weight]
    return {"base_mm": base, "height": height}


def _base_and_height(design: Design, *, is_small: bool) -> dict[str, Any]:
    usual = HULLS[design.weight] if design.chassis != "none" else TEAM if design.role == "team" else FOOT
    base, scale = design.base_mm or usual[0], SMALL if is_small else 1
    sides = [max(round(side * scale), SMALLEST_BASE) for side in (base if isinstance(base, tuple) else [base])]
    return {"base_mm": sides if len(sides) > 1 else sides[0], "height": round((design.height or usual[1]) * scale, 2)}


def raise_an_army(state: State, catalogue: ArmyCatalogue, army: Army, colour: Colour) -> Iterator[Fact]:
    """Create an army's units, which wait off the table to be deployed."""
    units = list(catalogue.units_in(army))
    waiting = sum(len(Markers.of(each).waiting) for each in state.table.units)
    check_room(state.table, waiting + sum(len(catalogue.figures_in(each)) for each in units))
    for key in units:
        facts = recruit(state, catalogue, key, colour, is_small=army.is_small).in_reserve
        state = state.after(facts)
        yield from facts
    scale = {"is_small": army.is_small} if colour == "Blue" else {}
    name = _name_in_battle(state, army)
    names = Progress.of(state).names | {colour: name}
    yield Progress.set(f"{colour}: {name}, {catalogue.points(*units)} points.", names=names, **scale)


def _name_in_battle(state: State, army: Army) -> str:
    """Name an army after a commander, as in "Voss's Nathi platoon", unless a player has named it."""
    progress = Progress.of(state)
    roster = next((each for each in ROSTERS if army.name == each.name or army in each.ready_made().values()), None)
    if not (roster and progress.has_call_signs):
        return army.name
    faction = "" if roster is ROSTERS[0] else re.sub(r"\d+mm$", "", roster.name)
    formation = army.name.removeprefix(roster.name).strip() or "company"
    return f"{commander(state.table, progress.names.values())}'s {faction}{formation}"

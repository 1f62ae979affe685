"""The points formula (Points Value Generation)."""

import math
from collections.abc import Sequence
from itertools import product

from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.levels import Level
from engine.fubar.troops.profile import Sheet
from engine.fubar.troops.skills import SKILLS
from engine.fubar.troops.weapons import Weapon

LEVEL_COSTS: dict[Level, int] = {"green": 2, "seasoned": 4, "veteran": 9, "elite": 16}
BAND = 8
RANGE_COSTS = 0, 1, 2, 3, 5, 8, 13
SAVE_COSTS = {None: 0, 6: 2, 5: 4, 4: 9, 3: 16, 2: 25}
COMMAND_POINT = 5
VEHICLE = 5


def weapon_cost(weapon: Weapon) -> int:
    """Return a weapon's points. The book's tables are extended by their own progressions."""
    bands = list(RANGE_COSTS)
    while len(bands) <= (band := math.ceil(weapon.range / BAND)):
        bands.append(bands[-1] + bands[-2])
    cases = product((False, True), repeat=2)
    most = max(weapon.dice(is_armoured=hull, is_close=close, is_a_flyer=True) for hull, close in cases)
    points = most + weapon.has("ignores cover")
    return (
        bands[band] + (points if points < 3 else (points - 1) ** 2) + (SKILLS["arc"].cost if weapon.has("arc") else 0)
    )


def cost_breakdown(sheet: Sheet, level: Level, weapons: Sequence[Weapon]) -> dict[str, int]:
    """Return the points of each part of a figure. Only its most expensive weapon counts."""
    main = max(weapons, key=weapon_cost, default=None)
    parts: dict[str, int] = {
        level: LEVEL_COSTS[level],
        main.name if main else "": weapon_cost(main) if main else 0,
        f"{sheet.save}+ save": SAVE_COSTS[sheet.save],
        **{str(skill): SKILLS[skill].cost for skill in sheet.skills},
    }
    parts["as a vehicle"] = (VEHICLE - 1) * sum(parts.values()) if sheet.chassis != "none" else 0
    parts["Command Points"] = COMMAND_POINT * (sheet.command_points or 0)
    return {part: cost for part, cost in parts.items() if cost}


def points_of(sheet: Sheet, level: Level, weapons: Sequence[Weapon]) -> int:
    """Return a figure's printed cost if it has one, and otherwise the formula's."""
    return max(sum(cost_breakdown(sheet, level, weapons).values()), 1) if sheet.cost is None else sheet.cost


def worth_of(combatant: Combatant) -> int:
    return points_of(combatant.profile, combatant.level, combatant.profile.weapons)

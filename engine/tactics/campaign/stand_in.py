"""A player for simulated campaigns, and the checks on what came of one.

It takes every main button. It replaces its losses, teaches every skill that it can, keeps one of each advantage, and
attempts every player action.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from pydantic import JsonValue

from engine.campaign.state import PLACEHOLDER_TABLE
from engine.play.asks import ROLL, Ask, Rolling, obvious_answer
from engine.play.audit import facts_with_states
from engine.play.facts import Set
from engine.play.forms import Values
from engine.play.log import Entry
from engine.play.state import State
from engine.play.wording import that_hold
from engine.tactics.campaign.battles import fielded, roster_ids
from engine.tactics.campaign.spending import ADVANTAGES
from engine.tactics.campaign.war import War

PREFERRED_ACTIONS = "Replace it", "Gain a veteran skill", "Attempt a player action"


def stand_in(state: State, ask: Ask[Any]) -> JsonValue:
    if isinstance(ask, Rolling):
        return ROLL
    lacking = ADVANTAGES.keys() - {name for name, held in War.of(state).advantages.items() if held}
    options = [each for each in ask.options if not each.barred]
    wanted = [each for wish in PREFERRED_ACTIONS for each in options if each.label == wish]
    wanted += [each for each in options if each.figure in lacking]
    return wanted[0].key if wanted else obvious_answer(ask)


def random_result(state: State, chance: Random) -> Values:
    """Invent a battle's result. Half of the battles are won, and a defeat destroys more units."""
    war, result = War.of(state), chance.choice(["you", "you", "you", "the enemy", "the enemy", "nobody"])
    names = [war.units[each].name for each in roster_ids(fielded(war))]
    destroyed = [name for name in names if chance.random() < (0.2 if result == "you" else 0.5)]
    points = chance.randint(0, 2) + (2 if result == "you" else 0)
    return {"result": result, "destroyed": destroyed, "victory_points": points}


def audit(log: Sequence[Entry]) -> Iterator[str]:
    """Check a campaign's log for impossible values, without using the rules."""
    for state, fact in facts_with_states(PLACEHOLDER_TABLE, log):
        if not isinstance(fact, Set) or fact.table:
            continue
        values, turn = {**state.values, **fact.values}, f"turn {state.values.get('turn') or 0}"
        if min([values.get("points") or 0, *(values.get("advantages") or {}).values()]) < 0:
            yield f"{turn}: more is spent than there is"
        for key, record in ((key, each) for key, each in values.items() if "/" in key):
            if record is None and key.startswith("units/") and state.values.get(key):
                yield f"{turn}: {key} is gone from the roster"
            if record and "step" in fact.values and key.startswith("regions/"):
                yield from (f"{turn}: {record['name']} {fault}" for fault in _faults_of(record))


def _faults_of(region: Mapping[str, Any]) -> Iterable[str]:
    """Return what is wrong with a region's record between steps."""
    armies, points = region.get("strength", {}).values(), region.get("points", {}).values()
    faults = {
        "is a Zone with an army missing": armies and (len(armies) != 2 or min(armies) < 1),
        "has more than its ground can bear": region.get("special") == "Inhospitable" and max(armies, default=0) > 2,
        "has Player Battle Points out of bounds": any(not 0 <= each <= 3 for each in points),
    }
    return that_hold(faults)

"""Plays simulated campaigns and audits their logs.

The simulated player takes every main button, uses and repairs whatever it can, shares out the stash, shops when it has
Credits to spare, and travels when it has three Enemies.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from pydantic import JsonValue

from engine.campaign.state import PLACEHOLDER_TABLE
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.steps.end_of_turn import SHOP_TABLES
from engine.five_parsecs.campaign.steps.equipment import SHARE
from engine.five_parsecs.campaign.tables import GOODS
from engine.play.asks import ROLL, Ask, Rolling, obvious_answer
from engine.play.audit import facts_with_states
from engine.play.facts import Set
from engine.play.forms import Values
from engine.play.log import Entry
from engine.play.state import State

CREDITS_TO_SPEND, TOO_MANY_ENEMIES = 12, 3
USES = {use.name for good in GOODS for use in good.uses}


def stand_in(state: State, ask: Ask[Any]) -> JsonValue:
    if isinstance(ask, Rolling):
        return ROLL
    campaign = CrewCampaign.of(state)
    preferences = {
        **dict.fromkeys((SHARE, *USES), True),
        **dict.fromkeys(("Repair", *SHOP_TABLES), campaign.credits >= CREDITS_TO_SPEND),
        "Travel to a new world": len(campaign.current_enemies) >= TOO_MANY_ENEMIES,
        "★ Rainy day fund": campaign.credits == 0,
        "★ Did you ever meet my mate?": len(campaign.crew) < 3,
    }
    wanted = (option.key for option in ask.options if preferences.get(option.label) and not option.barred)
    return next(wanted, None) or obvious_answer(ask)


def random_result(state: State, rng: Random) -> Values:
    """Make up values for the result form. Two battles in three are won, and a loss has more casualties."""
    names = [each.name for each in CrewCampaign.of(state).fit]
    is_a_win = rng.random() < 2 / 3
    return {
        "result": "you" if is_a_win else rng.choice(["the enemy", "the enemy", "nobody"]),
        "casualties": [name for name in names if rng.random() < (0.2 if is_a_win else 0.5)],
        "first_kill": rng.choice(names),
        "boss_kill": rng.choice([*names, "nobody"]),
        "defeated": rng.randint(1, 5),
    }


def audit(log: Sequence[Entry]) -> Iterator[str]:
    """List the faults in a campaign's log. It reads only the stored values, and uses none of the rules."""
    for state, fact in facts_with_states(PLACEHOLDER_TABLE, log):
        if not isinstance(fact, Set) or fact.table:
            continue
        before, after = state.values, {**state.values, **fact.values}
        turn = f"turn {after.get('turn') or 0}"
        for name in ("credits", "rumors", "clues", "quests"):
            if (after.get(name) or 0) < 0:
                yield f"{turn}: {name} fall to {after[name]}"
        for key in (key for key in after if key.startswith("things/")):
            if not after[key] and before.get(key) and before[key]["name"] not in fact.text:
                yield f"{turn}: the {before[key]['name']} is gone without a word"
            if holder := (after[key] or {}).get("holder"):
                fate = (after.get(f"characters/{holder}") or {"gone": "never there"}).get("gone")
                if fate and not fate.startswith("gone to"):
                    yield f"{turn}: the {after[key]['name']} is held by one who is {fate}"

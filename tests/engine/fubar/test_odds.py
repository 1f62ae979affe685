"""The odds that the tablet shows, against every way that the dice of a real volley can fall."""

from collections import Counter
from fractions import Fraction

import pytest

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.odds import casualties, mean_of, unsaved_hits
from engine.fubar.firing.plans import FirePlan
from engine.fubar.firing.volley import volley
from engine.play.asks import Roll
from engine.play.dice import dry_run
from engine.play.state import State
from tests.support.fubar_battle import Battle, loner, squad, vehicle
from tests.support.squad_battle import field_of, north
from tests.support.tables import box, piece

BUNKER = piece("linear", box(2, north(9) - 1.2, 20, north(9) - 0.9), cover="hard")


def plan_on(table):
    field = Battlefield.on(table)
    return FirePlan(field, field.get("blue"), field.get("red"))


def play_out(table, faces):
    """The state after a volley with those dice; or the next roll, if it needs more or is for damage."""
    ends = []

    def whole(now):
        yield from volley(now, plan_on(table))
        ends.append(now())

    steps, left, reply = dry_run(whole, table), list(faces), None
    try:
        while len(left) >= (roll := steps.send(reply)).count and roll.key != "damage":
            reply, left = tuple(left[: roll.count]), left[roll.count :]
    except StopIteration:
        return ends[0]
    return roll


def every_ending(table, faces=(), chance=Fraction(1), most=12):
    """Faces that the rules cannot tell apart are followed once: below the number, at it or above, and a 6."""
    end = play_out(table, faces)
    if isinstance(end, State) or end.key == "damage":
        yield end, chance
    elif len(faces) < most:
        kinds = Counter(
            6 if face == 6 and end.key == "hit" else end.needs if face >= end.needs else 1 for face in range(1, 7)
        )
        for face, count in kinds.items():
            yield from every_ending(table, (*faces, face), chance * count / 6, most)


def spread_of(table, outcome, size, **limits):
    total = Counter()
    for end, chance in every_ending(table, **limits):
        total[outcome(end)] += chance
    return [float(total[each]) for each in range(size)]


@pytest.mark.parametrize(
    ("blue", "red", "terrain"),
    [
        (squad("blue", 10, 5, 3), squad("red", 10, north(9), 4, level="green"), []),
        (
            squad("blue", 10, 5, 2, first={"weapons": "smg", "level": "green"}),
            squad("red", 10, north(9), 2, save=5),
            [],
        ),
        (
            squad("blue", 10, 5, 2, first={"weapons": "sniper rifle"}),
            squad("red", 10, north(9), 2, level="green", save=6),
            [BUNKER],
        ),
        (
            loner("blue", 10, 5, weapons="hmg"),
            squad("red", 10, north(9), 2, level="green", save=6, first={"save": 3}),
            [],
        ),
        (
            squad("blue", 10, 5, 3),
            squad("red", 10, north(9), 3, level="green", save=5, skills="force shield", first={"suppressed": True}),
            [],
        ),
        (loner("blue", 10, 5, weapons="hmg"), loner("red", 10, north(9), level="seasoned", wounds=3, save=4), []),
    ],
)
@pytest.mark.slow
def test_casualties_and_suppression(blue, red, terrain):
    table = field_of(blue, red, *terrain)
    plan = plan_on(table)
    target, unsaved = plan.target, unsaved_hits(plan.shots)

    def lost(state):
        left = Battlefield.on(state.table).get("red")
        return target.strength - (left.strength if left else 0)

    def untouched(state):
        return int(not lost(state) and Battlefield.on(state.table).get("red").down == target.down)

    assert casualties(target, unsaved) == pytest.approx(spread_of(table, lost, target.strength + 1), abs=1e-12)
    assert unsaved[0] == pytest.approx(spread_of(table, untouched, 2)[1], abs=1e-12)


@pytest.mark.parametrize("terrain", [[], [BUNKER]])
def test_an_arc_weapons_chain_of_sixes(terrain):
    table = field_of(loner("blue", 10, 5, skills="arc"), squad("red", 4, north(9), 9, suppression_limit=0), *terrain)
    lost = spread_of(table, lambda state: 9 - len(state.table.figures[1:]), 4, most=11)
    spread = unsaved_hits(plan_on(table).shots)
    assert spread[:4] == pytest.approx(lost, abs=2e-4 if terrain else 1e-9)
    assert mean_of(spread) == pytest.approx((1 / 12 if terrain else 1 / 2) * 6 / 5)


def test_damage_to_a_vehicle():
    blue = squad("blue", 10, 5, 2, weapons="rpg", first={"weapons": "light anti-tank gun"})
    table = field_of(blue, vehicle("red", 10, 20))
    harmed = spread_of(table, lambda end: int(isinstance(end, Roll)), 2)[1]
    assert 1 - unsaved_hits(plan_on(table).shots)[0] == pytest.approx(harmed) == 1 - (3 / 4) ** 4


def test_the_button_gives_the_odds():
    battle = Battle(squad("blue", 10, 5, 3), squad("red", 10, north(9), 4, level="green")).activate("blue")
    assert battle.detail("Aim and fire at red") == (
        "Roll 3 dice for 3+. 96% chance that a hit gets through, 74% of a casualty"
    )

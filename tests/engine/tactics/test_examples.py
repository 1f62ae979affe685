"""The book's worked examples, by page."""

import pytest

from engine.tactics.ai.orders import next_unit
from engine.tactics.armies.designs import points_of
from engine.tactics.armies.kinds import unit_count
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.plans import fire_plans
from engine.tactics.firing.targeting import legal_targets
from engine.tactics.muster.enemy_table import Strengths, encounter
from engine.tactics.turns.assault import opponents
from engine.tactics.turns.morale import morale
from tests.support.squad_battle import field_of, loner, north, squad
from tests.support.tables import RADIUS, box, piece
from tests.support.tactics_battle import Battle, measure, vehicle


def test_14_figures_at_either_side_of_a_narrow_barricade_are_in_contact():
    def engaged(*terrain):
        field = Battlefield(field_of(loner("blue", 10, 5), loner("red", 10, north(0.5)), *terrain))
        return [each.id for each in opponents(field, field.get("blue"))]

    assert (engaged(), engaged(piece("linear", box(8, 5.55, 12, 5.9)))) == ([], ["red"])


def test_28_two_fire_one_watches_and_two_regroup():
    battle = Battle(
        squad("blue", 10, 5, 5, training=0),
        squad("red", 10, 15, 3),
        units={"blue": {"suppression": 2}},
        individual_actions=True,
    )
    battle.act("blue", "Give each figure")
    for action in ("Fire", "Fire", "Overwatch", "Regroup", "Regroup"):
        battle.pick(action)
    battle.roll()
    assert (battle.needs("hit"), battle["blue"].suppression, battle["blue"].markers.watchers) == ([4, 4], 0, ("blue3",))


@pytest.mark.parametrize(("x", "sight", "cover"), [(6, True, False), (10.2, True, True), (14, False, False)])
def test_30_seen_partly_hidden_and_hidden(x, sight, cover):
    shot = measure(loner("blue", 10, 5), loner("red", x, 16), piece("linear", box(10.2, 15, 18, 15.3), height=2))
    assert (shot.sight, shot.cover) == (sight, cover)


@pytest.mark.parametrize("terrain", [piece("area", box(6, 14.5, 14, 20)), piece("linear", box(6, 14, 14, 14.2))])
def test_32_the_figure_at_the_wood_or_wall_has_cover_and_the_other_has_none(terrain):
    things = loner("blue", 10, 4), loner("red", 10, 15.2), terrain
    assert (measure(*things).cover, measure(*things, source="red", target="blue").cover) == (True, False)


def test_33_past_a_unit_in_cover_and_a_figure_with_no_sight_fires_elsewhere():
    field = Battlefield(
        field_of(
            squad("blue", 10, 5, 3),
            loner("red-b1", 4, 11),
            loner("red-b2", 9, 16),
            loner("red-b3", 22, 17),
            piece("area", box(2, 10, 6, 13)),
            piece("block", box(11.9, 6, 13.3, 6.4)),
        )
    )
    blue = field.get("blue")
    assert [each.id for each in legal_targets(field, blue.combatants)] == ["red-b1", "red-b2"]
    plan = fire_plans(field, blue)[1]
    assert {each.shot.firer.id: each.unit for each in plan.firings} == {
        "blue1": "red-b2",
        "blue2": "red-b2",
        "blue3": "red-b3",
    }


def test_34_the_hyper_blaster_hits_the_two_closest_and_the_rifles_the_next():
    column = [
        squad("red", 10, 12 + 1.5 * row, 1)[0] | {"id": f"red{row + 1}", "at": [10 + row, 12 + 1.3 * row]}
        for row in range(5)
    ]
    battle = Battle(squad("blue", 9, 5, 4, first={"weapons": ["Hyper blaster"]}), column)
    battle.fire(hit=[6, 6, 1, 6, 1, 1], damage=6)
    assert (battle.left("red"), [count for key, count, _ in battle.asked if key == "hit"]) == (["red4", "red5"], [3, 3])


@pytest.mark.parametrize(("die", "strays"), [(2, '3"'), (1, '5"')])
def test_35_a_shell_that_misses_lands_as_far_off_as_the_roll_was_short(die, strays):
    team = squad("blue", 10, 5, 3, combat_skill=0, first={"weapons": ["Infantry mortar"]})
    assert f"strays {strays}" in Battle(team, loner("red", 10, 25), stray_shells=True).fire(targeting=die).story


def test_36_saves_of_5_6_and_6_are_one_of_4():
    assert Battle(loner("blue", 10, 5), loner("red", 10, 15, saves=[5, 6, 6])).fire(hit=6).needs("save") == [4]


def test_36_damage_1_twice_against_toughness_4():
    battle = Battle(loner("blue", 10, 5, weapons=["Sniper rifle"]), loner("red", 10, 15, toughness=4, kill_points=3))
    battle.fire(hit=6, damage=[4, 3])
    assert (battle.needs("damage"), battle.profile("red").kill_points) == ([4, 4], 2)


def test_37_three_hits_and_one_casualty_are_two_markers():
    battle = Battle(squad("blue", 10, 5, 3), squad("red", 10, 15, 5)).fire(hit=6, damage=[6, 1, 1])
    assert (len(battle["red"]), battle["red"].suppression) == (4, 2)


@pytest.mark.parametrize(("distance", "clarity"), [(6, "seen"), (6.1, "glimpsed"), (8, "glimpsed"), (8.1, None)])
def test_39_a_5_and_a_2_with_training_1_observe_at_8_and_6(distance, clarity):
    battle = Battle(loner("blue", 10, 5), loner("red", 10, north(distance)), units={"red": {"skulking": True}})
    assert battle.activate("blue", observation=[5, 2])["blue"].markers.spotted.get("red") == clarity


@pytest.mark.parametrize(("bonus", "value"), [(0, 5), (1, 6)])
def test_44_and_45_the_morale_of_four_figures_with_training_1(bonus, value):
    field = Battlefield(field_of(squad("blue", 10, 5, 4, morale=bonus)))
    assert morale(field, field.get("blue")) == value


@pytest.mark.parametrize(("enemy", "may_retreat"), [((11, 9), False), ((30, 30), True)])
def test_44_an_enemy_before_the_closest_feature_bars_retreat(enemy, may_retreat):
    terrain = piece("area", box(8, 4, 12, 7), id="trees"), piece("interior", box(14, 0.5, 18, 3), id="building")
    battle = Battle(
        squad("blue", 10, 14, 2), loner("red", *enemy), *terrain, units={"blue": {"has_losses": True}}, retreat=True
    )
    assert ("Retreat to the trees" in battle.end_the_round().ask.prompt) == may_retreat


def test_52_damage_3_counts_as_4_against_the_rear():
    def needs(heading):
        gun = squad("blue", 10, 5, 3, first={"weapons": ["40mm auto-cannon"]})
        return Battle(gun, vehicle("red", 10, 20, heading=heading)).fire(hit=[6]).needs("damage")

    assert (needs(180), needs(0)) == ([6], [5])


def test_56_the_closest_then_the_furthest_then_the_second_closest():
    field = Battlefield(field_of(*(loner(f"red{y}", y, y) for y in (30, 20, 40, 25))))
    left, picked = field.units("enemy"), []
    for activations in range(3):
        picked.append(next_unit(field, left, activations))
        left.remove(picked[-1])
    assert [each.id for each in picked] == ["red20", "red40", "red25"]


def test_64_a_limited_force_arrives_as_2_then_2_and_a_half_then_4_and_a_half():
    yours = ["Medic", "Major Leader", *["Infantry squad"] * 3, "Medium tank"]
    sides, counts = Strengths(yours, [], sum(map(unit_count, yours)), has_objectives=True), []
    for die in (91, 44, 40, 40):
        sides = sides.joined_by([kinds[0] for kinds in encounter(die, sides)])
        counts.append(sides.their_count)
    assert (sides.your_count, counts) == (5, [2, 2.5, 4.5, 6.5])


@pytest.mark.parametrize(
    ("unit", "species", "points"),
    [
        ("Major Hero", "Human", 30),
        ("Infantry squad", "Human", 82),
        ("Recon squad", "Human", 78),
        ("Storm squad", "Human", 83),
        ("Laser cannon team", "Human", 70),
        ("Infantry squad", "K'Erin", 72 + 27),
        ("Infantry squad", "Soulless", 100 + 27),
        ("Mortar team", "Ystrik", 24 + 20),
        ("Medium tank", "Human", 140),
    ],
)
def test_136_points(unit, species, points):
    assert points_of(unit, species) == points


def test_range_is_between_the_closest_points_of_the_bases():
    assert measure(loner("blue", 10, 5), vehicle("red", 10, 20)).range == round(13 - RADIUS, 2)

"""Sight, cover, target selection, volleys and Overwatch."""

import itertools
import math

import pytest

from engine.table.records import InputError
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.plans import FireOptions, FirePlan
from engine.tactics.options import Options
from tests.support.squad_battle import field_of, loner, north, squad
from tests.support.tables import box, opening, piece
from tests.support.tactics_battle import RULES, Battle, measure, vehicle

BLUE = loner("blue", 10, 5)
HUT = piece("interior", box(7, 2, 14, 6), openings=[opening("window", (8, 6), (13, 6))])


def wall(y, **fields):
    return piece("linear", box(5, y, 15, y + 0.2), **fields)


@pytest.mark.parametrize(
    ("gap", "fields", "options", "cover"),
    [
        (2.9, {}, {}, True),
        (3.1, {}, {}, False),
        (1.5, {}, {"close_walls": True}, False),
        (1.5, {"elevation": 1}, {}, False),
    ],
)
def test_how_far_behind_a_wall_is_cover(gap, fields, options, cover):
    assert measure(loner("blue", 10, 5, **fields), loner("red", 10, 15.69 + gap), wall(15), **options).cover == cover


def test_the_depths_of_two_woods_add_up():
    strips = [piece("area", box(5, y, 15, y + 1.2), id=f"wood{y}") for y in (8, 12)]
    one, both = (measure(BLUE, loner("red", 10, 20), *each) for each in (strips[:1], strips))
    assert (one.cover, both.sight) == (True, False)


def test_a_figure_on_the_centre_line_blocks_unless_any_clear_line_will_do():
    things = BLUE, loner("blue-b", 10.2, 8), loner("red", 10, 15)
    assert (measure(*things).sight, measure(*things, centre_line_blocks=False).sight) == (False, True)


def test_a_hull_hides_a_figure_or_covers_it():
    shots = [measure(BLUE, vehicle("red-tank", x, 14), loner("red", 10, 18)) for x in (10, 11.2, 13)]
    assert [(each.sight, each.cover) for each in shots] == [(False, False), (True, True), (True, False)]


def test_range_by_the_options():
    things = loner("blue", 10, 5, elevation=6), loner("red", 10, north(8))
    assert (measure(*things).range, measure(*things, flat_range=True).range) == (10, 8)
    assert [measure(BLUE, loner("red", 10, north(13)), half_scale=each).in_range for each in (False, True)] == [
        True,
        False,
    ]


def test_with_facing_a_figure_sees_only_ahead():
    assert [measure(BLUE, loner("red", x, 12), facing=True).to_hit for x in (16, 18)] == [4, None]


def test_a_close_call():
    assert [measure(BLUE, loner("red", 10, north(each))).close_call for each in (23.98, 23.9)] == [True, False]


@pytest.mark.parametrize(
    ("weapon", "target"),
    [
        ("Shotgun", loner("red", 10, 12, kill_points=2)),
        pytest.param("Plasma rifle", loner("red", 10, 12, saves=[5], toughness=4), marks=pytest.mark.slow),
        pytest.param("Fusion rifle", vehicle("red", 10, 12, kill_points=3), marks=pytest.mark.slow),
        ("Military rifle", vehicle("red", 10, 12, "Nomad bike", kill_points=1)),
    ],
)
def test_the_odds_of_a_casualty_are_those_of_every_way_that_the_dice_can_fall(weapon, target):
    things = loner("blue", 10, 5, weapons=[weapon]), target

    def chance(dice):
        battle = Battle(*things).activate("blue").pick("Fire")
        for roll in dice:
            battle.game.answer(list(roll))
        if battle.ask.key not in ("hit", "save", "damage", "critical"):
            return battle["red"] is None
        faces = (1, battle.ask.needs, 6) if battle.ask.needs < 6 else (1, 6)
        weights = {1: battle.ask.needs - 1, battle.ask.needs: 6 - battle.ask.needs, 6: 1}
        rolls = itertools.product(faces, repeat=battle.ask.count)
        return sum(chance([*dice, roll]) * math.prod(weights[die] / 6 for die in roll) for roll in rolls)

    assert measure(*things).casualty_chance == pytest.approx(chance([]), abs=6e-4)


def test_a_volley_can_be_entered_as_a_count_of_hits():
    battle = Battle(squad("blue", 10, 5, 4), squad("red", 10, 15, 5)).activate("blue").pick("Fire")
    assert [each.label for each in battle.ask.outcomes] == ["0 hits", "1 hit", "2 hits", "3 hits", "4 hits"]
    battle.pick("3 hits").pick("2 damaging hits")
    assert (len(battle["red"]), battle["red"].suppression) == (3, 1)


def test_each_die_is_against_the_cover_of_the_figure_that_it_would_hit():
    red = [*squad("red", 10, 14), squad("red", 10.8, 15.3, 2)[0] | {"id": "red2"}]
    battle = Battle(loner("blue", 10, 5, weapons=["Light machine gun"]), red, piece("area", box(5, 14.8, 15, 18)))
    assert battle.fire(hit=[4, 4, 1], damage=6).left("red") == ["red2"]


@pytest.mark.parametrize(("options", "terrain", "left"), [({}, [], ["red"]), ({"deflection": False}, ["barrel"], [])])
def test_a_6_destroys_scatter_instead_of_hitting(options, terrain, left):
    barrel = piece("individual", box(9.7, 13.7, 10.3, 14.3), id="barrel")
    battle = Battle(BLUE, loner("red", 10, 15), barrel, **options).fire(hit=6, damage=6)
    assert (battle.terrain, battle.left("red")) == (terrain, left)


def test_suppression_falls_on_the_weakest_unless_a_figure_is_marked():
    def needs(**gunner):
        blue = squad("blue", 10, 5, 3, first={"weapons": ["Light machine gun"], **gunner})
        return Battle(blue, squad("red", 10, 15, 3), units={"blue": {"suppression": 1}}).fire().needs("hit")

    assert (sorted(needs()), needs(suppressed=True)) == ([4, 4, 4, 4, 6], [6, 6, 6, 4, 4])


@pytest.mark.parametrize(
    ("action", "training", "left"), [("done", 0, 4), ("done", 1, 3), ("Regroup", 0, 1), ("Regroup", 1, 0)]
)
def test_shedding_suppression(action, training, left):
    battle = Battle(squad("blue", 10, 5, 3, training=training), units={"blue": {"suppression": 4}})
    assert battle.act("blue", action)["blue"].suppression == left


@pytest.mark.parametrize(
    ("firer", "y", "friends", "markers"),
    [
        (loner("blue", 25, 16), 16, [], 1),
        (loner("blue", 10, 25), 16, [], 1),
        (loner("blue", 10, 5), 16, [], 0),
        (loner("blue", 10, 5, elevation=3), 17.5, [], 0),
        (loner("blue", 25, 19), 19, [], 0),
        (loner("blue", 25, 14), 14, [], 0),
        (loner("blue", 25, 14), 14, [loner("blue-other", 10, 25)], 1),
    ],
    ids=["along", "behind", "in front", "from above", "far from it", "on the near side", "against another unit"],
)
def test_fire_past_a_wall_that_is_cover_from_elsewhere_flanks(firer, y, friends, markers):
    battle = Battle(firer, squad("red", 9, y, 3), wall(15), *friends, spares=False)
    assert battle.fire()["red"].suppression == markers


@pytest.mark.parametrize(
    ("fields", "dice"),
    [
        ({"height": 0.75, "openings": [opening("door", (10, 2), (11, 2))]}, 5),
        ({"height": 0.75, "openings": [opening("door", (7.2, 6), (13.8, 6))]}, 5),
        ({"openings": [opening("window", (7.2, 6), (13.8, 6))]}, 2),
        ({"openings": [opening("window", (7.2, 6), (9.9, 6)), opening("window", (10.1, 6), (13.8, 6))]}, 4),
    ],
    ids=["a door behind", "a gap in a low wall", "one window", "two windows"],
)
def test_only_shots_through_an_opening_count_towards_its_two(fields, dice):
    ruin = piece("interior", box(7, 2, 14, 6), **fields)
    assert len(Battle(squad("blue", 7.6, 5.3, 5), loner("red", 10.5, 20), ruin).fire().needs("hit")) == dice


def targets_of(*things, target, **choices):
    field = Battlefield.on(field_of(*things))
    plan = FirePlan(field, field.unit("blue"), field.unit(target), FireOptions(**choices))
    return {each.shot.firer.id: each.unit for each in plan.firings}


def test_rifles_that_can_target_the_units_tank_do_not_fire_at_infantry_instead():
    blue = squad("blue", 10, 5, 3, first={"weapons": ["Fury rifle"]})
    found = targets_of(blue, vehicle("red-tank", 10, 15, "Medium tank"), loner("red", 18, 15), target="red-tank")
    assert found == {"blue1": "red-tank"}


def test_only_a_figure_that_cannot_see_the_units_target_fires_at_another():
    things = squad("blue", 10, 5, 3), piece("block", box(11.8, 6, 12.2, 9), height=3), loner("red-far", 20, 20)
    assert targets_of(*things, loner("red", 9, 12), target="red") == {
        "blue1": "red",
        "blue2": "red",
        "blue3": "red-far",
    }


def test_picking_a_weapon_that_falls_short_does_not_free_a_figure_to_fire_elsewhere():
    blue = squad("blue", 10, 5, 2, weapons=["Military rifle", "Service pistol"])
    things = blue, vehicle("red-bike", 10, 22, "Nomad bike"), loner("red", 16, 9)
    assert targets_of(*things, target="red-bike", weapons={"blue2": "Service pistol"}) == {"blue1": "red-bike"}


def test_options_saved_before_take_the_default_for_what_was_not_chosen():
    assert Options().changed(close_walls=True).values == {"options": {"close_walls": True}}
    assert Options.of(field_of(close_walls=True)).centre_line_blocks


def test_a_window_has_room_for_two_rifles_or_one_support_weapon():
    def dice(**first):
        return len(Battle(squad("blue", 9, 5.3, 3, first=first), loner("red", 10.5, 20), HUT).fire().needs("hit"))

    assert (dice(), dice(weapons=["Light machine gun"])) == (2, 3)


def test_which_units_may_be_fired_at():
    def targets(blue=BLUE, **options):
        enemies = (
            loner("red-a", 10, 12),
            loner("red-b", 14, 14),
            loner("red-c", 4, 20),
            vehicle("red-bike", 20, 20, "Nomad bike"),
        )
        labels = Battle(blue, *enemies, **options).activate("blue").labels
        return sorted(each.removeprefix("Fire at red-") for each in labels if each.startswith("Fire"))

    assert targets() == ["a", "bike"]
    assert targets(loner("blue", 10, 5, elevation=2)) == ["a", "b", "bike"]
    assert targets(free_targeting=True) == ["a", "b", "bike", "c"]


def test_two_units_within_an_inch_are_one_target():
    battle = Battle(squad("blue", 10, 5, 2), loner("red-a", 10, 15), loner("red-b", 11.6, 15)).fire(hit=6, damage=6)
    assert (battle["red-a"], battle["red-b"]) == (None, None)


def test_only_the_ruthless_throw_where_a_friend_would_be_caught():
    def throws(species):
        second_rank = [each | {"id": f"{each['id']}b"} for each in squad("red", 10, 11.2, 2)]
        thrower = loner("blue", 10, 5, weapons=["Frag grenade"], species=species)
        things = thrower, loner("blue-b", 10.7, 9.2), squad("red", 10, 10, 2), second_rank
        return any(each.startswith("Fire") for each in Battle(*things).activate("blue").labels)

    assert (throws("Human"), throws("K'Erin")) == (False, True)


def test_a_blast_needs_more_in_cover_less_indoors_and_stops_at_a_tall_wall():
    def needs(*terrain):
        battle = Battle(loner("blue", 10, 5, weapons=["Frag grenade"]), squad("red", 10, 9, 2), *terrain)
        battle.act("blue", "Frag grenade at a point").game.answer({"point": [10, 9]})
        return battle.roll(targeting=6).needs("blast")

    assert needs() == [4, 4]
    assert needs(piece("area", box(11.1, 8, 14, 10))) == [4, 5]
    assert needs(piece("interior", box(7, 3, 14, 11))) == [3, 3]
    assert needs(piece("linear", box(10.7, 7, 10.8, 11), height=2)) == [4]


def test_a_stream_goes_on_through_its_target_and_runs_out_after_two_uses():
    battle = Battle(
        loner("blue", 10, 5, weapons=["Flame projector"]),
        loner("red", 10, 7.5, toughness=6),
        loner("red-b", 10.3, 10.5),
    )
    assert (battle.fire(damage=3).left("red-b"), battle.fire().profile("blue").guns) == ([], ())


def test_a_mortar_that_fails_its_test_has_the_range_next_time():
    mortar = squad("blue", 10, 5, 3, weapons=[], first={"weapons": ["Infantry mortar"]})
    battle = Battle(
        mortar, loner("blue-eyes", 25, 25), loner("red", 10, 25), piece("block", box(4, 8, 16, 9), height=4)
    )
    battle.fire(indirect=1).fire(indirect=1, targeting=6, blast=6, damage=6)
    assert (battle.needs("indirect"), battle["red"]) == ([2], None)


@pytest.mark.parametrize(("y", "can_fire"), [(35, True), (37, False)])
def test_off_the_map_the_range_is_from_the_edge_and_12_more(y, can_fire):
    waiting = squad("blue", 10, 5, 3, weapons=[], first={"weapons": ["Infantry mortar"]})
    battle = Battle(
        loner("blue-eyes", 25, 25), loner("red", 24, y), units={"blue": {"away": "off-map", "waiting": waiting}}
    )
    assert ("Fire at red" in battle.activate("blue").labels) == can_fire


def test_a_skulker_in_cover_must_be_seen_and_not_just_glimpsed():
    def may_fire(dice):
        things = BLUE, loner("red", 10, north(7)), piece("area", box(5, 12.5, 15, 16))
        return (
            "Fire at red"
            in Battle(*things, units={"red": {"skulking": True}}).activate("blue", observation=dice).labels
        )

    assert (may_fire([6, 1]), may_fire([4, 4])) == (True, False)


def test_scan_is_a_second_test_and_a_spotted_unit_is_no_longer_uncertain():
    battle = Battle(BLUE, loner("red", 10, north(12)), units={"red": {"uncertain": True}}, spares=False)
    battle.activate("blue", observation=1).move("blue", 10, 9).pick("Scan").roll(observation=4)
    assert not battle["red"].markers.uncertain


def watched(*things, **options):
    return Battle(BLUE, loner("red", 10, 20), *things, units={"red": {"overwatch": True}}, **options)


def test_overwatch_fires_once_and_without_combat_skill():
    battle = watched().act("blue", "done", {"blue": (10, 8)}).pick("Wait").pick("Fire").roll()
    assert (battle.needs("hit"), battle["red"].markers.overwatch) == ([5], False)


def test_the_ai_fires_before_a_move_that_ends_out_of_sight():
    battle = watched(piece("block", box(11, 6, 16, 7)), opponent="solo").act("blue", "done", {"blue": (13.5, 5)}, hit=6)
    assert (battle["blue"].suppression, battle.at("blue"), battle.ask.key) == (1, (10, 5), "activation")


def test_a_unit_on_overwatch_must_fire_back():
    assert watched().fire().needs("hit") == [4, 5]


def test_falling_back_is_twice_as_far_and_draws_no_fire():
    battle = Battle(loner("blue", 10, 12), loner("red", 10, 20), units={"red": {"overwatch": True}})
    battle.act("blue", "Fall Back", {"blue": (10, 4)})
    assert (battle.at("blue"), battle.asked[1:], battle["blue"].markers.gave_ground) == ((10, 4), [], True)


def test_strict_overwatch_is_for_a_unit_that_stands_still():
    assert [
        "Overwatch" in Battle(BLUE, strict_overwatch=each).activate("blue").move("blue", 10, 7).labels
        for each in (False, True)
    ] == [True, False]


def test_a_story_point_rolls_a_die_again_and_nudges_it():
    battle = Battle(BLUE, loner("red", 10, 15), spares=False).submit("story", stops_at_dice=True).fire(hit=2)
    battle.pick("★ Re-roll a 2").roll(**{"re-roll": 3}).pick("4").roll(damage=6)
    assert (battle["red"], battle.progress.story_points) == (None, 2)


@pytest.mark.parametrize(
    ("things", "units", "cause"),
    [
        ([BLUE, loner("red", 5, 9)], {"red": {"suppression": "many"}}, "unit 'red', suppression"),
        ([BLUE, squad("blue", 20, 5, side="enemy")], {}, "both sides"),
        ([BLUE, squad("red", 5, 9, 2)], {"red": {"type": "vehicle"}}, "a unit of its own"),
        ([BLUE, loner("rod", 5, 9)], {}, "did you mean 'rod'"),
        ([BLUE, loner("red", 5, 9)], {"red": {"attacked_by": ["bleu"]}}, "names 'bleu', which is no unit"),
        ([BLUE, loner("red", 5, 9)], {"red": {"side": "player"}}, "another side"),
        ([BLUE, squad("red", 5, 9, 2)], {"red": {"type": "Individual"}}, "more than one figure"),
        ([BLUE, loner("red", 5, 9)], {"red": {"transport": "blue", "type": "Weapon team"}}, "not a vehicle"),
    ],
)
def test_a_table_that_makes_no_sense_is_refused(things, units, cause):
    with pytest.raises(InputError, match=cause):
        RULES.measure(field_of(*things, units=units), "blue", "red", None)


def test_rifles_with_different_numbers_share_their_hits_out():
    battle = Battle(squad("blue", 10, 5, 2), squad("red", 10, 15, 3), units={"blue": {"suppression": 1}})
    assert [each.profile.kill_points for each in battle.fire(hit=6, damage=[1, 6])["red"].combatants] == [1, 1]
    assert battle.left("red") in (["red1", "red3"], ["red2", "red3"])


def test_a_wounded_sergeant_takes_over_the_gun_with_his_wound():
    red = squad(
        "red", 10, 15, 2, rank="sergeant", sign="S", first={"rank": "military", "weapons": ["Light machine gun"]}
    )
    battle = Battle(squad("blue", 10, 5, 2), red).fire(hit=6, damage=6)
    assert (battle.left("red"), battle.profile("red2").kill_points, battle["red"].suppression) == (["red2"], 1, 1)
    assert (battle.profile("red2").rank, battle.profile("red2").guns[-1].weapon.name) == (
        "sergeant",
        "Light machine gun",
    )


def test_a_point_must_be_in_a_legal_target_and_the_rest_still_fire():
    battle = Battle(
        squad("blue", 10, 5, 2, weapons=["Military rifle", "Frag grenade"]),
        loner("red", 10, 9),
        loner("red-b", 14, 9.5),
    )
    battle.act("blue", "Frag grenade at a point").game.answer({"point": [14, 9.5]})
    assert battle.ask.warnings == ("The point must be within a unit that it may fire at.",)
    battle.game.answer({"point": [10, 9]})
    assert [key for key, *_ in battle.roll().asked] == ["observation", "targeting", "hit"]


def test_a_mortar_that_can_see_past_a_closer_target_must_still_lob():
    mortar = squad("blue", 10, 5, 3, weapons=[], first={"weapons": ["Infantry mortar"]})
    battle = Battle(mortar, loner("blue-eyes", 25, 25), loner("red", 10, 20), loner("red-b", 18, 30))
    assert battle.act("blue", "Fire at red-b").needs("indirect") == [2]


def test_a_unit_that_skulks_again_stays_hidden_from_overwatch():
    battle = Battle(
        BLUE,
        loner("red", 10, 20),
        wall(6),
        units={"red": {"overwatch": True}, "blue": {"skulking": True}},
        opponent="solo",
    )
    assert battle.act("blue", "Skulk", {"blue": (12, 5)}).needs("hit") == []
    assert battle.act("blue", "done", {"blue": (10, 5)}).needs("hit") == [6]

"""Infantry in difficult ground, and vehicles."""

import pytest

from engine.fubar.moving.drives import Drives
from engine.fubar.moving.player_moves import judge
from engine.table.layouts import generated_table
from tests.support.fubar_battle import RULES, Battle, loner, squad, vehicle
from tests.support.squad_battle import field_of
from tests.support.tables import box, piece

RED = loner("red", 40, 40)
TANK = vehicle("blue", 10, 5)
GUN = loner("blue", 10, 5, weapons="heavy cannon")


def swamp(near, far):
    return piece("field", box(0, near, 48, far), difficult=True)


def tried(*things, to, heading=None):
    return Battle(*things, RED).activate("blue").move("blue", *to, heading=heading)


@pytest.mark.parametrize(
    ("ground", "to", "dice", "reached"),
    [
        (swamp(6, 8), 10, [1], 10),
        (swamp(6, 8), 10, [4, 1], 10),
        (swamp(6, 20), 10, [4, 4], 9),
        (swamp(6, 7), 16, [2], 15),
        (swamp(12, 20), 16, [3], 14),
        (swamp(6, 20), 16, [2, 3], 12),
    ],
)
def test_difficult_ground_takes_a_die_off_each_action_in_it(ground, to, dice, reached):
    battle = tried(loner("blue", 10, 5), ground, to=(10, to)).pick("Done").roll(rough=dice)
    assert (battle.dice("rough"), battle.at("blue")[1]) == (len(dice), pytest.approx(reached, abs=0.3))


def test_cover_does_not_slow_infantry_and_a_way_round_a_swamp_is_taken():
    things = piece("area", box(0, 6, 20, 7)), piece("field", box(9.7, 7.5, 10.3, 8.5), difficult=True)
    assert tried(loner("blue", 10, 5), *things, to=(10, 10.5)).pick("Done").roll().dice("rough") == 0


def test_a_wall_costs_its_height_once_and_a_high_one_is_difficult():
    low, high = (
        tried(loner("blue", 10, 5), piece("linear", box(0, 7, 48, 7.3), height=each), to=(10, 9)) for each in (1, 2)
    )
    assert (low.ask.prompt, low.pick("Done").roll().dice("rough")) == ('blue has moved 5".', 0)
    assert (high.ask.prompt, high.pick("Done").roll().dice("rough")) == ('blue has moved 6".', 1)


@pytest.mark.parametrize(
    ("chassis", "heavy", "light"),
    [("tracked", 10, 14), ("wheeled", 14, 18), ("walker", 10, 16), ("hover", 14, 20), ("flyer", 14, 20)],
)
def test_each_kind_of_vehicle_has_its_speed(chassis, heavy, light):
    hints = [
        Battle(vehicle("blue", 10, 5, chassis, weight=each), RED).activate("blue").ask.hint
        for each in ("heavy", "light")
    ]
    assert [f'or {speed}" with both' in hint for speed, hint in zip((heavy, light), hints, strict=True)] == [True, True]


@pytest.mark.parametrize(("y", "dice"), [(5, 2 + 3), (12, 3), (12.5, 0)])
def test_a_vehicle_fires_everything_standing_one_weapon_at_half_speed_and_nothing_faster(y, dice):
    battle = Battle(vehicle("blue", 10, 5, weapons=["light cannon", "lmg"]), squad("red", 10, 30, 5)).activate("blue")
    battle.move("blue", 10, y).pick(battle.labels[0]).roll()
    assert battle.dice("hit") == dice


def test_a_vehicle_that_fires_one_weapon_may_then_move_at_half_speed():
    battle = Battle(vehicle("blue", 10, 5, weapons=["light cannon", "lmg"]), squad("red", 10, 30, 5)).fire()
    assert (battle.dice("hit"), battle.ask.hint[:15]) == (3, "Move it up to 7")


@pytest.mark.parametrize(
    ("fields", "is_slowed"), [({}, True), ({"chassis": "hover"}, True), ({"skills": "ignores terrain"}, False)]
)
def test_cover_halves_a_vehicles_speed(fields, is_slowed):
    battle = tried(vehicle("blue", 10, 5, **{"speed": 14} | fields), piece("area", box(0, 9, 48, 10)), to=(10, 15))
    assert battle.ask.warnings == (('blue has gone 10", and can go 7".',) if is_slowed else ())


@pytest.mark.parametrize(
    ("fields", "to", "heading", "cost"),
    [
        ({}, (15, 10), None, 7.1),
        ({}, (16, 6.41), 270, 6.6),
        ({"weight": "heavy"}, (16, 7.12), 270, 6.9),
        ({"chassis": "walker"}, (16, 5), 90, 6),
        ({}, (10, 2.5), 0, 5),
    ],
)
def test_a_vehicle_turns_by_steps_of_45_degrees(fields, to, heading, cost):
    battle = tried(vehicle("blue", 10, 5, **fields), to=to, heading=heading)
    assert (float(battle.ask.prompt.split()[-1][:-2]), battle.ask.warnings) == (pytest.approx(cost, abs=0.1), ())


def test_a_vehicle_cannot_spin_on_the_spot():
    assert 'with 2" between turns' in tried(TANK, to=(10, 5), heading=90).ask.warnings[0]


def test_every_drive_that_the_ai_lists_is_one_that_a_player_could_make(seed):
    table = generated_table(seed, size=(48, 48))
    battle = Battle(*(each.as_json() for each in table.terrain), vehicle("blue", 24, 1.5, base_mm=[40, 60]), RED)
    field = battle.field
    drives = Drives(field, field.combatant("blue"), 2)
    assert len(drives.at) > 1
    for trip in (each for pose in range(1, len(drives.at), 23) for each in drives.trips(pose)):
        assert "cannot get there" not in "".join((judged := judge(field, trip.put)).warnings)
        assert judged.cost <= trip.cost + 0.6


@pytest.mark.parametrize(("cover", "die", "hits"), [("soft", 6, 2), ("hard", 6, 4), ("hard", 2, 0)])
def test_a_collision_with_terrain(cover, die, hits):
    battle = tried(TANK, piece("block", box(0, 10, 48, 11), cover=cover), to=(10, 14))
    assert battle.ask.warnings == ("blue would run into the block.",)
    battle.pick("Done").roll(collision=die, save=6)
    assert (battle.at("blue")[1], battle.dice("save")) == (pytest.approx(8, abs=0.15), hits)


def test_two_vehicles_collide_each_at_its_own_speed():
    other = vehicle("red-truck", 10, 15, save=None)
    battle = tried(TANK, other, to=(10, 18)).pick("Done").roll(collision=[4, 6], save=6)
    assert battle.needs("save") == [6] * (4 - (4 - 13 // 4))


def test_collisions_may_be_harmless():
    battle = Battle(TANK, RED, piece("block", box(0, 10, 48, 11)), collisions=False).act(
        "blue", "Done", {"blue": (10, 14)}
    )
    assert (battle.dice("collision"), battle.at("blue")[1] < 8.1) == (0, True)


@pytest.mark.parametrize(("die", "left"), [(3, 4), (2, 2)])
def test_infantry_get_out_of_a_vehicles_way_or_are_hit(die, left):
    battle = Battle(TANK, squad("red", 9.3, 12, 4)).act("blue", "Done", {"blue": (10, 12)}, dodge=die)
    hull = battle.field.combatant("blue").stance
    assert len(battle.left("red")) == left
    assert min(hull.gap_to(each.stance)[0] for each in battle["red"].combatants) >= -0.01


@pytest.mark.parametrize(
    ("heading", "dice", "damage"),
    [
        (180, [2, 4], "sensors"),
        (140, [2, 4], "sensors"),
        (90, [3], "drive"),
        (0, [2, 4], "immobilised"),
        (90, [1], "stunned"),
        (90, [5], "weapon"),
        (90, [6], "weapon"),
    ],
)
def test_the_damage_table_by_facing(heading, dice, damage):
    battle = Battle(GUN, vehicle("red", 10, 20, heading=heading)).fire(hit=[6], damage=dice)
    assert (battle.dice("damage"), battle.profile("red").damage, battle.down("red")) == (len(dice), (damage,), [])


def test_each_later_hit_adds_one_and_a_repeated_effect_moves_up():
    battle = Battle(GUN, vehicle("red", 10, 20, heading=90)).fire(hit=[6, 6, 6], damage=[2, 1, 1])
    assert battle.profile("red").damage == ("sensors", "drive", "immobilised")
    battle.fire(hit=[6], damage=2).fire(hit=[6], damage=5)
    assert (battle.left("red"), battle.terrain) == ([], ["wreck"])


def test_the_owner_picks_the_weapon_that_is_lost():
    battle = (
        Battle(GUN, vehicle("red", 10, 20, heading=90, weapons=["hmg", "pistol"])).fire(hit=[6], damage=5).pick("Heavy")
    )
    assert [arm.weapon.name for arm in battle.profile("red").arms] == ["Pistol"]


def test_what_each_kind_of_damage_does():
    def damaged(effect):
        return Battle(vehicle("blue", 10, 5, damage=effect), squad("red", 10, 30, 3))

    stunned = damaged("stunned").activate("blue").activate("blue")
    assert (stunned.needs("activation"), set(damaged("sensors").fire().needs("hit"))) == ([4, 3], {5})
    assert damaged("drive").activate("blue").move("blue", 10, 13).ask.warnings == ('blue has gone 8", and can go 7".',)
    assert damaged("immobilised").activate("blue").move("blue", 10, 7).ask.warnings == ("blue cannot move now.",)
    assert damaged("immobilised").fire().dice("hit") == 2


def test_a_vehicle_with_no_armour_saves_on_a_six():
    assert Battle(GUN, vehicle("red", 10, 20, save=None)).fire(hit=6, save=6).needs("save") == [6]


def loaded():
    apc = vehicle("red-apc", 10, 20, heading=90, squads=1)
    return Battle(GUN, apc, squad("red", 9, 23, 4, save=4), squad("red-b", 9, 17.5, 2)).act("red", "Board red-apc")


def test_a_squad_embarks_and_disembarks_with_a_whole_activation():
    battle = loaded()
    assert (battle.field.has("red1"), battle.ask.key, "Board red-apc" in battle.activate("red-b").labels) == (
        False,
        "pick",
        False,
    )
    battle.act("red-apc", "Done", {"red-apc": (5, 20, 0, 90)}).act("red", "Get out")
    assert (battle.field.apart(battle["red"], battle["red-apc"]) < 3, battle.ask.key) == (True, "pick")


@pytest.mark.parametrize(("second_hit", "left"), [(6, 3), (None, 0)])
def test_passengers_take_a_hit_each_on_a_seven_and_are_lost_on_an_eight(second_hit, left):
    dice = {"hit": [6, 6], "damage": [1, 6]} if second_hit else {"hit": [6, 6, 6], "damage": [1, 1, 6]}
    battle = loaded().act("blue", "shoot:red-apc", save=[1] * len(dice["hit"]) + [6, 6, 6, 1], **dice)
    assert (battle.left("red-apc"), len(battle.left("red"))) == ([], left)
    assert not any(each.suppressed for each in map(battle.profile, battle.left("red")))


@pytest.mark.parametrize(("weight", "highest"), [("heavy", 8), ("light", 12)])
def test_a_flyer_climbs_only_so_far_in_a_turn(weight, highest):
    battle = Battle(vehicle("blue", 10, 5, "flyer", weight=weight), RED).activate("blue")
    while any(each.startswith("Climb") for each in battle.labels):
        battle.pick("Climb")
    assert battle.profile("blue").altitude == highest


def test_a_flyer_has_half_its_speed_to_take_off_and_none_on_the_ground():
    battle = Battle(vehicle("blue", 10, 5, "flyer", altitude=0), RED).activate("blue")
    assert (battle.ask.hint, battle.pick("Climb").ask.hint) == (
        "",
        'Move it up to 10" with one action, or act where it stands.',
    )


@pytest.mark.parametrize(("height", "warnings"), [(3, ()), (5, ("blue would run into the block.",))])
def test_a_flyer_passes_over_what_is_lower(height, warnings):
    assert (
        tried(
            vehicle("blue", 10, 5, "flyer"), piece("block", box(0, 10, 48, 11), height=height), to=(10, 16)
        ).ask.warnings
        == warnings
    )


def test_an_immobilised_flyer_hits_the_ground_as_hard_cover():
    battle = Battle(GUN, vehicle("red", 10, 20, "flyer", heading=90)).fire(
        hit=[6], damage=4, collision=6, save=[1, 6, 6]
    )
    assert (battle.profile("red").altitude, battle.dice("save")) == (0, 1 + 2)


def test_hits_on_an_exposed_crew_count_against_its_activation():
    battle = Battle(squad("blue", 10, 5, 2), vehicle("red", 10, 20, skills="exposed crew")).fire(hit=6).activate("red")
    assert (battle.needs("activation")[-1], battle.profile("red").damage) == (5, ())


def test_a_vehicle_taken_off_by_hand_leaves_a_wreck():
    battle = Battle(TANK, RED)
    battle.game.edit(list(RULES.as_casualty(battle.game.state, field_of(TANK).figures[0])))
    assert battle.terrain == ["wreck"]


def test_a_vehicle_that_ignores_terrain_cannot_stop_in_it_nor_a_flyer_land_on_anybody():
    block = piece("block", box(5, 10, 15, 16), height=4)
    assert tried(vehicle("blue", 10, 5, "hover", skills="ignores terrain"), block, to=(10, 13)).ask.warnings == (
        "blue cannot stop on the block.",
    )
    flyer = vehicle("blue", 10, 5, "flyer")
    assert ["Land" in Battle(flyer, loner("red", 10, y)).activate("blue").labels for y in (5, 20)] == [False, True]


def test_the_suppressed_are_slower_to_get_out_of_the_way():
    battle = Battle(TANK, squad("red", 9.3, 12, 2, suppressed=True)).act("blue", "Done", {"blue": (10, 12)})
    assert battle.needs("dodge") == [5]


@pytest.mark.parametrize(("hits", "damage"), [([6], [4]), ([6, 6], [4, 6])])
def test_a_vehicle_that_is_stopped_on_its_way_stays_where_it_was_hit(hits, damage):
    screens = (
        piece("block", box(0, 10, 17, 11), id="west", height=4),
        piece("block", box(21, 10, 40, 11), id="east", height=4),
    )
    things = vehicle("blue", 12.5, 5, heading=270), loner("red", 19, 30, weapons="heavy cannon"), *screens
    battle = Battle(*things, units={"red": {"on_guard": True}}).act(
        "blue", "Done", {"blue": (26, 5)}, hit=hits, damage=damage
    )
    x, _ = battle.at("blue") if battle["blue"] else battle.field.table.terrain[-1].pose[0]
    assert 16 < x < 24


def test_passengers_who_get_out_can_be_fired_on():
    battle = loaded().act("blue", "Aim and go").act("red", "Get out")
    assert battle.dice("hit") == 1


def test_a_pilot_activates_with_the_vehicle_and_gets_out_on_its_turn():
    battle = Battle(loner("blue-ace", 13, 5, skills="pilot"), TANK, RED).act("blue-ace", "Board").next_turn()
    assert "blue-ace" not in battle.labels
    assert battle.act("blue", "blue-ace gets out").left("blue-ace") == ["blue-ace"]
    assert (battle.field.has("blue-ace"), battle["blue-ace"].has_acted) == (True, True)


@pytest.mark.parametrize("ground", [swamp(0, 48), piece("area", box(0, 0, 48, 48), height=0.5)])
def test_a_hovering_vehicle_is_slowed_by_difficult_ground_and_area_terrain(ground):
    craft = vehicle("blue", 10, 5, "hover")
    assert tried(craft, to=(10, 17)).ask.warnings == ()
    assert tried(craft, ground, to=(10, 17)).ask.warnings == ('blue has gone 12", and can go 10".',)


def test_a_vehicle_that_stays_put_has_no_speed_in_a_collision():
    battle = Battle(TANK, RED).act("blue", "Done", {"blue": (10, 12)})
    assert battle["blue"].markers.last_speed == 7
    assert battle.next_turn().act("blue", "Done")["blue"].markers.last_speed == 0

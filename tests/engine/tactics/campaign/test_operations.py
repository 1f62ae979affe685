"""The operational system: the map, combat, orders, and the rest of its turn."""

import pytest

from engine.table.records import InputError
from engine.tactics.campaign import operations
from engine.tactics.campaign.combat import fight
from engine.tactics.campaign.maps import draw_a_map, neighbours
from engine.tactics.campaign.orders import carry_out_orders
from engine.tactics.campaign.records import Operation
from engine.tactics.campaign.story import EVENTS, story_event
from tests.support.tactics_campaign import THEIRS, YOURS, Commanding, front, war_of


def played(war, procedure, *script):
    commanding = Commanding(war, procedure)(*script)
    assert commanding.ask.key == "done", commanding.ask.prompt
    return commanding


def fought(regions, *script, **terms):
    return played(war_of(*regions, terms=terms), lambda war: fight(war, war.regions["B"]), *script)


@pytest.mark.parametrize(("size", "cohesion"), [(15, 5), (5, 5), (48, 12), (9, 3)])
def test_a_map_is_in_one_piece_with_each_sides_share_and_specials(seed, size, cohesion):
    war = war_of(terms={"regions": size})
    war.operations["op"].cohesion = {"player": cohesion, "enemy": cohesion}
    draw_a_map(war, war.operations["op"], seed)
    regions, reached = list(war.regions.values()), [next(iter(war.regions.values()))]
    for region in reached:
        reached += [each for each in neighbours(war, region) if each not in reached]
    assert len(reached) == len({each.name for each in regions}) == max(size, 2 * cohesion + 3)
    for side in ("player", "enemy"):
        own = [each.special for each in regions if each.holder == side]
        assert (len(own), sorted(set(own) - {"none"})) == (cohesion, ["Critical", "Defensible", "Urban"])


SPENDING = {"points": {"player": 1, "enemy": 1}}


@pytest.mark.parametrize(
    ("regions", "script", "armies"),
    [
        (front(3, 3), [4, 3], (3, 2)),
        (front(3, 3), [2, 5], (2, 3)),
        (front(3, 3), [5, 5], (2, 2)),
        (front(3, 3), [4, 4], (3, 3)),
        (front(4, 2), [1, 5, 4], (4, 1)),
        ((YOURS, {"armies": (3, 3)}, {}), [1, 5, 4], (3, 2)),
        (front(3, 3, **SPENDING), ["Spend 1", 6, 6, 6, 6, 1, 1], (2, 2)),
        (front(3, 3, **SPENDING), ["Spend 1", 6, 6, 6, 5, 1, 1], (4, 2)),
        (front(1, 5, **SPENDING), ["Spend 1", 6, 6, 1, 1, 1], (2, 4)),
        (front(3, 3, special="Urban"), [2, 2, 6, 1], (2, 1)),
        (front(2, 1, special="Inhospitable", points={"player": 1}), ["Spend", 6, 6, 1], ()),
    ],
)
def test_combat(regions, script, armies):
    assert fought(regions, *script).armies() == armies


def test_a_defense_is_a_die_and_wears_down():
    commanding = fought(front(3, 3, holder="enemy", special="Defensible", defense=2), 6, 1, 1)
    assert (commanding.armies(), commanding["B"].defense) == ((3, 2), 1)


@pytest.mark.parametrize(("dice", "armies"), [([1, 5, 4], (4, 2)), ([1, 4, 4], (3, 3)), ([1, 1, 4], (2, 3))])
def test_an_assault_costs_1_unless_it_wins(dice, armies):
    assert fought(front(4, 3), "Assault", *dice, assaults=True).armies() == armies


@pytest.mark.parametrize(
    ("zone", "dice", "holder", "owed"),
    [
        ({}, [6, 1], "player", {}),
        ({"holder": "enemy"}, [6, 1], "player", {"enemy": -1}),
        ({"holder": "enemy"}, [1, 6], "enemy", {}),
        ({"holder": "enemy"}, [6, 6], None, {"enemy": -1}),
        ({"holder": "player", "special": "Urban"}, [1, 6], "enemy", {"player": -2}),
        ({"holder": "player", "special": "Critical"}, [1, 6], "enemy", {"player": -2}),
        ({"special": "Critical"}, [6, 1], "player", {"player": 1}),
    ],
)
def test_the_end_of_a_zone(zone, dice, holder, owed):
    commanding = fought(front(1, 1, **zone), *dice)
    assert (commanding["B"].holder, commanding["Operation 1"].owed, commanding.armies()) == (holder, owed, ())


@pytest.mark.parametrize(
    ("script", "armies", "other"),
    [
        ([1], (3, 4), "Defensible"),
        ([2], (3, 4), "none"),
        ([3, 5, 2, 4, 1, 1, 1], (3, 4), "none"),
        ([4, 6, 1], (4, 3), "none"),
        ([5], (3, 3), "none"),
        ([6], (4, 4), "none"),
    ],
)
def test_each_order(script, armies, other):
    war = war_of(*front(3, 4), orders={"enemy": 0})
    commanding = played(war, carry_out_orders, *script)
    assert (commanding.armies(), commanding["A"].special, commanding["C"].is_a_zone) == (armies, other, script[0] == 3)


def test_where_both_sides_attack_the_first_fight_has_a_die_more_each():
    assert played(war_of(*front(3, 3)), carry_out_orders, 2, 2, 1, 6, 1, 1, 1, 1).armies() == (3, 2)


@pytest.mark.parametrize(
    ("wins", "saved", "points"),
    [
        ({"player": 3, "enemy": 1}, 0, 2),
        ({"player": 4}, 0, 2),
        ({"player": 2}, 2, 3),
        ({"player": 1, "enemy": 1}, 0, 0),
    ],
)
def test_battle_points_cancel_and_are_capped(wins, saved, points):
    war = war_of(*front(3, 3, wins=wins, points={"player": saved}))
    assert played(war, operations.apply_battle_points)["B"].points["player"] == points


@pytest.mark.parametrize(("dice", "enemy", "kept"), [([6, 6], 1, 2), ([6, 2], 2, 0), ([3, 5], 3, 2)])
def test_a_commando_raid(dice, enemy, kept):
    commanding = played(war_of(*front(3, 3, points={"player": 2})), operations.raid, "B, with 2", *dice)
    assert (commanding.armies()[1], commanding["B"].points["player"]) == (enemy, kept)


@pytest.mark.parametrize(("between", "armies"), [(THEIRS, [(1, 4), (1, 2)]), ({}, [(1, 5), (1, 1)])])
def test_the_enemy_redeploys_through_its_own_territory(between, armies):
    commanding = played(war_of({"armies": (1, 5)}, between, {"armies": (1, 1)}), operations.redeploy)
    assert [commanding.armies("A"), commanding.armies("C")] == armies


def test_a_victor_attacks_with_the_better_army():
    war = war_of(YOURS, THEIRS, {})
    war.operations["op"].victors = ("enemy",)
    assert played(war, operations.open_new_zones, 2, 1, 5).armies("A") == (2, 5)


@pytest.mark.parametrize(("die", "army", "special"), [(3, 4, "Resource"), (2, 3, "Resource"), (1, 3, "none")])
def test_resources(die, army, special):
    commanding = played(war_of(YOURS | {"special": "Resource"}, {"armies": (3, 3)}), operations.open_new_zones, die)
    assert (commanding.armies()[0], commanding["A"].special) == (army, special)


@pytest.mark.parametrize(
    ("owed", "ending"),
    [
        ({"enemy": -5}, "you have won the war"),
        ({"enemy": -6, "player": -5}, "both sides are exhausted"),
        ({"player": -4}, None),
    ],
)
def test_the_war_ends_with_a_sides_cohesion(owed, ending):
    war = war_of(*front(3, 3), step="cohesion")
    war.operations["op"].owed = owed
    assert Commanding(war).campaign.ended == ending


def test_winning_one_operation_helps_in_another():
    war = war_of(*front(3, 3))
    war.operations["far"] = Operation(id="far", name="Far", owed={"enemy": -5})
    commanding = played(war, operations.adjust_cohesion)
    assert (commanding.armies(), commanding["Operation 1"].cohesion) == ((4, 4), {"player": 6, "enemy": 5})


def armies(commanding):
    return [commanding.armies(each) for each in "BC"]


SAME = [(2, 4), ()]
STORIES = {
    4: ([], armies, [(3, 4), ()]),
    8: ([], lambda each: each.campaign.strike, "player"),
    11: ([], armies, SAME),
    15: ([], armies, SAME),
    20: ([], armies, [(3, 3), ()]),
    25: ([], armies, [(2, 3), ()]),
    31: ([], armies, SAME),
    36: ([], armies, [(2, 4), (4, 2)]),
    42: ([1, 1, 1], armies, [(2, 5), ()]),
    46: (["Take it"], armies, SAME),
    52: ([3], armies, [(2, 3), ()]),
    57: ([], lambda each: each.campaign.orders, {"enemy": 0}),
    62: (["Roll again", 4], armies, [(3, 4), ()]),
    66: ([], armies, SAME),
    72: ([], lambda each: each.campaign.orders, {"player": 2}),
    77: ([], lambda each: each["Operation 1"].focus, "B"),
    83: ([], armies, [(3, 4), ()]),
    88: ([], lambda each: each.campaign.post, "B"),
    92: ([], lambda each: (each.armies(), each["Infantry"].rest), ((3, 4), 0)),
    96: ([6, 1, 1], armies, [(2, 4), (4, 3)]),
    100: (["Take it", 1, 1], lambda each: len(each.campaign.operations), 2),
}


@pytest.mark.parametrize("die", EVENTS, ids=lambda die: EVENTS[die].name)
def test_each_story_event_after_a_win(die):
    war = war_of(*front(2, 4), last_result="player", post=None if die == 88 else "B")
    war.living[0].rest = 2
    script, look, expected = STORIES[die]
    commanding = Commanding(war, story_event)(die, *script)
    assert (look(commanding), commanding.campaign.may_act, len(EVENTS)) == (expected, True, 21)


@pytest.mark.parametrize(
    ("dice", "words"), [([3], "action succeeds"), ([2, 1], "dramatically wrong"), ([1, 4], "never attempted")]
)
def test_a_player_action(dice, words):
    commanding = Commanding(war_of(*front(3, 3), may_act=True))("Attempt", *dice)
    assert (words in commanding.story, "Attempt a player action" in commanding.buttons) == (True, False)


class TestEditingTheMap:
    def test_a_region_is_added_linked_and_made_a_zone(self):
        commanding = Commanding(war_of(*front(3, 3)))
        commanding.submit(
            "new-region", "Operation 1", name="Moon", row=9, links=["a"], yours=2, theirs=1, is_your_post=True
        )
        books = commanding.campaign
        assert ([each.name for each in neighbours(books, commanding["A"])], books.own_zone.score) == (
            ["B", "Moon"],
            "2 to 1",
        )
        assert commanding.delete("region", "Moon").campaign.own_zone is None

    @pytest.mark.parametrize(
        ("values", "cause"),
        [({"name": "b"}, "taken"), ({"column": 2}, "another region"), ({"yours": 2}, "an army on each side")],
    )
    def test_nonsense_is_refused(self, values, cause):
        with pytest.raises(InputError, match=cause):
            Commanding(war_of(*front(3, 3))).submit("region", "A", **values)

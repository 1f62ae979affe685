"""Phases, close assault, Morale and the end of a round."""

import pytest

from engine.play.facts import Remove, Set
from tests.support.squad_battle import loner, north, squad
from tests.support.tables import box, piece
from tests.support.tactics_battle import Battle, vehicle


def two_a_side(**options):
    blues = [loner(f"blue{reactions}", 6 * reactions, 5, reactions=reactions, weapons=[]) for reactions in (1, 2, 3, 4)]
    return Battle(*blues, loner("red", 10, 40, weapons=[]), loner("red-b", 20, 40, weapons=[]), spares=False, **options)


def pickable(battle):
    return [each.key.removeprefix("unit:") for each in battle.ask.options if each.key.startswith("unit:")]


def test_one_unit_is_free_and_the_rest_need_a_die_within_their_reactions():
    battle = two_a_side().pick("unit:blue4").pick("done").roll(initiative=[2, 3, 5])
    assert pickable(battle) == ["blue2", "blue3"]
    assert pickable(battle.pick("unit:blue3").pick("done")) == ["blue2"]
    assert pickable(battle.pick("unit:blue2").pick("done")) == ["red", "red-b"]


def test_the_last_side_with_units_takes_them_in_any_order():
    battle = (
        two_a_side(progress={"side": "enemy"})
        .pick("unit:red")
        .pick("done")
        .roll(initiative=1)
        .pick("red-b")
        .pick("done")
    )
    assert len(pickable(battle.pick("unit:blue1").pick("done"))) == 3


def test_a_delayed_unit_acts_first_in_the_next_phase_and_only_one_can_delay():
    battle = two_a_side().pick("Go straight").roll(initiative=[1, 1, 6]).pick("Delay blue2")
    assert not any(each.startswith("Delay") for each in battle.labels)
    battle.pick("unit:blue1").pick("done").pick("unit:red").pick("done").roll(initiative=6)
    assert battle.ask.prompt.startswith("blue2:")


def test_a_heroic_activation_is_extra_and_once_a_round():
    battle = two_a_side(heroic_activation=True).pick("Heroic Activation: blue1").pick("done")
    assert (pickable(battle)[0], any("Heroic" in each for each in battle.labels)) == ("blue1", False)


def charged(attackers=2, defenders=2, *terrain, blue=None, **fields):
    return Battle(
        squad("blue", 10, 5, attackers, weapons=["Blade"], **blue or {}),
        squad("red", 10, north(3), defenders),
        *terrain,
        **fields,
    )


def test_the_five_steps_of_an_assault():
    battle = charged(units={"blue": {"suppression": 1}, "red": {"suppression": 3}}, blue={"training": 0}).act(
        "blue", "Assault"
    )
    assert battle.needs("assault")[2:] == [6, 6, 3, 3, 5, 5]
    assert sorted(battle.needs("assault")[:2]) == [3, 6]
    assert (battle["blue"].suppression, battle["red"].suppression) == (0, 2)
    assert battle.field.apart(battle["blue"], battle["red"]) > 1


def test_the_last_exchange_is_simultaneous():
    battle = charged(1, 1).act("blue", "Assault", assault=[1, 1, 6, 6], damage=6)
    assert (battle["blue"], battle["red"]) == (None, None)


def test_attackers_double_up_but_never_triple():
    assert charged(3, 1).act("blue", "Assault").needs("assault")[:3] == [3, 3, 5]


def test_defenders_close_in_before_they_strike_back():
    stood, closed = (
        charged(1, 2).act("blue", "Assault", counter=each).needs("assault") for each in ("Stand", "Close in")
    )
    assert (stood[:3], closed[:3]) == ([3, 5, 3], [3, 5, 5])


def test_a_barricade_makes_melee_harder():
    assert charged(1, 1, piece("linear", box(0, 8.15, 48, 8.4))).act("blue", "Assault").needs("assault")[0] == 4


def test_units_that_find_themselves_in_contact_must_fight():
    assert Battle(loner("blue", 10, 5), loner("red", 10, north(0))).activate("blue").needs("assault")[0] == 5


def test_a_stunned_figure_has_half_its_speed_and_no_shot_for_one_activation():
    battle = Battle(loner("blue", 10, 5, stun=1), loner("red", 10, 15)).activate("blue")
    assert ('go 2"' in battle.ask.hint, battle.labels[0]) == (True, "Done")
    assert battle.pick("done").roll().activate("blue").labels[0] == "Fire at red"


def bloodied(*things, units=("blue",), **options):
    return Battle(*things, units={each: {"has_losses": True} for each in units}, **options)


@pytest.mark.parametrize(("size", "dice", "left"), [(3, [5, 5], 0), (3, [4, 6], 3), (5, [6, 6], 5)])
def test_a_unit_breaks_if_both_dice_beat_its_morale(size, dice, left):
    battle = bloodied(squad("blue", 10, 5, size)).end_the_round(morale=dice)
    shaken = {each for entry in battle.game.log for fact in entry.facts for each in getattr(fact, "shaken", ())}
    assert (len(battle.left("blue")), len(shaken)) == (left, size - left)


def test_lost_kill_points_alone_force_no_test():
    battle = Battle(loner("blue", 10, 5), squad("red", 10, 15, 2, kill_points=2)).fire(hit=6, damage=6)
    assert battle.end_the_round(morale=6).needs("morale") == []


def test_the_morale_cap_spares_those_further_back():
    battle = bloodied(squad("red", 10, 30, 2), squad("red-b", 10, 20, 2), units=("red", "red-b"), morale_cap=True)
    assert (battle.end_the_round(morale=6).left("red"), battle["red-b"]) == (["red1", "red2"], None)


@pytest.mark.parametrize(("second", "left"), [(5, ["blue1", "blue2", "blue-chief"]), (6, [])])
def test_a_leader_shares_the_fate_of_a_second_test(second, left):
    battle = bloodied(squad("blue", 10, 5, 2), loner("blue-chief", 10, 10, abilities=["leader"])).end_the_round(
        morale=6
    )
    assert battle.pick("Take command").roll(morale=second).left("blue") == left


def test_direct_command_activates_the_squad_at_once():
    battle = Battle(squad("blue", 10, 5, 2), loner("blue-chief", 10, 10, abilities=["leader"]))
    battle.act("blue-chief", "Take Direct Command", {"blue-chief": (10, 7)})
    assert (battle.ask.prompt.startswith("blue:"), len(battle["blue"])) == (True, 3)


def test_a_retreat_goes_to_the_feature_and_forgoes_the_test():
    battle = (
        bloodied(squad("blue", 10, 14, 2), piece("area", box(8, 4, 13, 8)), retreat=True)
        .end_the_round()
        .pick("Retreat")
        .roll(morale=6)
    )
    assert (battle.needs("morale"), all(4 < battle.at(each)[1] < 8 for each in battle.left("blue"))) == ([], True)


def test_fog_clears_stays_or_drifts(monkeypatch):
    def after(die):
        monkeypatch.setattr(
            "engine.play.game.seeded", lambda roll, *_: (die if roll.key == "cloud" else 1,) * roll.count
        )
        battle = Battle(piece("field", box(8, 8, 12, 12), marker="cloud", fog=True)).end_the_round()
        return [each.outline[0] for each in battle.game.state.table.terrain]

    assert [after(die) for die in (1, 3, 6)] == [[], [(8, 8)], [(8, 11)]]


def test_a_new_round_clears_what_lasts_a_round_and_not_overwatch():
    battle = Battle(loner("blue", 10, 5), loner("red", 10, 15)).fire().act("red", "Overwatch").end_the_round()
    assert (battle["blue"].has_acted, battle["red"].markers.attacked_by, battle["red"].markers.overwatch) == (
        False,
        (),
        True,
    )


def test_an_extended_test_takes_two_successes_or_a_6():
    def outcomes(*dice):
        battle = Battle(loner("blue", 10, 5))
        for die in dice:
            battle.submit("test", figure="blue", number=5, is_extended=True).roll(test=die)
        return "succeeds" in battle.story

    assert (outcomes(5, 1), outcomes(5, 1, 5), outcomes(6)) == (False, True, True)


def test_an_activation_that_an_edit_cuts_short_is_not_played_twice():
    battle = Battle(loner("blue", 10, 5), squad("red", 10, 15, 2)).activate("blue").move("blue", 10, 7).pick("Fire")
    battle.game.edit([Set(figure="red1", values={"stun": 1})], interrupts=True)
    assert (battle["blue"].has_acted, battle.profile("blue").moved, battle.progress.active) == (True, False, ())


def test_a_leader_whose_squad_has_fallen_is_free_of_it_and_its_morale_test():
    battle = Battle(
        squad("blue", 10, 7, first={"weapons": ["Light machine gun"]}),
        loner("blue-chief", 10.5, 5.5, abilities=["leader"]),
        loner("red", 10, 15),
    )
    battle.game.edit([battle["blue-chief"].lead.set(unit="blue")])
    battle.fire("red", hit=6, damage=6).end_the_round(morale=6)
    assert (battle["blue"], battle.left("blue-chief"), battle.needs("morale")) == (None, ["blue-chief"], [])


def test_a_morale_test_is_still_due_after_an_edit_interrupts_it():
    battle = bloodied(squad("blue", 10, 5, 3), progress={"stage": "closing"})
    battle.game.edit([Remove(figure="blue3")])
    assert battle.ask.prompt.startswith("blue's Morale is 3")


def test_passengers_test_morale_too():
    riders = {"away": "aboard", "transport": "blue-apc", "waiting": squad("blue", 1, 1, 2), "has_losses": True}
    assert Battle(vehicle("blue-apc", 10, 10, "APC"), units={"blue": riders}).end_the_round(morale=6)["blue"] is None

"""Calling for Support, and what each option does."""

import pytest
import shapely

from engine.tactics.muster.fielded_units import lost
from engine.tactics.progress import Progress
from engine.tactics.support.calling import OPTIONS
from tests.support.squad_battle import loner, squad
from tests.support.tables import box, opening, piece
from tests.support.tactics_battle import Battle, vehicle

WOOD = piece("area", box(18, 18, 24, 24), id="wood")


def with_support(name, *things, needs=7, theirs=None, **fields):
    assets = [
        {"side": "player", "name": name, "needs": needs},
        *([{"side": "enemy", "name": theirs, "needs": 6}] if theirs else []),
    ]
    return Battle(loner("blue", 10, 5), *things, progress={"support": assets} | fields.pop("progress", {}), **fields)


def ask_for(battle, *aim, die=6):
    """Call for Support. `aim` holds the choices and points, in the order in which they are asked for."""
    battle.activate("blue").pick("Call")
    for each in aim:
        battle.pick(each) if isinstance(each, str) else battle.tap(*each)
    return battle.roll(support=die)


def end_the_phase(battle, **faces):
    battle.game.edit([Progress.set(active=[], has_a_free_pick=False, dice=[6, 6, 6])], interrupts=True)
    return battle.roll(**faces)


def called(battle, *aim, **faces):
    return end_the_phase(ask_for(battle, *aim).pick("Done"), **faces)


def test_there_are_the_books_options():
    assert len({name.partition(",")[0] for name in OPTIONS}) == 14


def test_a_call_costs_the_callers_shot_comes_at_the_end_of_the_phase_and_is_harder_next_time():
    battle = ask_for(with_support("Illumination", loner("red", 10, 15)))
    assert (battle.labels[0], any(each.startswith("Call") for each in battle.labels), "is lit" in battle.story) == (
        "Done",
        False,
        False,
    )
    assert ("is lit" in end_the_phase(battle.pick("Done")).story, battle.progress.support[0].needs) == (True, 9)


def test_a_refusal_holds_for_the_round():
    battle = end_the_phase(ask_for(with_support("Illumination"), die=3).pick("Done"))
    assert ("Call Illumination" in battle.offered("blue"), battle.progress.support[0].needs) == (False, 7)
    assert "Call Illumination" in battle.end_the_round().offered("blue")


@pytest.mark.parametrize(("fields", "needs"), [({}, "7+"), ({"savvy": 2}, "5+"), ({"abilities": ["comms"]}, "6+")])
def test_savvy_and_a_comms_specialist_help(fields, needs):
    battle = with_support("Scramble", loner("blue-b", 20, 5, **fields)).activate("blue-b")
    assert next(each.detail for each in battle.ask.options if each.label == "Call Scramble").startswith(needs)


def test_a_vehicle_that_calls_does_nothing_else():
    battle = with_support("Scramble", vehicle("blue-tank", 30, 5), loner("red", 30, 20))
    battle.activate("blue-tank").pick("Call").roll(support=6)
    assert (battle.labels[0], battle.ask.hint.startswith('It can go 0"')) == ("Done", True)


def test_a_point_out_of_sight_is_refused_and_cancelling_costs_nothing():
    battle = (
        with_support("Mine Laying", piece("block", box(5, 8, 15, 9), height=4))
        .activate("blue")
        .pick("Call")
        .tap(10, 20)
    )
    assert battle.ask.warnings == ("blue cannot see that point.",)
    assert "Call Mine Laying" in battle.pick("Cancel").labels


def test_area_denial_bars_the_way_for_the_round():
    def is_barred():
        return battle.walk("red", 10, 22).at("red")[1] > 23

    battle = called(with_support("Area Denial", loner("red", 10, 25)), (10, 20))
    assert is_barred()
    battle.end_the_round()
    assert not is_barred()


def test_countermeasures():
    assert called(with_support("Countermeasures", theirs="Evac")).progress.support[1].needs == 8


@pytest.mark.parametrize(
    ("thing", "left"),
    [
        (piece("field", box(0, 8, 30, 11), impassable=True, id="river"), ["river", "river"]),
        (piece("block", box(9, 8, 11, 11), id="wreck", wreck_of="tank"), []),
        (piece("field", box(8, 8, 12, 10), id="mines", marker="zone", hazard="mines"), []),
    ],
)
def test_engineers_open_the_way(thing, left):
    battle = called(with_support("Engineers", loner("blue-b", 30, 20), thing), (10, 8))
    assert battle.terrain == left
    assert battle.activate("blue").move("blue", 10, 9).ask.warnings == ()


def test_engineers_block_a_door_and_keep_behind_the_front():
    hut = piece("interior", box(8, 8, 14, 12), id="hut", openings=[opening("door", [9.5, 8], [11, 8])])
    assert (
        "behind your most forward"
        in with_support("Engineers", hut).activate("blue").pick("Call").tap(10, 7.8).ask.warnings[0]
    )
    assert called(with_support("Engineers", loner("blue-b", 30, 20), hut), (10, 7.8)).terrain == ["hut", "barricaded"]


def test_evac_is_no_loss():
    battle = called(with_support("Evac", squad("blue-b", 20, 5, 2)), "blue-b")
    assert (battle["blue-b"], lost(battle.game.state, "player", is_over=True)) == (None, {})


@pytest.mark.parametrize(
    ("strike", "hit_on", "damage_on"),
    [
        ("Light", [4] * 3, 4),
        ("Medium", [4] * 3, 3),
        ("Heavy", [4] * 4, 3),
        ("Focused", [3] * 2, 2),
        ("Scattered", [5] * 4, 4),
        ("Armor Kill", [4] * 2, 1),
    ],
)
def test_each_strike_scatters_and_has_its_blast(strike, hit_on, damage_on):
    battle = with_support(f"Fire Support, {strike}", squad("red", 10, 22, 6)).loaded(
        scatter=2, direction=12, blast=6, damage=6
    )
    story = called(battle, (10.2, 20)).story
    assert f"{len(hit_on)} figures in the blast" in story
    assert (f"hit on {hit_on[0]}+" in story, f"Damage, needing {damage_on}+" in story) == (True, True)
    assert (len(battle["red"]), battle["red"].markers.has_losses) == (6 - len(hit_on), True)


def test_illumination_ends_with_the_round():
    battle = with_support(
        "Illumination", loner("red", 10, 25), progress={"scenario": {"visibility": "limited"}}
    ).end_the_round()
    assert "Fire at red" not in battle.offered("blue")
    assert "Fire at red" in called(battle).offered("blue")
    assert "Fire at red" not in battle.end_the_round().offered("blue")


def hiding(name):
    return with_support(name, loner("red", 40, 40), WOOD, theirs="Scramble").submit(
        "conceal", unit="red", feature="wood"
    )


@pytest.mark.parametrize(
    ("aim", "answer"),
    [
        (["Their Support"], "Their Support: Scramble."),
        (["Their reinf"], "0 units to come"),
        (["Is anyone", (20, 20)], "Somebody is hidden in the wood"),
    ],
)
def test_intel_update(aim, answer):
    assert answer in called(hiding("Intel Update"), *aim).story


def test_scanner_sweep():
    assert called(hiding("Scanner Sweep"), (21, 21))["red"].markers.away is None


def test_interdiction_holds_an_arrival_up_for_one_round():
    battle = with_support("Interdiction", progress={"round": 3}).submit("add-unit", side="enemy", deployment="reserve")
    assert called(battle).end_the_round().pick("Send").roll(arrival=1)["Red infantry"].markers.away == "on its way"
    assert battle.end_the_round(arrival=6)["Red infantry"].markers.away is None


def test_mine_laying():
    battle = called(
        with_support("Mine Laying", loner("red", 10, 25)).loaded(scatter=2, direction=12, blast=6, damage=6), (10, 20)
    )
    assert shapely.Polygon(battle.field.table.terrain[0].outline).bounds == (8, 21, 12, 23)
    assert battle.walk("red", 10, 22, mines=1)["red"] is None


def test_obscuration_blocks_sight_and_the_dash_for_the_round():
    battle = called(with_support("Obscuration", loner("red", 10, 25)), '4"', (10, 20))
    assert "Fire at red" not in battle.offered("blue")
    assert battle.activate("red").move("red", 10, 20).ask.warnings
    assert "Fire at red" in battle.end_the_round().offered("blue")


def test_resupply():
    battle = with_support(
        "Resupply",
        squad("blue-b", 20, 5, 3, weapons=[], first={"weapons": ["Anti-tank missile"]}),
        vehicle("red", 20, 30),
    )
    assert "Fire at red" not in battle.fire("blue-b").fire("blue-b").offered("blue-b")
    assert "Fire at red" in called(battle, "blue-b").offered("blue-b")


def test_scramble():
    battle = with_support("Scramble", loner("red", 10, 25), theirs="Illumination")
    assert "Call Illumination" in battle.offered("red")
    assert "Call Illumination" not in called(battle).offered("red")


def test_targeting_guidance():
    battle = with_support(
        "Targeting Guidance", squad("blue-b", 20, 5, 3, first={"weapons": ["Anti-tank laser"]}), vehicle("red", 20, 30)
    )
    assert battle.fire("blue-b").needs("hit") == [3]
    assert called(battle, "red").fire("blue-b").needs("hit") == [3, 2]


def test_the_ai_calls_down_fire_where_it_is_safe():
    assets = [{"side": "enemy", "name": "Fire Support, Heavy", "needs": 6}]
    far, near = (
        Battle(
            squad("blue", 10, 5, 4), squad("red", 10, y, 2), opponent="solo", spares=False, progress={"support": assets}
        )
        for y in (30, 11)
    )
    assert ["calls for" in each.activate("red", support=6).story for each in (far, near)] == [True, False]


def test_rapid_analysis_turns_ones_into_sixes_on_a_call():
    def is_answered(**fields):
        battle = with_support("Illumination", loner("blue-b", 20, 5, **fields))
        return bool(battle.activate("blue-b").pick("Call").roll(support=1).progress.requests)

    assert (is_answered(), is_answered(abilities=["rapid analysis"])) == (False, True)


def test_a_story_point_rolls_both_dice_of_a_call_again_and_moves_the_total_by_two():
    battle = with_support("Illumination").activate("blue").submit("story", story_points=1, stops_at_dice=True)
    battle.pick("Call").roll(support=1).pick("★ Roll both again").roll(**{"re-roll": [2, 3]})
    assert battle.labels == ["3", "4", "5", "6", "7"]
    assert (len(battle.pick("7").progress.requests), battle.progress.story_points) == (1, 0)


def test_one_who_has_called_does_not_go_on_overwatch():
    assert "Overwatch" in with_support("Illumination").offered("blue")
    assert "Overwatch" not in ask_for(with_support("Illumination")).labels


@pytest.mark.parametrize(("die", "is_scrambled"), [(2, True), (3, False)])
def test_a_hardened_network_may_shrug_off_a_scramble(die, is_scrambled):
    battle = called(with_support("Scramble", loner("red", 10, 25, species="Soulless")), jamming=die)
    assert battle["red"].markers.is_scrambled == is_scrambled


def test_the_point_of_a_call_is_shown_until_the_support_comes():
    battle = ask_for(with_support("Mine Laying", loner("blue-b", 20, 5)), (10, 20)).pick("Done").roll()
    assert [each.label for each in battle.ask.marks if each.shape == "area"] == ["Mine Laying"]

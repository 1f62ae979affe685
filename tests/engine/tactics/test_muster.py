"""Forces, deployment, the six objectives, random enemies and the Battle Plan."""

import pytest

from engine.play.dice import dry_run, run_with_seeded_dice
from engine.play.facts import Remove
from engine.table.layouts import generated_table
from engine.tactics.ai.battle_plan import PLANS, event_for
from engine.tactics.armies.designs import points_of
from engine.tactics.armies.kinds import FORCES, SPECIES, TEMPLATES, unit_count
from engine.tactics.muster.enemy_table import Strengths, encounter, force_by_count
from engine.tactics.muster.fielded_units import count_of, kinds_of, units_fielded
from engine.tactics.scenarios.areas import deployment_area
from engine.tactics.scenarios.missions import set_the_mission
from engine.tactics.troops.lists import LIFEFORMS, VEHICLES
from engine.tactics.troops.weapons import WEAPONS
from tests.support.squad_battle import loner, squad
from tests.support.tables import box, footprint, piece
from tests.support.tactics_battle import RULES, Battle, deployed, mustered, vehicle


def test_the_lists_are_whole():
    assert (len(SPECIES.names), len(VEHICLES.names), len(LIFEFORMS.names) - 15) == (15, 5 + 12 + 2, 9)
    assert sum(each.points > 0 for each in WEAPONS) == 6 + 6 + 3 + 6 + 9 + 10


@pytest.mark.parametrize(
    ("species", "squad", "team"),
    [
        ("Human Horde Hakshan Krag", 55, 30),
        ("Feral Swift Keltrin", 65, 36),
        ("Hulker Converted Clone", 80, 45),
        ("Erekish", 66, 36),
        ("K'Erin", 72, 39),
        ("Serian", 60, 33),
        ("Ystrik", 45, 24),
    ],
)
def test_squads_and_teams_cost_what_the_master_table_says(species, squad, team):
    assert {
        (points_of("Infantry squad", each) - 27, points_of("Mortar team", each) - 20) for each in species.split()
    } == {(squad, team)}


def test_every_unit_can_be_added_and_inspected():
    for name in TEMPLATES.names:
        battle = Battle(loner("red", 10, 20), spares=False).submit("add-unit", unit=name)
        table = battle.game.state.table
        assert RULES.inspect(table, table.figures[-1].id, None).profile["KP"] == str(
            battle.profile(table.figures[-1].id).kill_points
        )


@pytest.mark.parametrize(("number", "force"), list(enumerate(FORCES.names))[::3])
def test_both_sides_deploy_by_turns_coherent_and_in_their_zones(number, force):
    battle = mustered(number, yours=force, theirs="Rifle platoon")
    sides = []
    while battle.ask.key == "deploy":
        sides.append(battle.ask.prompt.startswith("Deploy"))
        battle.pick("done")
    assert sides in ([True, False] * 2, [False, True] * 2)
    field = battle.field
    assert all(
        deployment_area(battle.game.state, each.side).buffer(0.01).covers(footprint(each))
        for each in battle.game.state.table.figures
    )
    assert all(len(field.clusters(each)) == 1 for each in field.units())


def test_a_reserve_comes_on_at_its_own_edge():
    battle = mustered(yours="Rifle platoon", theirs="arriving in play: limited", mission="Engagement")
    deployed(battle.pick("reserve:Blue leader"))
    assert not any(each.startswith("Keep") for each in battle.labels)
    battle.activate("Blue leader").pick("Come on").roll()
    assert battle.at("Blue leader")[1] < 1.5


def test_the_difficulty_options_at_muster():
    battle = mustered(
        options={"six_figure_squads": True, "misprints": True}, theirs="Rifle platoon", enemy_species="Ystrik"
    )
    deployed(battle)
    assert [len(battle[each]) for each in ("Red infantry", "Red cannon team", "Blue infantry")] == [6, 3, 5]
    assert battle["Red infantry"].combatants[-1].profile.toughness == 1


@pytest.mark.parametrize("percent", [-25, 25])
def test_a_force_matched_by_points_spends_nearly_all_of_them(percent):
    state = mustered(options={"enemy_points": percent}, theirs="rolled for, to match your points").game.state
    yours, theirs = (sum(each.points for each in units_fielded(state, side).values()) for side in ("player", "enemy"))
    assert -40 < theirs - yours * (1 + percent / 100) <= 0


def test_a_rolled_force_is_never_more_than_one_unit_larger(seed):
    sides = Strengths(["Infantry squad"] * 4, [], 4, has_objectives=True)
    force = run_with_seeded_dice(dry_run(lambda now: force_by_count(now, sides), generated_table(0, pieces=1)), seed)
    assert 2 <= sum(map(unit_count, force)) <= 5


@pytest.mark.parametrize(
    ("die", "yours", "theirs", "units"),
    [
        (10, ["Militia"] * 3, [], ["Infantry squad"] * 2),
        (10, ["Militia"] * 2, [], ["Infantry squad"]),
        (46, ["Medium tank"], [], ["Heavy tank"]),
        (51, ["Militia"], ["APC", "IFV"], ["Infantry squad"]),
        (61, ["Militia"], [], ["Infantry squad"] * 2),
        (70, ["Militia"], ["Militia"], ["Medium tank"]),
        (81, ["APC", "IFV"], [], ["Light tank"]),
        (90, ["APC"], [], []),
    ],
)
def test_the_enemy_tables_conditions(die, yours, theirs, units):
    assert [kinds[0] for kinds in encounter(die, Strengths(yours, theirs, len(yours), has_objectives=True))] == units


def test_arrivals_stop_at_the_limit_however_many_are_killed():
    battle = deployed(
        mustered(yours="Patrol", theirs="arriving in play: limited", mission="Hold the Field", options={"minutes": 120})
    )
    for _ in range(10):
        battle.game.edit([Remove(figure=each.id) for each in battle.game.state.table.figures if each.side == "enemy"])
        battle.end_the_round()
    assert (2 <= count_of(battle.game.state, "enemy") <= 3, battle.progress.result) == (True, None)


def on(mission, *things, **fields):
    battle = Battle(*things, minutes=1, **fields)
    battle.game.edit(list(set_the_mission(battle.game.state, mission)))
    return battle


WOOD = piece("area", box(22, 22, 26, 26), id="wood")


@pytest.mark.parametrize(
    ("mission", "things", "result"),
    [
        ("Vital Ground", [loner("blue", 24, 23), WOOD], "player"),
        ("Vital Ground", [loner("blue", 24, 22.5), loner("red", 24, 25.5), WOOD], "draw"),
        ("Hold the Field", [loner("blue", 12, 23), loner("blue-b", 24, 23), loner("red", 36, 24)], "player"),
        ("Hold the Field", [loner("blue", 12, 23), loner("blue-b", 24, 22.5), loner("red", 24, 25.5)], "draw"),
        ("Recon in Force", [squad("red", 10, 11, 2), loner("blue", 10, 40)], "enemy"),
        ("Break Point", [loner("blue", 10, 5)], "draw"),
    ],
)
def test_who_has_won_when_the_clock_runs_out(mission, things, result):
    assert on(mission, *things).end_the_round().progress.result == result


def test_in_an_engagement_the_smaller_force_has_units_that_count_double():
    battle = on("Engagement", squad("blue", 10, 5, 2), squad("blue-b", 20, 5, 2), squad("red", 10, 15, 2), ladder=True)
    battle.fire(hit=6, damage=6).end_the_round()
    assert (battle.progress.verdict[0], battle.field.options.enemy_points) == ("Engagement: you 2, enemy 0.", 5)


def test_break_point_ends_the_battle_before_the_clock():
    battle = Battle(loner("blue", 10, 5), loner("red", 10, 15), progress={"mission": "Break Point"}).fire(
        hit=6, damage=6
    )
    assert battle.end_the_round().progress.result == "player"


def test_being_outnumbered_earns_a_victory_point():
    battle = on(
        "Vital Ground", loner("blue", 24, 23), WOOD, loner("red", 2, 46), loner("red-b", 6, 46), opponent="solo"
    )
    assert "You earn 4 victory points." in battle.end_the_round().progress.verdict


def test_the_item_is_searched_for_dropped_and_picked_up():
    woods = [piece("area", box(x, 22, x + 3, 26), id=f"wood{x}") for x in (8, 14, 20)]
    battle = on("Search and Retrieve", loner("blue", 9, 20), loner("blue-b", 15, 20), loner("red", 15, 30), *woods)
    battle.act("blue", "done", {"blue": (9, 23)}, search=2).act("blue-b", "done", {"blue-b": (15, 24)}, search=2)
    assert [(each.label, each.carrier) for each in battle.field.table.objectives] == [("The item", "blue-b")]
    battle.game.edit([Remove(figure="blue-b")])
    battle.act("red", "done", {"red": (15, 27)}).act("red", "done", {"red": (15, 24.6)})
    assert battle.end_the_round().progress.result == "enemy"


def planned(die, monkeypatch, *, blues=6):
    terrain = [
        piece("area", box(x, y, x + 6, y + 4), id=f"wood {x} {y}")
        for x, y in ((1, 22), (41, 22), (20, 30), (20, 40), (20, 14))
    ]
    forces = [
        *(squad(f"blue-{number}", 4 + 6 * number, 4, 2) for number in range(blues)),
        vehicle("blue-tank", 42, 8),
        squad("red", 21, 32, 4),
    ]
    goals = [{"id": "near", "at": [23, 24]}, {"id": "far", "at": [5, 10]}][: 0 if 89 <= die <= 93 else 2]
    battle = Battle(
        *terrain, *forces, objectives=goals, battle_plan=True, spares=False, units={"red": {"suppression": 2}}
    )
    battle.game.edit([Remove(figure="red4")])
    monkeypatch.setattr("engine.play.game.seeded", lambda roll, *_: (die if roll.sides == 100 else 1,) * roll.count)
    return battle.end_the_round()


def newcomer(battle):
    (unit,) = (each for each in battle.field.units("enemy") if each.id != "red")
    return unit.id, unit.has_acted, round(unit.centre[1] / 4) * 4


PLANNED = {
    5: (lambda battle: (battle["red"].markers.orders, battle["red"].markers.overwatch), ("defend", True)),
    9: (
        lambda battle: (newcomer(battle)[0], battle.field.sees(battle["Red sniper"], battle["blue-0"])),
        ("Red sniper", True),
    ),
    15: (lambda battle: (len(battle["red"]), battle["red"].suppression, battle["red"].centre[1] > 40), (4, 0, True)),
    23: (lambda battle: (battle["red"].has_acted, battle["red"].markers.overwatch), (True, True)),
    30: (lambda battle: (battle["red"].has_acted, battle["red"].markers.overwatch), (True, False)),
    36: (newcomer, ("Red infantry", True, 24)),
    41: (lambda battle: [each.id for each in battle.field.table.objectives if each.extras.get("ignored")], ["near"]),
    47: (
        lambda battle: (newcomer(battle)[:2], round(battle["Red light tank"].centre[0])),
        (("Red light tank", False), 42),
    ),
    56: (lambda battle: battle["red"].markers.goal, (23, 42)),
    61: (lambda battle: newcomer(battle)[:2], ("Red storm", False)),
    68: (newcomer, ("Red infantry", False, 48)),
    76: (lambda battle: battle["red"].markers.goal, (23, 16)),
    81: (lambda battle: newcomer(battle)[:2], ("Red armored car", False)),
    88: (lambda battle: (len(battle["red"]), battle["red"].suppression), (4, 1)),
    93: (lambda battle: (len(battle["red"]), battle["red"].centre[1] > 40), (4, True)),
    100: (lambda battle: newcomer(battle)[:2], ("Red infantry", True)),
}


@pytest.mark.parametrize("die", PLANS, ids=lambda die: event_for(die).__name__)
def test_each_battle_plan_has_its_effect(die, monkeypatch):
    outcome, expected = PLANNED[die]
    assert outcome(planned(die, monkeypatch)) == expected


def test_no_unit_comes_past_the_overkill_cap(monkeypatch):
    assert "It does not apply." in planned(68, monkeypatch, blues=0).story


def test_the_enemy_table_knows_your_tank_before_it_is_deployed():
    state = mustered(yours="Reinforced platoon", theirs="Patrol").game.state
    assert "Medium tank" in kinds_of(state, "player")


@pytest.mark.parametrize(
    ("die", "arrivals"),
    [
        (15, {"Red infantry": 42, "Red infantry B": 42, "Red leader": 42}),
        (25, {"Red recon": 24}),
        (35, {"Red APC": 45, "Red infantry": 42}),
        (48, {"Red laser team": 42}),
    ],
)
def test_where_each_kind_of_arrival_appears(die, arrivals, monkeypatch):
    woods = [piece("area", box(x, y, x + 8, y + 6), id=f"wood {y}") for x, y in ((1, 21), (20, 39.5))]
    battle = Battle(
        *woods,
        *(squad(f"blue-{x}", x, 4, 2) for x in (20, 26, 32)),
        spares=False,
        progress={"reinforcements": "strong"},
    )
    monkeypatch.setattr(
        "engine.play.game.seeded", lambda roll, *_: (die if roll.sides == 100 else 1 + (roll.count == 2),) * roll.count
    )
    units = battle.end_the_round().field.units("enemy")
    assert {each.id: each.centre[1] for each in units} == pytest.approx(arrivals, abs=2.6)

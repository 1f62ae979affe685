"""The scenarios: how each is set up, what each objective takes, and who wins."""

from typing import get_args

import pytest

from engine.play.facts import Remove, Set
from engine.play.forms import HEADING_SEPARATOR
from engine.table.records import InputError
from engine.tactics.firing.casualties import casualty
from engine.tactics.progress import Progress
from engine.tactics.scenarios.evolving import UNKNOWN
from engine.tactics.scenarios.goals import GOAL_RULES
from engine.tactics.scenarios.grand_battle import mark_vital_ground
from engine.tactics.scenarios.scenario import Peril
from engine.tactics.scenarios.secondary import SECONDARY
from engine.tactics.scenarios.skirmish import SKIRMISH
from engine.tactics.turns.leaving import get_away
from engine.tactics.turns.morale import morale
from tests.support.squad_battle import loner, squad
from tests.support.tables import box, opening, piece
from tests.support.tactics_battle import RULES, Battle, deployed, mustered

WOOD = piece("area", box(20, 20, 28, 28), id="wood")
GROVE = piece("area", box(32, 22, 36, 26), id="grove")


def pursuing(kind, *things, **faces):
    """Start a battle with that goal. Blue and red are characters, and every random choice takes the first."""
    battle = Battle(loner("blue", 24, 17), loner("red", 24, 40), *things, WOOD, GROVE, minutes=99)
    return battle.loaded(**{"goal": 1} | faces).submit("goal", kind=kind.replace(": ", HEADING_SEPARATOR), place="wood")


def kill(battle, *figures):
    battle.game.edit([Remove(figure=each, is_a_casualty=True) for each in figures], interrupts=True)
    return battle


def enter(battle, **faces):
    return battle.walk("blue", 24, 20.5, **faces)


def finish(battle):
    battle.game.edit([Progress.set(clock=99)])
    return battle.end_the_round()


def intrude(battle, y=27):
    return battle.walk("red", 24, y)


def nothing(battle):
    return battle


def rounds(count):
    return lambda battle: [battle.end_the_round() for _ in range(count)]


def then(*steps):
    return lambda battle: [step(battle) for step in steps]


def shoot_two(battle):
    battle.submit("add-unit", unit="Tech", side="enemy")
    for victim in ("red", "Red tech"):
        battle.game.edit(list(casualty(battle.field, battle[victim].lead, battle["blue"].lead)), interrupts=True)


def to(x, y, choice="done", **faces):
    return lambda battle: battle.walk("blue", x, y, choice, **faces)


def leave(x, y):
    return then(to(x, y), lambda battle: battle.act("blue", "Leave the table"))


def work(die):
    return lambda battle: battle.act("blue", next(each for each in battle.offered("blue") if "Savvy" in each), test=die)


@pytest.mark.parametrize(("savvy", "needs", "barred"), [(2, 4, ""), (-1, 7, "blue would need 7+ on one die")])
def test_a_task_says_what_it_needs_and_is_barred_if_no_die_will_do(savvy, needs, barred):
    battle = pursuing(next(kind for kind, rules in GOAL_RULES.items() if rules.__name__ == "Locate"))
    battle.game.edit([battle["blue"].lead.set(savvy=savvy)])
    task = next(each for each in battle.activate("blue").ask.options if "Savvy" in each.label)
    assert (task.label, task.barred) == (f"Locate the objective: Savvy test, {needs}+", barred)
    battle.game.answer(RULES.stand_in(battle.game.state, battle.ask))
    assert (RULES.stand_in(battle.game.state, battle.ask) == task.key) == (not barred)


def kill_red(battle):
    return kill(battle, "red")


def demolish(battle):
    battle.game.edit(
        [Set.terrain([each for each in battle.field.table.terrain if each.id != "wood"], "")], interrupts=True
    )


GOALS = {
    # What comes close and does not do it, and then what does.
    "Skirmish: Kill Target": (lambda battle: kill(battle, "blue"), kill_red),
    "Skirmish: Score Kills": (kill_red, shoot_two),
    "Skirmish: Kill Confirmed": (kill_red, then(kill_red, to(24, 39.5))),
    "Skirmish: Stay Alive": (rounds(3), rounds(4)),
    "Skirmish: Capture": (then(enter, rounds(1), intrude, rounds(1)), then(enter, rounds(2))),
    "Skirmish: Scout": (enter, then(enter, to(33, 23))),
    "Skirmish: Sneak Through": (leave(24, 0.6), leave(30, 47.4)),
    "Secondary: Reach Location": (to(33, 23), enter),
    "Secondary: Kill Target": (nothing, kill_red),
    "Secondary: Reach Location and Interact": (then(enter, work(5)), then(enter, work(6))),
    "Secondary: Locate": (then(work(5), enter), then(work(6), enter)),
    "Secondary: Leave Battle": (to(0.6, 17), leave(0.6, 17)),
    "Secondary: Hold Fast": (then(leave(0.6, 17), finish), finish),
    "Secondary: Kill Unit": (nothing, kill_red),
    "Secondary: Kill Confirmed": (kill_red, then(kill_red, to(24, 39.5))),
    "Secondary: Capture": (then(enter, rounds(1), intrude, rounds(1)), then(enter, rounds(2))),
    "Secondary: Confront": (to(24, 32), to(24, 34)),
    "Secondary: Search": (to(24, 20.5, search=2), to(24, 20.5, search=1)),
    "Secondary: Secure": (then(intrude, finish), finish),
    "Secondary: Retrieve": (enter, then(enter, leave(24, 0.6))),
    "Evolving: Unknown": (nothing, lambda battle: enter(battle.loaded(objectives_nature=1))),
    "Evolving: Scout": (to(24, 19), enter),
    "Evolving: Sweep": (then(lambda battle: intrude(battle, 34), rounds(1)), rounds(1)),
    "Evolving: Capture": (rounds(1), then(to(24, 18), intrude, rounds(1))),
    "Evolving: Hold": (then(enter, intrude, rounds(1)), then(enter, rounds(1))),
    "Evolving: Interact": (then(to(24, 23.5), work(5)), then(to(24, 23.5), work(6))),
    "Other: Secure an area": (then(enter, lambda battle: intrude(battle, 30), rounds(1)), then(enter, rounds(1))),
    "Other: Secure an area, and report in": (then(enter, rounds(1)), then(enter, rounds(2))),
    "Other: Secure an area, with a character": (
        then(lambda battle: battle.submit("add-unit", unit="Tech").walk("Blue tech", 24, 21), rounds(1)),
        then(enter, rounds(1)),
    ),
    "Other: Demolish a feature": (enter, demolish),
}


def test_no_goal_is_left_out():
    assert ({each.replace(": ", HEADING_SEPARATOR) for each in GOALS}, len(SKIRMISH), len(SECONDARY)) == (
        set(GOAL_RULES),
        7,
        13,
    )


@pytest.mark.parametrize("kind", GOALS)
def test_what_a_goal_takes(kind):
    battles = pursuing(kind), pursuing(kind)
    for play, battle in zip(GOALS[kind], battles, strict=True):
        play(battle)
    assert [each.progress.goals[0].status == "done" for each in battles] == [False, True]
    assert battles[1].field.table.objectives == ()


def test_a_goal_fails_with_its_character_and_adds_to_a_battles_points():
    assert kill(pursuing("Secondary: Reach Location"), "blue").progress.goals[0].status == "failed"
    assert finish(enter(pursuing("Secondary: Reach Location"))).progress.victory_points == 1 + 1


def test_against_an_enemy_that_arrives_in_play_a_newcomer_may_be_the_target():
    battle = Battle(loner("blue", 24, 5), spares=False, progress={"reinforcements": "limited"}).loaded(
        target=2, enemy=81
    )
    battle.submit("goal", kind=f"Secondary{HEADING_SEPARATOR}Kill Unit")
    targets = [battle.submit("add-unit", side="enemy").end_the_round().progress.goals[0].target for _ in range(2)]
    assert targets == [None, "Red infantry B"]


@pytest.mark.parametrize(("die", "goals"), [(4, ["Capture"]), (5, ["Capture", "Sweep"])])
def test_an_evolving_objective_may_have_one_follow_on_far_from_your_troops(die, goals):
    far = piece("area", box(2, 40, 6, 44), id="far")
    battle = enter(pursuing("Evolving: Capture", far, follow_on=die, objectives_nature=2)).end_the_round()
    assert [each.extras["terrain"] for each in battle.field.table.objectives] == (["far"] if die == 5 else [])
    assert [each.label for each in battle.end_the_round().progress.goals] == goals


class TestEvolvingObjective:
    @pytest.mark.parametrize(("depth", "belts"), [(36, [1, 1, 2]), (48, [0, 1, 2, 3])])
    def test_its_objectives_are_in_their_belts_and_you_deploy_and_go_first(self, depth, belts):
        battle = Battle(
            spares=False, size=(36, depth), opponent="solo", progress={"round": 0, "stage": "setup"}
        ).submit("forces", scenario="Evolving Objective")
        assert [each.at[1] // 12 for each in battle.field.table.objectives] == belts
        assert (
            battle.ask.prompt.startswith("Deploy"),
            max(each.figure.at[1] for each in battle.field.combatants) < 6,
        ) == (True, True)
        assert deployed(battle).progress.first == "player"

    @pytest.mark.parametrize(("done", "result"), [(1, "enemy"), (2, "player")])
    def test_it_can_be_broken_off_and_two_points_win(self, done, result):
        goals = [
            {"id": f"goal-{n}", "kind": UNKNOWN, "side": "player", "round": 0, "status": "done" if n < done else "open"}
            for n in range(3)
        ]
        battle = Battle(
            loner("blue", 10, 5), progress={"mission": None, "scenario": {"kind": "Evolving Objective"}, "goals": goals}
        )
        assert battle.end_the_round().pick("Fight on").progress.result is None
        progress = battle.end_the_round().pick("Break off").progress
        assert (progress.result, progress.victory_points) == (result, done)


class TestSkirmish:
    def test_every_figure_is_a_unit_and_three_objectives_come_in_turn(self):
        battle = deployed(mustered(yours="Commandos", scenario="Skirmish"))
        battle.pick("Done") if battle.ask.key == "spare move" else None
        assert ({len(each) for each in battle.field.units()}, len(battle.field.units("player"))) == ({1}, 9)
        assert not any(each.is_a_vehicle or each.gunner for each in battle.field.units())
        dealt = [len(battle.progress.goals), *(len(battle.end_the_round().progress.goals) for _ in range(3))]
        assert dealt == [1, 2, 3, 3]
        assert [bool(battle.end_the_round().progress.result) for _ in range(3)] == [False, False, True]

    @pytest.mark.parametrize(
        ("force", "reason"), [("Recon troop", "no vehicles"), ("Infestation", "at most 15 figures")]
    )
    def test_a_force_that_is_too_much_for_it_is_refused(self, force, reason):
        with pytest.raises(InputError, match=reason):
            mustered(yours=force, scenario="Skirmish")

    def test_two_players_deploy_a_figure_at_a_time_and_the_smaller_side_has_spare_moves(self):
        battle = mustered(options={"opponent": "both sides"}, yours="Commandos", theirs="Patrol", scenario="Skirmish")
        assert [len(group) for group in battle.progress.groups] == [1] * 19
        assert battle.progress.groups[0] == ("Red infantry",)
        x, y = deployed(battle).at("Blue hero")
        battle.pick("unit:Blue hero").move("Blue hero", x, y + 2.5).pick("Done")
        assert (battle.at("Blue hero")[1] > y + 1, battle.progress.round) == (True, 1)


class TestGrandBattle:
    def fought(self, *things, first="enemy", **fields):
        hill = piece("block", box(20, 20, 28, 28), id="hill", crest=[[23, 24], [25, 24]], height=1)
        progress = {"mission": None, "scenario": {"kind": "Grand Battle"}, "round": 5, "first": first}
        battle = Battle(
            loner("blue", 24, 17), *things, hill, WOOD | {"outline": box(2, 20, 6, 24)}, progress=progress, **fields
        )
        battle.game.edit([mark_vital_ground(battle.field)])
        return battle

    @pytest.mark.parametrize(("first", "result"), [("enemy", "player"), ("player", "draw")])
    def test_vital_ground_stays_yours_and_the_first_player_needs_a_lead_of_two(self, first, result):
        progress = self.fought(first=first).walk("blue", 24, 20.5).walk("blue", 24, 17).end_the_round().progress
        assert (progress.verdict[0], progress.result) == ("Victory points: you 3, enemy 2.", result)

    def test_units_the_commander_and_your_half_score(self):
        enemies = (
            squad("red", 10, 40, 2),
            loner("red-boss", 20, 40),
            loner("red-aide", 30, 40),
            loner("red-raider", 40, 10),
        )
        battle = kill(
            self.fought(*enemies, units={"red-boss": {"is_the_commander": True}}),
            "red1",
            "red2",
            "red-boss",
            "red-aide",
        )
        assert battle.end_the_round().progress.verdict[0] == "Victory points: you 3, enemy 2."

    def test_it_deploys_three_units_at_a_time_and_names_the_commanders(self):
        battle = mustered(yours="Rifle platoon", theirs="Rifle platoon", scenario="Grand Battle", secondary=True)
        assert [len(group) for group in battle.progress.groups] == [3, 3, 2, 2]
        deployed(battle)
        assert (
            [each.id for each in battle.field.units() if each.markers.is_the_commander].count("Red leader"),
            len(battle.progress.goals),
        ) == (1, 2)


class TestEditor:
    def played(self, **fields):
        battle = Battle(WOOD, spares=False, opponent="solo", progress={"round": 0, "stage": "setup"}).submit(
            "scenarios", name="Night raid", **fields
        )
        return battle.submit("forces", scenario="Night raid", theirs="Patrol")

    def test_all_of_it_reaches_the_table(self):
        battle = deployed(
            self.played(
                kind="Objectives of my own",
                briefing="Get in, get out.",
                goals=[f"Other{HEADING_SEPARATOR}Demolish a feature"],
                rounds=4,
                charges=3,
                support=["Evac", "Illumination"],
                enemy_support=["Scramble"],
                visibility="limited",
                perils=["hidden minefield", "smoke cloud", "confused enemy"],
            )
        )
        progress = battle.progress
        assert [(each.name, each.needs) for each in progress.support] == [
            ("Evac", 5),
            ("Illumination", 7),
            ("Scramble", 5),
        ]
        assert (battle.field.is_dim, len(progress.hidden_mines), battle.terrain) == (True, 1, ["wood", "smoke"])
        assert sum(each.profile.has_a_charge for each in battle.field.combatants) == 3
        assert RULES.standing(battle.game.state).notes == (
            "4 rounds",
            "Poor visibility",
            "0 objectives done, of 1 needed",
        )
        assert all(words in battle.story for words in ("Get in, get out.", "is confused", "Blow up the wood"))

    @pytest.mark.parametrize("peril", get_args(Peril))
    def test_every_peril_is_placed(self, peril):
        hut = piece("interior", box(8, 28, 12, 32), id="hut", openings=[opening("door", [9, 28], [11, 28])])
        battles = [
            Battle(
                loner("blue", 5, 2),
                loner("red", 5, 46),
                hut,
                spares=False,
                progress={"round": 0, "stage": "setup", "scenario": {"perils": each}},
            )
            for each in ([peril], [])
        ]
        tables = [
            (
                each.pick("Start").field.table.terrain,
                RULES.secrets(each.game.state),
                each["red"].markers.confused,
                each["red"].markers.away,
            )
            for each in battles
        ]
        assert tables[0] != tables[1]

    def test_a_third_of_each_side_can_come_late(self):
        battle = deployed(self.played(reserves="a third, after 10 minutes"))
        assert [(each.id, each.markers.due) for each in battle.field.forces() if each.markers.away] == [
            ("Blue infantry B", 10)
        ]


def test_a_specialist_is_attached_at_deployment_and_lends_the_squad_no_bonus():
    battle = mustered(yours="Commandos", theirs="Patrol")
    attach = f"Attach {battle['Blue fire section'].label} to {battle['Blue recon'].label}"
    while attach not in battle.labels:
        battle.pick("done")
    recon = battle.pick(attach)["Blue recon"]
    assert (len(recon), len(battle.field.clusters(recon)), morale(battle.field, recon)) == (7, 1, 8)
    assert not any(each.startswith("Attach") for each in battle.labels)


class TestBattleAdvantages:
    def test_finesse_picks_between_two_rolls_of_the_clock(self):
        battle = Battle(loner("blue", 10, 5), progress={"advantages": {"Battle Finesse": 1}}).loaded(clock=[6, 2])
        progress = battle.end_the_round().pick("Roll twice").pick("2 minutes").progress
        assert (progress.clock, progress.advantages) == (2, {"Battle Finesse": 0})

    @pytest.mark.parametrize(("choice", "die"), [("Fire at", "hit"), ("Assault", "assault")])
    def test_luck_rolls_an_enemys_attack_twice(self, choice, die):
        battle = Battle(
            loner("blue", 10, 5, weapons=[]), loner("red", 10, 9), progress={"advantages": {"Battle Luck": 1}}
        )
        battle.game.edit(next(iter(RULES.offers(battle.game.state))).facts)
        battle.act("red", choice).pick("red").roll(**{die: [6, 1]}, damage=6)
        assert battle.labels == ["1 hit, 1 Kill Point", "0 hits, 0 Kill Points"]
        assert (battle.pick("0 hits").roll().left("blue"), list(RULES.offers(battle.game.state))) == (["blue"], [])

    def test_initiative(self):
        battle = Battle(
            loner("blue", 10, 5), progress={"round": 0, "stage": "setup", "advantages": {"Battle Initiative": 1}}
        ).loaded(first=1)
        assert battle.pick("Start").pick("Go second").progress.first == "enemy"

    def test_support_is_brought_in_on_8(self):
        battle = Battle(loner("blue", 10, 5), progress={"advantages": {"Battle Support": 1}}).submit(
            "battle-support", option="Scramble"
        )
        assert ([(each.name, each.needs) for each in battle.progress.support], battle.progress.advantages) == (
            [("Scramble", 8)],
            {"Battle Support": 0},
        )


def test_evacuation_is_not_leaving_by_an_edge():
    battle = pursuing("Secondary: Leave Battle", loner("blue-b", 30, 5))
    battle.game.edit(list(get_away(lambda: battle.game.state, battle["blue"], "")), interrupts=True)
    assert [each.status for each in battle.end_the_round().progress.goals] == ["failed"]


def test_giving_up_loses_a_battle_that_was_level():
    battle = Battle(loner("blue", 10, 5), loner("red", 10, 25)).roll().pick("Give up")
    assert (battle.progress.result, battle.progress.verdict[0]) == ("enemy", "You concede.")

import pytest

from engine.play.asks import Placement
from engine.play.facts import Remove, Rolled, Set
from engine.play.log import Replay
from engine.replay.segments import latest_changes, segments_of
from engine.replay.steps import rounds_of, step_at, steps_of
from engine.replay.summary import Luck, outcome, summary_of
from tests.support.five_parsecs_battle import beyond, duel, played_out
from tests.support.fubar_battle import Battle, squad
from tests.support.recordings import skirmish
from tests.support.squad_battle import north
from tests.support.tables import table_of


def tallies(battle):
    return {tally.name: tally for tally in summary_of(steps_of(battle.replay)).figures}


def test_an_activation_is_one_step_with_its_move_shot_dice_and_reasons():
    steps = steps_of(skirmish().replay)
    first, reply, last = (step for step in steps if step.actor)
    assert first.caption == 'Vex moves 3". Vex fires the rifle at Thug. A 2 misses Thug.'
    assert [(move.figure, move.path[-1]) for move in first.moves] == [("vex", (10, 5, 0))]
    assert "Psycho: it rushes the nearest opponent, Vex." in reply.reasons
    assert [(shot.start[1], shot.end[1]) for shot in reply.shots.values()] == [(pytest.approx(beyond(10), abs=0.01), 5)]
    assert [(roll.key, roll.dice) for roll in last.dice] == [("fire", (5,)), ("damage", (6,))]
    assert [(casualty.figure.id, casualty.by) for casualty in last.casualties] == [("thug", "vex")]
    assert [in_round[0].standing.round for in_round in rounds_of(steps)] == [0, 1, 2]


def test_each_step_has_the_table_as_it_was_then():
    battle = skirmish()
    steps = steps_of(battle.replay)
    assert [step.state for step in steps] == [battle.game.states[step.moment] for step in steps]
    assert [step_at(steps, moment) for moment in (0, steps[3].moment - 1, steps[3].moment, 999)] == [0, 2, 3, 7]


def test_a_battle_with_no_log_is_its_table():
    (step,) = steps_of(Replay(rules="any", seed=0, start=table_of(), log=()))
    assert (step.heading, outcome(step.standing)) == ("The table is set", "Not begun")


@pytest.mark.parametrize(("shift", "is_told"), [(0.9, False), (1.1, True)])
def test_a_small_adjustment_is_not_told_and_no_adjustment_counts_as_a_move(shift, is_told):
    battle = duel()
    battle.game.edit([Placement(figure="lurker", at=(35 - shift, 35, 0)).adjustment(battle["lurker"].figure)])
    assert any(step.moves for step in steps_of(battle.replay)) == is_told
    assert tallies(battle)["lurker"].distance == 0


def test_an_order_that_has_not_been_carried_out_is_not_told():
    battle = duel(thug={"ai": "psycho"}, phase="enemy")
    assert battle.ask.prompt.startswith("thug: ")
    assert not any("thug moves" in step.caption for step in steps_of(battle.replay))


def test_the_summary_counts_what_each_figure_did():
    vex, thug = tallies(skirmish()).values()
    assert (vex.distance, vex.shots, vex.hits, vex.felled, vex.fate) == (3, 2, 1, 1, "")
    assert (thug.distance, thug.shots, thug.hits, thug.felled) == (pytest.approx(4), 1, 0, 0)
    assert thug.fate == "Fell in round 2"
    assert (vex.luck.dice, vex.luck.successes, vex.luck.expected) == (3, 2, pytest.approx(2 / 6 + 2 / 6 + 4 / 6))


@pytest.mark.parametrize(("is_stowed", "fate"), [(False, "Left in round 1"), (True, "")])
def test_a_figure_that_leaves_unhurt_has_not_fallen(is_stowed, fate):
    battle = duel()
    battle.game.edit([Set(figure="lurker", values={"stowed": is_stowed}), Remove(figure="lurker", text="It goes.")])
    assert tallies(battle)["lurker"].fate == fate


def test_being_pushed_is_no_distance_and_an_entered_outcome_is_a_shot_but_no_luck():
    found = tallies(duel().play("vex", "Stunned"))
    assert (found["thug"].distance, found["vex"].shots, found["vex"].hits, found["vex"].luck.dice) == (0, 1, 1, 0)


def test_snap_fire_is_the_firers_shot_and_die():
    battle = duel(9, vex={"quick": True}, thug={"ai": "psycho"}, phase="quick").play("pass", 2)
    found = tallies(battle)
    assert (found["vex"].shots, found["vex"].luck.dice, found["thug"].luck.dice) == (1, 1, 0)


def test_every_die_of_a_burst_is_a_shot_even_after_the_target_has_fallen():
    vex = tallies(duel(vex={"weapons": ["rattle gun"]}).play("vex", [6, 6, 1], 6))["vex"]
    assert (vex.shots, vex.hits, vex.felled) == (3, 2, 1)


def test_a_brawl_gives_blows_and_no_shots():
    vex = tallies(duel(3.5).move("vex", 10, 8.45).play("thug: casualty"))["vex"]
    assert (vex.shots, vex.hits, vex.blows, vex.felled) == (0, 0, 1, 1)


@pytest.mark.parametrize(("successes", "verdict"), [(5, "unlucky"), (6, "fair"), (10, "fair"), (11, "lucky")])
def test_luck_is_fair_within_one_standard_deviation(successes, verdict):
    """Sixteen dice at evens have a mean of 8 and a deviation of 2."""
    luck = Luck()
    luck.count(Rolled(key="fire", sides=6, needs=4, dice=(4,) * successes + (3,) * (16 - successes)))
    for needs in (None, 1, 7):
        luck.count(Rolled(key="certain", sides=6, needs=needs, dice=(6,)))
    assert str(luck) == f"{successes} of 16, 8 expected: {verdict}"


@pytest.mark.slow
def test_the_latest_changes_are_those_of_the_whole_log_in_segments():
    log = played_out(3).log
    for length in range(1, len(log), 3):
        changed = [segment.changes for segment in segments_of(log[:length]) if segment.changes]
        assert latest_changes(log[:length]) == (changed[-1] if changed else [])


@pytest.fixture
def volley():
    battle = Battle(squad("blue", 10, 5, 4), squad("red", 10, north(8), 4, level="green"), spares=False)
    battle.fire(hit=6)
    return Replay(rules="fubar", seed=1, start=battle.start, log=tuple(battle.game.log)), 4 - len(battle.left("red"))


def test_a_squads_losses_change_the_table_though_none_is_told_by_name(volley):
    log = volley[0].log
    assert (
        latest_changes(log)
        == [n for n, entry in enumerate(log, 1) if any(isinstance(each, Remove) for each in entry.facts)]
        != []
    )


def test_a_squad_is_summed_up_as_one(volley):
    replay, lost = volley
    rows = [(each.name, each.shots, each.felled, each.fate) for each in summary_of(steps_of(replay)).figures]
    assert rows == [("blue", 4, lost, ""), ("red", 0, 0, f"Lost {lost} of 4")]

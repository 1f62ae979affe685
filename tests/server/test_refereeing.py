"""A Five Parsecs battle in referee mode, from its first order to the library."""

from contextlib import closing

import pytest

from engine.five_parsecs.report import Report
from engine.replay.steps import steps_of
from server.replays.recording import Recording
from server.replays.report import report
from tests.support.app import THUG, RunningApp
from tests.support.campaign_client import CampaignClient
from tests.support.five_parsecs_battle import RULES, duel
from tests.support.tables import table_of


@pytest.fixture
def refereed(no_camera):
    no_camera.submit("options", referee=True)
    no_camera.answer("start")
    return no_camera


def test_the_attack_of_an_enemy_that_moved_first_is_told_with_no_result():
    battle = duel(14, thug={"ai": "psycho", "weapons": ["auto rifle"]}, referee=True)
    battle.play("What next?").obey().play("Done")
    step = steps_of(battle.replay)[-1]
    assert step.lines == ['thug moves 4".', "thug fires the auto rifle at vex."]
    assert [(shot.at, shot.shots, shot.hits) for shot in step.shots.values()] == [("vex", 2, None)]
    assert "Round 1: 2 shots. Nobody falls." in report(
        Recording(battle.replay, "A test", None, (), ()), "pictures", lambda *_: None, lambda _: None
    )


def test_an_attack_whose_casualty_is_marked_first_is_told_and_not_ordered_again():
    battle = duel(14, thug={"ai": "psycho"}, referee=True).play("What next?").obey()
    battle.game.edit(list(RULES.as_casualty(battle.game.state, battle["vex"].figure)))
    assert (battle.ask.key, battle["thug"].profile.acted) == ("referee", True)
    assert "thug fires the rifle at vex." in steps_of(battle.replay)[-1].lines


def test_a_brawl_is_told_too():
    battle = duel(3, thug={"ai": "psycho"}, referee=True).play("What next?").obey().play("Done")
    assert steps_of(battle.replay)[-1].lines[-1] == "thug brawls with vex."


@pytest.mark.parametrize("result", ["player", "enemy", "draw"])
def test_it_can_be_ended_with_any_result_and_played_on(refereed, result):
    refereed.answer("end", "back", "end", result)
    refereed.restart()
    standing = refereed.view["standing"]
    assert (standing["result"], standing["phase"], refereed.prompt["key"]) == (result, "Over", "over")
    assert Report.of(refereed.session.game.state).result == result
    refereed.answer("on")
    assert (refereed.view["standing"]["result"], refereed.prompt["key"]) == (None, "referee")


def test_the_end_is_suggested_when_a_side_has_nobody_left(refereed):
    refereed.act("take-off", figure=THUG)
    for expected in ("end", "player"):
        assert [each["key"] for each in refereed.prompt["options"] if each["rank"] == "main"] == [expected]
        refereed.answer(expected)
    assert refereed.session.is_over


def test_it_waits_through_another_game_and_a_pause_until_it_is_ended(refereed):
    def visit_another_game():
        for game in ("tactics", "five-parsecs"):
            refereed.act("change-game", rules=game)
        return refereed.view["battle"]

    battle = refereed.view["battle"]
    assert visit_another_game() == battle
    for action in ("carry-on", "pause", "wake", "carry-on"):
        assert refereed.act(action).status_code == 200
    refereed.answer("end", "draw")
    assert visit_another_game() != battle


def test_the_library_shows_it_as_unfinished_and_then_as_won(refereed):
    def status():
        (listed,) = refereed.library.get("battles", search="")["battles"]
        return listed["outcome"]

    assert status() == "Unfinished, in round 1"
    refereed.answer("end", "player")
    assert status() == "Won in round 1"


def test_its_result_goes_back_to_a_campaign(tmp_path):
    running = RunningApp(tmp_path, table_of())
    with closing(running.session):
        captain = CampaignClient(running, name="The Strays").go_on_to("battle")
        captain.act("go-to-battle")
        running.submit("options", referee=True)
        running.answer("start", "end", "player")
        captain.ask("come-home")
        assert "You hold the field." in str(captain.journal)

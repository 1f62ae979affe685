"""A campaign's made-up names, and the campaigns that were begun before there were any."""

import gzip
import json
from pathlib import Path

import pytest

from engine.campaign.journal import latest_lines
from engine.campaign.names import OPERATIONS, PEOPLE
from engine.campaign.state import PLACEHOLDER_TABLE
from engine.campaigns import campaign_rules
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.play.game import Game
from engine.play.log import Entry
from engine.table.records import InputError
from tests.support.five_parsecs_campaign import Playing, campaign_of
from tests.support.tactics_campaign import Commanding, war_of


def released(rules):
    """Open a campaign that the first release played, with every die entered by hand."""
    saved = json.loads(gzip.decompress(Path(__file__).with_name(f"released-{rules}-campaign.json.gz").read_bytes()))
    log = [Entry.model_validate(entry) for entry in saved["log"]]
    return Game(campaign_rules(rules).next_step, PLACEHOLDER_TABLE, saved["seed"], log), log


def picked(names, count):
    taken = []
    for _ in range(count):
        taken.append(names.pick(taken, "seed"))
    return taken


def test_a_crew_shares_no_initial_and_no_family_name():
    crew = picked(PEOPLE, 12)
    assert len({name[0] for name in crew}) == len({name.split()[1] for name in crew}) == 12


def test_names_still_differ_once_the_lists_are_used_up():
    assert len(set(picked(OPERATIONS, 35))) == 35


def test_each_world_has_a_new_name():
    playing, worlds = Playing(campaign_of("Ash", credits=100, makes_up_names=True)), set()
    for _ in range(5):
        worlds.add(playing("Travel").campaign.world)
        playing = Playing(playing.campaign.model_copy(update={"step": "travel"}))
    assert len(worlds) == 5
    assert not any(name.startswith("World") for name in worlds)


def test_a_patron_is_renamed_unless_the_name_is_taken():
    playing = Playing(campaign_of("Ash", patrons=["pirates", "cultists"], makes_up_names=True))
    assert playing.submit("patron", "pirates", called="Mother Kade")["pirates"].label == "Mother Kade (pirates)"
    with pytest.raises(InputError, match="'Mother Kade' is taken"):
        playing.submit("patron", "cultists", called="Mother Kade")


def test_units_of_one_kind_have_their_own_call_signs():
    command = Commanding(war_of(units=(), step="map"))
    for _ in range(3):
        command.submit("unit", kind="Infantry squad")
    signs, kinds = zip(*(each.name.split() for each in command.campaign.living), strict=True)
    assert (len({sign[0] for sign in signs}), set(kinds)) == (3, {"infantry"})


def test_a_journey_that_cannot_be_paid_for_says_so():
    playing = Playing(campaign_of("Ash", credits=3))
    with pytest.raises(InputError, match="It costs 5 Credits, and you have 3"):
        playing.game.answer("travel")


def test_a_line_of_news_has_the_dice_that_led_to_it():
    playing = Playing(campaign_of("Ash", enemies=["Gang", "Pirates"]))("Travel", 2, 6)
    rolled = [
        (line.text.partition(" (")[0], line.rolls[0].dice) for line in latest_lines(playing.game.log) if line.rolls
    ]
    assert rolled == [("Gang: they stay behind", (2,)), ("Pirates: they follow you", (6,))]


@pytest.mark.parametrize("rules", ["five-parsecs", "tactics"])
def test_a_released_campaign_resumes_at_the_last_question_of_every_step(rules):
    game, log = released(rules)
    assert game.log == log
    for version in (each for each in game.pauses[:-1] if not log[each].waiting):
        game.go_to(version)
        assert game.history == log


def test_a_released_campaign_keeps_its_names_and_makes_up_new_ones():
    game, _ = released("five-parsecs")
    before = CrewCampaign.of(game.state)
    while (now := CrewCampaign.of(game.state)).step == before.step:
        game.answer(campaign_rules("five-parsecs").stand_in(game.state, game.ask))
    assert (before.makes_up_names, now.makes_up_names) == (False, True)
    assert all(now.characters[key].name == each.name for key, each in before.characters.items())

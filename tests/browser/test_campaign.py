"""A Five Parsecs campaign in the demo, with its battles played through the simulated camera."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import follow, tap
from tests.browser.test_whole_battle import Player
from tests.support.servers import ForkedServer

SHORTCUTS = re.compile("for me|a shot on|Hold for snap fire|End the phase")


class Skirmisher(Player):
    """Stands and fires, and lets the simulated hand carry out the enemy's orders."""

    def respond(self, text):
        wanted = self.page.locator("#prompt").get_by_role("button", name=SHORTCUTS)
        return wanted.first.tap() if wanted.count() else super().respond(text)


def go_on_to(tablet, words):
    while words not in tablet.locator("#prompt").inner_text():
        revision = tablet.locator("body").get_attribute("data-revision")
        tablet.locator("#page button.main").tap()
        expect(tablet.locator("body")).not_to_have_attribute("data-revision", revision)


def set_up_a_small_battle(tablet):
    go_on_to(tablet, "Set it up on the table")
    tablet.locator("#prompt summary").tap()
    tap(tablet, "Change the encounter")
    tablet.get_by_label("How many").fill("1")
    tablet.get_by_label("The enemy").select_option("Psychos")
    tap(tablet, "Save")
    expect(tablet.locator("#prompt")).to_contain_text("Psychos, 1 strong")
    tap(tablet, "Set it up on the table")
    expect(tablet.locator(".zone.deployment")).to_be_visible()


def fight_and_come_home(tablet, server):
    Skirmisher(tablet, server).play_to_the_end()
    tap(tablet, "Back to the campaign")
    expect(tablet.locator("#news")).to_contain_text("field")
    go_on_to(tablet, "Do you stay or travel?")


def take_a_new_crew_to_its_first_battle(tablet, server):
    tablet.goto(f"http://table.test:{server.port}/campaign")
    tap(tablet, "Five Parsecs From Home")
    tablet.get_by_label("Name").fill("The <i>Strays</i>")
    tap(tablet, "Make the crew")
    expect(tablet.locator("#prompt")).to_contain_text("favourite")
    go_on_to(tablet, "Here is your crew")
    tablet.get_by_role("region", name="Juno").locator(".face").tap()
    tablet.get_by_label("Name", exact=True).fill("Juniper")
    tap(tablet, "Save")
    expect(tablet.get_by_role("region", name="Juniper")).to_be_visible()
    set_up_a_small_battle(tablet)


@pytest.mark.slow
def test_a_crew_is_made_and_its_first_battle_is_set_up(tablet, demo):
    take_a_new_crew_to_its_first_battle(tablet, demo)
    expect(tablet.locator(".figure .name", has_text="Juniper")).to_be_visible()


@pytest.mark.slow
def test_a_crew_plays_two_turns_through_a_restart_and_watches_a_replay(tablet, tmp_path):
    demo = "demo", "--seed", 1, "--data", tmp_path
    with ForkedServer(*demo) as server:
        take_a_new_crew_to_its_first_battle(tablet, server)
        fight_and_come_home(tablet, server)

        set_up_a_small_battle(tablet)
        Skirmisher(tablet, server).play_until("Round 2")
        prompt, news = (tablet.locator(part).inner_text() for part in ("#prompt h2", "#news"))
    with ForkedServer(*demo, port=server.port) as server:
        tablet.reload()
        expect(tablet.locator("#prompt h2")).to_have_text(prompt)
        expect(tablet.locator("#news")).to_have_text(news, use_inner_text=True)
        fight_and_come_home(tablet, server)
        expect(tablet.locator("#standing")).to_contain_text("Turn 3")
        expect(tablet.get_by_role("region", name="Juniper")).to_contain_text("2 battles")

        follow(tablet, "Journal")
        expect(tablet.get_by_role("link", name="Watch the replay")).to_have_count(2)
        follow(tablet, "Watch the replay")
        expect(tablet.get_by_text("The <i>Strays</i>, turn 2").first).to_be_visible()
        expect(tablet.locator(".figure .name", has_text="Juniper")).to_be_visible()

"""Tactics beyond a single battle: an army is built, fights in a campaign, and a Game Master hides things."""

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import follow, from_menu, pick_card, pixel, tap, touch
from tests.browser.test_campaign import go_on_to
from tests.browser.test_tactics import Commander, muster
from tests.support.servers import ForkedServer


class Scout(Commander):
    """Breaks off after the second round."""

    def respond(self, text):
        prompt = self.page.locator("#prompt")
        if "Round 2 is over" in text:
            prompt.get_by_role("button", name="Break off").tap()
        else:
            super().respond(text)


def build_a_platoon(tablet):
    from_menu(tablet, "Make a unit")
    tablet.get_by_label("Name", exact=True).fill("<b>Wolves")
    pick_card(tablet, "Infantry squad", None, "Recon squad")
    expect(tablet.locator(".tally")).to_have_text("78 points as Humans.")
    pick_card(tablet, "Add to Options", None, "second precision rifle")
    expect(tablet.locator(".tally")).to_have_text("81 points as Humans.")
    tap(tablet, "Save")
    tap(tablet, "Build an army")
    tablet.get_by_label("Name", exact=True).fill("Lance")
    pick_card(tablet, "Add to Units", "Your own", "Wolves")
    pick_card(tablet, "Add to Units", "Troops", "Militia")
    expect(tablet.locator(".tally")).to_contain_text("A platoon has one or two characters")
    pick_card(tablet, "Add to Units", "Characters", "Major Leader")
    expect(tablet.locator(".tally")).to_contain_text("It is a legal platoon.")
    expect(tablet.locator(".tally")).to_contain_text("181 points: 3 units, 11 figures.")
    tap(tablet, "Save")
    expect(tablet.locator("#sheet")).to_be_hidden()


def take_a_new_platoon_to_its_first_battle(tablet, server):
    tablet.goto(f"http://table.test:{server.port}/battle")
    tap(tablet, "Menu")
    tap(tablet, "Five Parsecs: Tactics")
    expect(tablet.locator("#prompt")).to_contain_text("pick the forces")
    build_a_platoon(tablet)

    tablet.goto(f"http://table.test:{server.port}/campaign")
    tap(tablet, "Five Parsecs: Tactics")
    tap(tablet, "Raise the army")
    expect(tablet.locator(".map g")).to_have_count(15)
    go_on_to(tablet, "Set it up on the table")
    expect(tablet.locator(".map .contested")).to_have_count(3)
    expect(tablet.locator("#prompt h2")).to_contain_text("Evolving Objective")
    tablet.get_by_role("button", name="Change the battle").tap()
    tablet.get_by_label("The enemy's force").select_option("Patrol")
    tap(tablet, "Save")
    expect(tablet.locator("#prompt")).to_contain_text("Patrol")
    tap(tablet, "Set it up on the table")
    expect(tablet.locator("[data-objective]")).to_have_count(3)


@pytest.mark.slow
def test_a_platoon_is_built_and_its_campaign_sets_up_a_battle(tablet, demo):
    take_a_new_platoon_to_its_first_battle(tablet, demo)
    expect(tablet.locator(".figure .name", has_text="<b>Wolves")).to_be_visible()


@pytest.mark.slow
def test_a_platoon_is_built_fights_in_a_campaign_and_spends_what_it_earned(tablet, tmp_path):
    with ForkedServer("demo", "--seed", 1, "--data", tmp_path) as server:
        take_a_new_platoon_to_its_first_battle(tablet, server)
        Scout(tablet, server).play_until("Back to the campaign")
        tap(tablet, "Back to the campaign")

        expect(tablet.locator("#news")).to_contain_text("Campaign Points and have")
        earned = int(tablet.locator("#prompt h2").inner_text().split()[2])
        wolves = tablet.get_by_role("region", name="<b>Wolves")
        wolves.get_by_role("button", name="Gain a veteran skill").tap()
        tablet.get_by_role("button", name="Keen shots").tap()
        expect(wolves.locator(".badge")).to_contain_text(["Keen shots"])
        expect(tablet.locator("#heading")).to_contain_text(f"{earned - 4} CP")
        go_on_to(tablet, "To battle")
        expect(tablet.locator("#standing")).to_contain_text("Turn 2")
        follow(tablet, "Journal")
        expect(tablet.get_by_role("link", name="Watch the replay")).to_have_count(1)


@pytest.mark.slow
def test_only_the_game_masters_tablet_shows_what_is_hidden(tablet, second_tablet, tmp_path):
    with ForkedServer("demo", "--seed", 1, "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        muster(tablet, "Patrol", "Patrol")
        second_tablet.goto(f"http://table.test:{server.port}/battle")
        tap(tablet, "Menu")
        tap(tablet, "Be the Game Master")
        expect(tablet.locator("#secrets")).to_contain_text("Nothing is hidden yet")
        expect(second_tablet.locator("#news")).to_contain_text("has taken the Game Master's seat")
        from_menu(tablet, "A minefield")
        tap(tablet, "Place")
        expect(second_tablet.locator("#prompt")).to_contain_text("Waiting for the Game Master")
        expect(tablet.locator("#prompt")).to_contain_text("Tap where it goes")
        touch(tablet, pixel(tablet, 18, 18))
        expect(tablet.locator(".zone.secret")).to_have_count(1)
        expect(second_tablet.locator("#prompt")).to_contain_text("eploy")
        tap(second_tablet, "Menu")
        expect(second_tablet.get_by_text("A cloud")).to_be_attached()
        for hidden in (second_tablet.locator(".zone.secret"), second_tablet.get_by_text("A minefield")):
            expect(hidden).to_have_count(0)

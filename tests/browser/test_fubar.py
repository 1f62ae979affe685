"""FUBAR in the demo: an army is built and printed, and plays a battle through the simulated camera."""

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import base, drag, middle, pick_card, pixel, place_of, tap
from tests.browser.test_whole_battle import Player
from tests.support.servers import ForkedServer


class Officer(Player):
    """Leads each unit forward by its first figure, and lets the simulated hand carry out the enemy's orders."""

    def respond(self, text):
        page = self.page
        hand = page.locator("#prompt").get_by_role("button", name="for me")
        self.seen |= {"suppressed"} if page.locator(".figure.lying").count() else set()
        if hand.count():
            self.seen.add("order")
            hand.tap()
        elif "activate a unit" in text:
            page.locator("#prompt button").first.tap()
        elif "has 2 actions" in text and "Aim and fire" not in text:
            self.seen.add("move")
            lead = page.locator(".figure.acting").get_attribute("data-id")
            x, y = place_of(self.server, lead)
            drag(page, middle(base(page, lead)), pixel(page, x, y + 4))
        else:
            self.seen |= {"fire"} if "a hit gets through" in text else set()
            page.locator("#prompt > button.main").tap()


def build_an_army(tablet, name, *units):
    tap(tablet, "Menu")
    tap(tablet, "FUBAR")
    tap(tablet, "Build an army")
    tablet.get_by_label("Name").fill(name)
    for roster, unit in units:
        pick_card(tablet, "Add to Units", roster, unit)


def deploy_a_new_army(tablet, server):
    tablet.goto(f"http://table.test:{server.port}/battle")
    build_an_army(tablet, "The Regulars", ("Generic troops", "Seasoned squad"), ("Silmn 15mm", "Light APC"))
    tap(tablet, "One more Seasoned squad (62)")
    expect(tablet.get_by_role("status").filter(has_text="points")).to_contain_text("214 points: 3 units, 13")
    roster = tablet.get_by_role("link", name="Print").get_attribute("href")
    assert (
        tablet.evaluate("address => fetch(address).then(each => each.headers.get('Content-Type'))", roster)
        == "application/pdf"
    )
    tap(tablet, "Save")
    tap(tablet, "Pick the armies")
    expect(tablet.get_by_label("Blue").first).to_contain_text("The Regulars (214)")
    tap(tablet, "Deploy")
    expect(tablet.locator("#prompt")).to_contain_text("eploy")


@pytest.mark.slow
def test_an_army_is_built_printed_and_deployed(tablet, demo):
    deploy_a_new_army(tablet, demo)
    expect(tablet.locator(".figure .name", has_text="Light APC")).to_be_visible()


@pytest.mark.slow
def test_an_army_is_built_and_fights_a_battle_whose_replay_exports(tablet, tmp_path):
    with ForkedServer("demo", "--seed", 1, "--data", tmp_path) as server:
        deploy_a_new_army(tablet, server)
        server.post("/api/commands/battle/file", version=server.view()["version"], form="options", values={"turns": 3})
        expect(tablet.locator("#news")).to_contain_text("options have changed")

        player = Officer(tablet, server)
        player.play_to_the_end()
        expect(tablet.locator("#reasons")).to_contain_text("Points left")
        assert player.seen >= {"order", "move", "fire", "suppressed", "chores"}
        assert any(each["seen"] for each in server.get("/api/table")["figures"])
        (tmp_path / "battle.html").write_bytes(server.export(server.view()["battle"], "html"))
    tablet.goto((tmp_path / "battle.html").as_uri())
    expect(tablet.locator(".figure .name", has_text="Light APC")).to_be_visible()

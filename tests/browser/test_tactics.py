"""A battle of Tactics in the demo, reached from the menu and played through the simulated camera."""

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import base, drag, middle, pick_card, pixel, place_of, tap
from tests.browser.test_whole_battle import Player
from tests.support.servers import ForkedServer


class Commander(Player):
    """Leads each unit forward by its first figure, and lets the simulated hand carry out the enemy's orders."""

    def respond(self, text):
        page = self.page
        hand = page.locator("#prompt").get_by_role("button", name="for me")
        if hand.count():
            self.seen.add("squad order" if "They are in place" in text else "order")
            hand.tap()
        elif "phase: activate" in text:
            self.seen.add("move")
            lead = page.locator(".figure.ready").first.get_attribute("data-id")
            x, y = place_of(self.server, lead)
            drag(page, middle(base(page, lead)), pixel(page, x, y + 2.5))
        else:
            self.seen |= {"fire"} if "Fire at" in text else set()
            page.locator("#prompt > button.main").tap()


def muster(tablet, yours, theirs):
    tap(tablet, "Menu")
    tap(tablet, "Five Parsecs: Tactics")
    tap(tablet, "Pick the forces")
    for label, force in (("Your force", yours), ("The enemy's force", theirs)):
        choices = tablet.get_by_label(label)
        choices.select_option(choices.locator("option", has_text=force).first.inner_text())
    tablet.get_by_label("The objective").select_option("Hold the Field")
    tap(tablet, "Deploy")
    expect(tablet.locator(".zone.deployment")).to_be_visible()


@pytest.mark.slow
def test_a_squad_is_moved_and_an_enemy_squad_carries_out_its_order(tablet, demo):
    tablet.goto(f"http://table.test:{demo.port}/battle")
    muster(tablet, "Patrol", "Patrol")
    Commander(tablet, demo).play_until_seen("move", "squad order")
    expect(tablet.locator("#phase")).to_contain_text("Round 1")


@pytest.mark.slow
def test_a_battle_of_squads_and_vehicles_and_its_replay(tablet, tmp_path):
    with ForkedServer("demo", "--seed", 1, "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        muster(tablet, "Patrol", "Recon troop")
        server.post(
            "/api/commands/battle/file", version=server.view()["version"], form="options", values={"minutes": 8}
        )
        expect(tablet.locator("#news")).to_contain_text("options have changed")

        player = Commander(tablet, server)
        assert "victory point" in f"{player.play_to_the_end()} {tablet.locator('#reasons').inner_text()}"
        assert player.seen >= {"squad order", "move", "fire", "chores"}
        figures = server.get("/api/table")["figures"]
        assert {each["seen"] for each in figures if each["unit"] == "Red armored car"} == {True}
        named = tablet.locator(".figure .name").all_text_contents()
        assert sum(map(bool, named)) == len({each["unit"] for each in figures})

        battle = server.view()["battle"]
        (tmp_path / "battle.html").write_bytes(server.export(battle, "html"))
    tablet.goto((tmp_path / "battle.html").as_uri())
    expect(tablet.locator(".figure .name", has_text="recon").first).to_be_visible()


@pytest.mark.slow
def test_a_ready_made_unit_is_changed_without_leaving_its_army(tablet, demo):
    demo.post("/api/commands/battle/change-game", version=demo.view()["version"], rules="tactics")
    tablet.goto(f"http://table.test:{demo.port}/battle")
    tap(tablet, "Build an army")
    tablet.get_by_label("Name", exact=True).fill("Lance")
    pick_card(tablet, "Add to Units", "Troops", "Infantry squad")
    tap(tablet, "One more Infantry squad (82)")
    tap(tablet, "Change Infantry squad (82)")
    expect(tablet.get_by_label("Name", exact=True)).to_have_value("Infantry squad 2")
    tablet.keyboard.press("Escape")
    tap(tablet, "Change Infantry squad (82)")
    tablet.get_by_label("Armor").select_option("powered")
    expect(tablet.locator("#sheet .stat-line").first).to_contain_text("Saves on 6+")
    tap(tablet, "Save")
    expect(tablet.locator(".counted .choice-name")).to_have_text(
        ["Infantry squad 82 points", "Infantry squad 2 92 points"]
    )
    expect(tablet.locator("#sheet .tally")).to_contain_text("174 points: 2 units")
    tap(tablet, "Save")
    expect(tablet.locator("#sheet")).to_be_hidden()
    assert demo.get("/api/forms/armies?subject=Lance")["tally"][0] == "174 points: 2 units, 10 figures."

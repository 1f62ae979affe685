"""The shot's card: its picture, the large view and a ruling."""

import json

from playwright.sync_api import expect

from tests.browser.fingers import base, middle, tap, touch
from tests.support.servers import ForkedServer
from tests.support.tables import box, crew, foe, piece

# Only a sliver of the thug shows past the depot, from the very edge of Vex's base.
DEPOT = piece("block", box(9.525, 9.5, 14, 10.5), height=4, name="depot")
TABLE = {"size": [36, 36], "figures": [crew("vex", 10, 5), foe("thug", 10, 15)], "terrain": [DEPOT]}


def test_a_close_call_is_looked_at_and_ruled_on(tablet, tmp_path):
    (tmp_path / "table.json").write_text(json.dumps(TABLE))
    with ForkedServer("serve", "--table", tmp_path / "table.json", "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        tap(tablet, "Start the battle")
        tablet.get_by_text("More").tap()
        tap(tablet, "1")
        expect(tablet.locator(".figure.ready")).to_have_count(1)
        touch(tablet, middle(base(tablet, "vex")))
        card, prompt = tablet.locator("#look"), tablet.locator("#prompt")
        expect(card).to_contain_text("Close call")
        expect(card).to_contain_text("vex to thug")
        expect(card).to_contain_text("hidden by the depot")
        expect(prompt).to_contain_text("needing 6+")

        tablet.route("**/look.png*size=large*", lambda _never_answered: None)
        card.locator(".enlarge img").tap()
        expect(tablet.locator("#sheet")).to_contain_text("% is behind the depot")
        tablet.locator("#sheet").get_by_role("button", name="Clear").tap()
        expect(tablet.locator("#sheet")).to_be_hidden()
        expect(prompt).to_contain_text("needing 5+")

        tap(tablet, "Blocked")
        expect(prompt).to_contain_text("has no shot at thug")
        expect(card).to_contain_text("Blocked, as you rule")

"""The home page."""

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import confirm, navigate, tap
from tests.support.servers import ForkedServer


@pytest.mark.slow
def test_a_quick_battle_puts_the_one_on_the_table_aside_only_when_that_is_agreed(tablet, tmp_path):
    with ForkedServer("demo", "--seed", 1, "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/")
        tap(tablet, "Quick battle")
        tablet.wait_for_url("**/battle")
        navigate(tablet, "Home")
        expect(tablet.get_by_role("button", name="Carry on")).to_be_visible()
        name = tablet.get_by_role("heading", level=1).inner_text()

        another = tablet.get_by_role("region", name="FUBAR").get_by_role("button", name="Choose the forces")
        another.tap()
        confirm(tablet, "Cancel")
        assert server.get("/api/views/home")["rules"] == "five-parsecs"
        another.tap()
        confirm(tablet, "Start a new battle")
        tablet.wait_for_url("**/battle")
        navigate(tablet, "Home")
        tablet.get_by_role("region", name=name).get_by_role("button", name="Resume").tap()
        tablet.wait_for_url("**/battle")
        assert server.get("/api/views/home")["on_the_table"]["name"] == name

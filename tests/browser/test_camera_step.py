"""The set-up's camera step, with a phone's stream."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import tap
from tests.support.fresh_app import Phone
from tests.support.scenes import Studio
from tests.support.servers import ForkedServer


@pytest.mark.slow
def test_a_bare_address_is_mended_with_one_tap_and_health_gives_the_lag(tablet, tmp_path):
    with closing(Phone(Studio().photo({}).colour)) as phone, ForkedServer("serve", "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/setup")
        tablet.get_by_text("An old phone").tap()
        tablet.get_by_label("The stream's address").fill(f"http://{phone.host}")
        tap(tablet, "Connect")
        tap(tablet, f"Try http://{phone.host}/video")
        expect(tablet.locator("#gauges")).to_contain_text("The light is good.")
        tablet.goto(f"http://table.test:{server.port}/health")
        expect(tablet.get_by_text("seconds from a picture's arrival")).to_be_visible()

"""Pairing, watching and losing the connection, over plain HTTP and under a name that is not localhost."""

import json

import pytest
from playwright.sync_api import expect

from server.auth.devices import DeviceRegistry
from tests.browser.fingers import base, confirm, drag, middle, navigate, pixel, tap, touch
from tests.support.servers import ForkedServer
from tests.support.tables import crew, foe

SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def address(tmp_path):
    table = tmp_path / "table.json"
    table.write_text(json.dumps({"size": [36, 36], "figures": [crew("vex", 9, 9), foe("thug", 27, 9)]}))
    flags = "--require-pairing", "--shutdown-file", tmp_path / "off"
    with ForkedServer("serve", "--table", table, *flags, "--data", tmp_path) as server:
        yield f"http://table.test:{server.port}/"


@pytest.mark.slow
def test_a_tablet_is_paired_lets_a_spectator_in_puts_it_out_and_shuts_down(tablet, second_tablet, address, tmp_path):
    tablet.goto(address)
    assert tablet.evaluate("isSecureContext") is False
    tablet.get_by_label("Type the code").fill("AAAA AAAA")
    tap(tablet, "Pair")
    expect(tablet.get_by_role("alert")).to_contain_text("not the code")
    tablet.get_by_label("Type the code").fill(DeviceRegistry(tmp_path).devices_and_codes.player_code.lower())
    tap(tablet, "Pair")
    navigate(tablet, "Play")
    tap(tablet, "Start the battle")
    navigate(tablet, "Settings", "Devices")

    spectator = second_tablet
    spectator.goto(tablet.get_by_text("/pair#").inner_text())
    expect(spectator.locator("#prompt")).to_contain_text("reaction di")
    expect(spectator.get_by_role("button", name="Roll")).to_have_count(0)
    drag(spectator, middle(base(spectator, "thug")), pixel(spectator, 20, 20))
    touch(spectator, middle(base(spectator, "vex")))
    expect(spectator.locator(".pill")).to_contain_text('17"')
    expect(spectator.locator("#alert")).to_be_hidden()

    tablet.get_by_role("group", name="spectator").get_by_role("button", name="Revoke").tap()
    confirm(tablet, "Revoke it")
    expect(spectator.get_by_label("Type the code")).to_be_visible()
    navigate(tablet, "Health")
    tap(tablet, "Shut down")
    confirm(tablet, "Shut it down")
    expect(tablet.locator("#sheet")).to_contain_text("Everything is saved")
    assert (tmp_path / "off").exists()


@pytest.mark.slow
def test_a_tablet_that_slept_or_lost_the_wi_fi_catches_up_by_itself(real_time_tablet, second_tablet, address, tmp_path):
    tablet = real_time_tablet
    tablet.clock.install()
    for page in (tablet, second_tablet):
        page.goto(f"{address}pair#{DeviceRegistry(tmp_path).devices_and_codes.player_code}")
        navigate(page, "Play")
        expect(page.locator("#prompt")).to_contain_text("Set up")

    tablet.evaluate(SET_HIDDEN, True)
    tap(second_tablet, "Start the battle")
    expect(second_tablet.locator("#prompt")).to_contain_text("reaction di")
    tablet.clock.fast_forward("01:10:00")
    expect(tablet.locator("#prompt")).to_contain_text("Set up")
    tablet.context.set_offline(True)
    tablet.evaluate(SET_HIDDEN, False)
    tablet.clock.fast_forward("10")
    expect(tablet.locator("#alert")).to_contain_text("Check the Wi-Fi")

    tablet.context.set_offline(False)
    expect(tablet.locator("#alert")).to_be_hidden()
    tap(tablet, "Roll")
    expect(second_tablet.locator("#news")).to_contain_text("Reaction dice")
    tablet.goto(f"{address}health")
    expect(tablet.locator("#page")).to_contain_text("battles will be dated by it")

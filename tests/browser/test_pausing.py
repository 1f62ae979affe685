"""Pause, a drag and Resume, with a phone's stream as the camera."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import base, drag, middle, place_of, tap
from tests.support.fresh_app import Phone
from tests.support.scenes import Studio, kit_fields, trooper
from tests.support.servers import ForkedServer

VEX, THUG = "trooper-10", "trooper-11"


@pytest.mark.slow
def test_neither_a_drag_nor_a_moved_miniature_is_recorded_while_paused(tablet, tmp_path):
    miniatures = [trooper(10), trooper(11, side="enemy")]
    studio, places = Studio(miniatures), {VEX: (5, 4), THUG: (6, 16)}
    (tmp_path / "kit.json").write_text(json.dumps(kit_fields(miniatures)))
    (tmp_path / "lens.json").write_text(studio.pose.lens.model_dump_json())
    files = "--kit", tmp_path / "kit.json", "--lens", tmp_path / "lens.json"
    with (
        closing(Phone(studio.photo(places).colour)) as phone,
        ForkedServer("serve", "--camera", f"http://{phone.host}/video", *files, "--data", tmp_path / "data") as server,
    ):
        tablet.goto(f"http://table.test:{server.port}/battle")
        tap(tablet, "Start the battle")
        expect(tablet.locator("#phase")).to_contain_text("Round 1")
        tap(tablet, "Pause")
        expect(tablet.locator("#prompt")).to_contain_text("Nothing is being recorded")
        moment = server.view()["moment"]

        x, y = middle(base(tablet, VEX))
        drag(tablet, (x, y), (x + 150, y))
        expect(tablet.locator("#alert")).to_contain_text("paused")
        phone.show(studio.photo(places | {THUG: (12, 16)}).colour)
        tap(tablet, "Resume")
        expect(tablet.locator("#chores")).to_contain_text(f"Move {THUG} onto its ghost")
        phone.show(studio.photo(places).colour)
        expect(tablet.locator("#prompt")).to_contain_text("Everything is where it was")
        tap(tablet, "Carry on")
        expect(tablet.locator("#prompt")).to_contain_text("reaction di")
        assert (server.view()["moment"], place_of(server, VEX)) == (moment, pytest.approx(places[VEX], abs=0.1))

"""The library, the player and what it exports."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import base, confirm, drag, follow, middle, pixel, place_of, tap, touch
from tests.support.recordings import BLUE, file_of, jpeg, recorded
from tests.support.servers import ForkedServer

NAME = "</script><b>Zoë</b>"


def pick(page, label, name, contents):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": contents})


def save(page, kind, folder):
    page.get_by_role("button", name=kind).tap()
    with page.expect_download() as download:
        follow(page, re.compile("^Save"))
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


@pytest.fixture
def server(tablet, tmp_path):
    with ForkedServer("demo", "--seed", 1, "--data", tmp_path / "data") as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        yield server


@pytest.mark.slow
def test_an_exported_page_and_video_play_with_the_server_stopped(tablet, server, tmp_path):
    tablet.goto(f"http://table.test:{server.port}/library")
    pick(tablet, "Import a replay", "ford.json", file_of(recorded(vex=NAME)))
    tap(tablet, "Close")
    follow(tablet, "Watch")
    tap(tablet, "Share")
    page, video = (save(tablet, kind, tmp_path) for kind in ("Web page", "Video"))
    tablet.get_by_label("The camera's photos").uncheck()
    expect(tablet.get_by_role("link", name="Save")).to_have_count(0)
    server.kill()

    requests, story = [], tablet.locator("#story")
    tablet.on("request", lambda request: requests.append(request.url))
    tablet.emulate_media(reduced_motion="no-preference")
    tablet.goto(page.as_uri())
    expect(tablet.locator("#title")).to_have_text("The ford · 2026-03-07")
    tap(tablet, "Next casualty")
    expect(story).to_contain_text(f"{NAME} fires the rifle at Thug.")
    assert [die.get_attribute("aria-label") for die in story.locator(".die:not(.failed)").all()] == ["5", "6"]
    tap(tablet, "Back a round")
    tap(tablet, "Back a step")
    touch(tablet, middle(base(tablet, "vex")))
    expect(tablet.locator(".pill")).to_have_text('10.0"')

    tablet.locator("#slider").fill("2")
    tap(tablet, "On a step")
    assert tablet.evaluate("document.getAnimations().length") > 0
    expect(story).to_contain_text('moves 3"')
    for speed in (1, 2):
        tap(tablet, f"Speed: {speed}×")  # noqa: RUF001
    tap(tablet, "Play")
    expect(story).to_contain_text("Won in round 2.")
    expect(tablet.locator("#notes")).to_have_text("A near thing.")
    expect(tablet.locator("#picture")).to_have_attribute("href", re.compile("^data:image/jpeg"))
    tap(tablet, "Photos")
    expect(tablet.locator("#picture[href]")).to_have_count(0)
    tap(tablet, "Summary")
    expect(tablet.get_by_role("row", name=NAME)).to_contain_text("2 of 3, 1 expected: fair")
    assert [url for url in requests if not url.startswith("data:")] == [page.as_uri()]

    tablet.goto(video.as_uri())
    tablet.evaluate("() => Object.assign(document.querySelector('video'), { muted: true, playbackRate: 16 }).play()")
    tablet.wait_for_function("document.querySelector('video').ended")
    assert tablet.evaluate("document.querySelector('video').videoWidth") == 1280


@pytest.mark.slow
def test_a_battle_is_noted_paused_branched_deleted_and_restored(tablet, server, tmp_path):
    prompt, start = tablet.locator("#prompt"), place_of(server, "ash")
    tap(tablet, "Start the battle")
    expect(prompt).to_contain_text("reaction dice")
    tap(tablet, "Note")
    tablet.get_by_role("textbox", name="Note").fill("Rain sets in.")
    pick(tablet, "Add a photo", "view.jpg", jpeg(BLUE))
    tap(tablet, "Keep")
    expect(tablet.locator("#sheet")).to_be_hidden()

    tap(tablet, "Pause")
    tap(tablet, "Resume")
    expect(prompt).to_contain_text("Everything is where it was")
    drag(tablet, middle(base(tablet, "ash")), pixel(tablet, 12, 3))
    tap(tablet, "Leave everything where it is now")
    expect(prompt).to_contain_text("Everything is where it was")
    tap(tablet, "Carry on")
    expect(prompt).to_contain_text("reaction dice")
    assert place_of(server, "ash") == pytest.approx([12, 3], abs=0.1)

    tap(tablet, "Menu")
    follow(tablet, "Replay")
    tap(tablet, "Back a round")
    tap(tablet, "Back a step")
    tap(tablet, "Play on from here")
    tablet.get_by_role("button", name="Branch a new battle").tap()
    expect(tablet.locator("#chores")).to_contain_text("Move Ash onto its ghost.")
    assert place_of(server, "ash") == start

    tablet.goto(f"http://table.test:{server.port}/library")
    battles = tablet.locator(".battle")
    expect(battles).to_have_count(2)
    tablet.get_by_text("Backups and storage").tap()
    backup = server.fetch("/api/library/backup.zip")

    def restore():
        pick(tablet, "Restore a backup", "backup.zip", backup)
        confirm(tablet, "Restore it")

    for undo in (lambda: tap(tablet, "Undo"), restore):
        battles.last.get_by_role("button", name="More").tap()
        tablet.locator("#sheet").get_by_role("button", name="Delete").tap()
        expect(battles).to_have_count(1)
        undo()
        expect(battles).to_have_count(2)


@pytest.mark.slow
def test_the_room_for_photos_catches_up_once_it_is_no_longer_being_edited(tablet, server):
    tablet.goto(f"http://table.test:{server.port}/library")
    tablet.get_by_text("Backups and storage").tap()
    room = tablet.get_by_label("Room for photos")
    room.focus()
    server.post("/api/commands/library/set-budget", photos_mb=700)
    server.post("/api/commands/library/rename", battle=1, name="Ambush")
    expect(tablet.locator(".battles")).to_contain_text("Ambush")
    room.blur()
    expect(room).to_have_value("700")


def test_a_search_that_got_no_answer_is_tried_again(tablet, tmp_path):
    with ForkedServer("serve", "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/library")
        expect(tablet.locator("#page")).to_contain_text("No battles yet")
        tablet.route("**/battles?search=dragon", lambda route: route.abort(), times=1)
        tablet.get_by_label("Search").fill("dragon")
        expect(tablet.locator("#page")).to_contain_text("No battle mentions that")
        expect(tablet.locator("#alert")).to_be_hidden()

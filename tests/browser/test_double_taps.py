"""Every kind of control, tapped twice."""

import json
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from server.auth.devices import DeviceRegistry
from tests.browser.fingers import (
    base,
    drag_at_once,
    from_menu,
    middle,
    navigate,
    pixel,
    place_of,
    tap,
    touch,
    wait_until_uncovered,
)
from tests.support.servers import ForkedServer
from tests.support.tables import crew, foe

NEXT_FRAMES = "new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"


@pytest.fixture
def server(tablet, tmp_path):
    table = tmp_path / "table.json"
    figures = [crew("vex", 9, 9), crew("ash", 9, 4), foe("thug", 15, 9)]
    table.write_text(json.dumps({"size": [36, 36], "figures": figures}))
    with ForkedServer("serve", "--table", table, "--data", tmp_path / "data") as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        yield server


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


@contextmanager
def double_tap(page, target, gap_ms=250):
    """The body runs between the two taps. It waits for what the first one does, which is the worst case."""
    if not isinstance(target, tuple):
        target.tap(trial=True)
        target = middle(target)
    wait_until_uncovered(page, target)
    page.evaluate("sessionStorage.stoppedAt = performance.now()")
    page.touchscreen.tap(*target)
    yield
    page.evaluate("gap => (sessionStorage.stoppedAt = performance.now() + gap)", gap_ms)
    page.evaluate(NEXT_FRAMES)
    page.touchscreen.tap(*target)
    page.evaluate("delete sessionStorage.stoppedAt")
    wait_until_uncovered(page, target)


def lose_the_answer(route):
    headers = {name: value for name, value in route.request.headers.items() if name != "origin"}
    route.fetch(url=route.request.url.replace("table.test", "127.0.0.1"), headers=headers)
    route.abort()


def test_in_a_battle(tablet, server):
    prompt = tablet.locator("#prompt")
    with double_tap(tablet, middle(base(tablet, "vex"))):
        expect(tablet.locator("#figure h2")).to_have_text("vex")
    expect(tablet.locator("#figure h2")).to_have_text("vex")

    with double_tap(tablet, button(tablet, "More Stun")):
        expect(tablet.locator("#figure")).to_contain_text("Stun 1")
    expect(tablet.locator("#figure")).to_contain_text("Stun 2")
    for _ in range(2):
        tap(tablet, "Less Stun")
    expect(tablet.locator("#figure")).to_contain_text("Stun 0")
    tap(tablet, "Close")

    with double_tap(tablet, button(tablet, "Start the battle")):
        expect(prompt).to_contain_text("reaction di")
    with double_tap(tablet, prompt.get_by_text("More")):
        expect(button(tablet, "1")).to_be_visible()
    with double_tap(tablet, button(tablet, "1"), 120):
        expect(prompt.locator("output .blank")).to_have_count(1)
    expect(prompt.locator("output .blank")).to_have_count(1)

    before = server.view()["moment"]
    tap(tablet, "1")
    expect(prompt).not_to_contain_text("reaction di")
    with double_tap(tablet, button(tablet, "Undo")):
        expect(prompt).to_contain_text("reaction di")
    assert server.view()["moment"] == before

    with double_tap(tablet, button(tablet, "Pause")):
        expect(prompt).to_contain_text("Paused")
    with double_tap(tablet, button(tablet, "Resume")):
        expect(button(tablet, "Carry on")).to_be_visible()
    assert server.view()["pause"]["is_checking"]
    expect(tablet.locator("#alert")).to_be_hidden()


def test_the_key_of_a_hit_does_not_enter_the_damage_too(tablet, server):
    for answer in ("start", [1, 1]):
        server.post("/api/commands/battle/answer", version=server.view()["version"], answer=answer)
    server.post(
        "/api/commands/battle/file",
        version=server.view()["version"],
        form="options",
        values={"player_dice": "my own dice"},
    )
    expect(tablet.locator("#prompt")).to_contain_text("Quick actions")
    touch(tablet, middle(base(tablet, "vex")))
    with double_tap(tablet, button(tablet, "6")):
        expect(tablet.locator("#prompt")).to_contain_text("amage")
    assert "amage" in server.view()["prompt"]["text"]


def test_a_note_is_kept_once_when_tapped_twice_or_sent_again_after_a_lost_answer(tablet, server):
    def notes():
        return [note["text"] for note in server.get("/api/library/battles/1")["notes"]]

    def write(text):
        tablet.locator("#note").tap()
        tablet.get_by_label("Note", exact=True).last.fill(text)

    write("One")
    with double_tap(tablet, button(tablet, "Keep")):
        expect(tablet.locator("#sheet")).to_be_hidden()

    write("Two")
    tablet.route("**/annotate", lose_the_answer, times=1)
    tap(tablet, "Keep")
    expect(tablet.locator("#sheet")).to_contain_text("not answering")
    tap(tablet, "Keep")
    expect(tablet.locator("#sheet")).to_be_hidden()
    assert notes() == ["One", "Two"]


def test_terrain_is_drawn_and_saved_once(tablet, server):
    navigate(tablet, "Collection", "Terrain")
    tap(tablet, "Polygon")
    for corner in ((20, 20), (28, 20), (28, 28)):
        with double_tap(tablet, pixel(tablet, *corner), 120):
            pass
    touch(tablet, pixel(tablet, 20, 20))
    with double_tap(tablet, button(tablet, "Save")):
        expect(tablet.locator(".entry")).to_have_count(1)
    assert [len(piece["outline"]) for piece in server.get("/api/table")["terrain"]] == [3]


@pytest.mark.slow
def test_a_slow_answer_does_not_let_a_later_tap_through(tablet, server):
    waiting = []
    tablet.goto(f"http://table.test:{server.port}/campaign")
    tap(tablet, "Five Parsecs From Home")
    tap(tablet, "Make the crew")
    tablet.route("**/campaigns/answer", lambda route: waiting.append(route))
    main = tablet.locator("#prompt > button.main")
    main.tap()
    place = middle(main)
    tablet.evaluate("sessionStorage.stoppedAt = performance.now() + 1000")
    tablet.evaluate(NEXT_FRAMES)
    tablet.touchscreen.tap(*place)
    tablet.evaluate(NEXT_FRAMES)
    assert len(waiting) == 1
    waiting[0].continue_()


@pytest.mark.slow
def test_in_campaigns(tablet, server):
    def campaigns():
        return [each["is_binned"] for each in server.get("/api/campaigns/all")["campaigns"]]

    tablet.goto(f"http://table.test:{server.port}/campaign")
    tap(tablet, "Five Parsecs From Home")
    with double_tap(tablet, button(tablet, "Make the crew")):
        expect(tablet.locator("#prompt")).to_contain_text("favourite")
    assert campaigns() == [False]

    body = tablet.locator("body")
    for _ in range(2):
        revision = body.get_attribute("data-revision")
        with double_tap(tablet, tablet.locator("#prompt > button.main")):
            expect(body).not_to_have_attribute("data-revision", revision)
            revision = body.get_attribute("data-revision")
        assert server.get("/api/campaigns/1")["revision"] == revision

    server.post("/api/commands/campaigns/create", rules="five-parsecs", values={})
    tablet.get_by_role("link", name="Campaigns").tap()
    with double_tap(tablet, button(tablet, "Delete")):
        expect(button(tablet, "Bring it back")).to_be_visible()
    assert sorted(campaigns()) == [False, True]


def test_tags_are_issued_once_with_their_anchors(tablet, tmp_path):
    with ForkedServer("serve", "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/setup#print")
        anchors = tablet.get_by_label("The four corner anchors")
        for is_checked in (False, True):
            with double_tap(tablet, anchors):
                expect(anchors).to_be_checked(checked=is_checked)
            expect(anchors).to_be_checked(checked=is_checked)
        with double_tap(tablet, button(tablet, "Make the sheets")):
            expect(tablet.get_by_role("link", name="Open the PDF")).to_be_visible()
        kit = server.get("/api/files/kit.json")
        address = tablet.get_by_role("link", name="Open the PDF").get_attribute("href")
    assert (len(kit["figures"]), len(kit["spare_tags"])) == (16, 12)
    assert f"tags={'%2C'.join(str(anchor['tag']) for anchor in kit['anchors'])}" in address


@pytest.mark.slow
def test_the_second_tap_on_a_link_does_not_reach_the_next_page(tablet, server):
    with double_tap(tablet, tablet.get_by_role("link", name="Terrain")):
        expect(button(tablet, "Polygon")).to_be_visible()
        tablet.evaluate("addEventListener('pointerdown', ({ target }) => (window.tapped = target.id))")
    assert tablet.evaluate("tapped") == "tap-cover"


@pytest.mark.slow
def test_a_figure_can_be_dragged_straight_after_it_is_tapped(tablet, server):
    start, end = middle(base(tablet, "vex")), pixel(tablet, 9, 14)
    tablet.evaluate("sessionStorage.stoppedAt = performance.now()")
    tablet.touchscreen.tap(*start)
    expect(tablet.locator("#figure h2")).to_have_text("vex")
    drag_at_once(tablet, start, end)
    expect(tablet.locator("#news")).to_contain_text("vex")
    assert place_of(server, "vex") == pytest.approx([9, 14], abs=0.1)


@pytest.mark.slow
def test_a_control_that_is_scrolled_to_the_place_of_the_last_tap_can_be_tapped(tablet, server):
    tablet.set_viewport_size({"width": 390, "height": 500})
    tap(tablet, "Menu")
    place = middle(button(tablet, "Options"))
    tablet.evaluate("sessionStorage.stoppedAt = performance.now()")
    tablet.touchscreen.tap(*place)
    expect(tablet.locator("#sheet-title")).to_have_text("Options")
    tablet.evaluate(NEXT_FRAMES)
    tablet.evaluate("sessionStorage.stoppedAt = performance.now() + 400")
    tablet.evaluate(NEXT_FRAMES)
    drag_at_once(tablet, (60, 380), (60, 180))
    # A swipe with no time between its touches scrolls nothing.
    tablet.evaluate("document.querySelector('#sheet .body').scrollTop = 200")
    tablet.evaluate(NEXT_FRAMES)
    assert tablet.locator("#tap-cover").count() == 0


@pytest.mark.slow
def test_a_form_is_filed_once_when_its_answer_is_lost_and_the_page_has_seen_the_change(tablet, server):
    from_menu(tablet, "Add an objective")
    tablet.route("**/battle/file", lose_the_answer, times=1)
    save = tablet.locator("#sheet button.main")
    save.tap()
    expect(tablet.locator("#sheet")).to_contain_text("not answering")
    expect(tablet.locator("body")).to_have_attribute("data-version", server.view()["version"])
    save.tap()
    expect(tablet.locator("#sheet")).to_be_hidden()
    assert len(server.get("/api/table")["objectives"]) == 1


@pytest.mark.slow
def test_in_an_exported_replay(tablet, server, tmp_path):
    server.post("/api/commands/battle/answer", version=server.view()["version"], answer="start")
    (tmp_path / "replay.html").write_bytes(server.export(1, "html"))
    tablet.goto((tmp_path / "replay.html").as_uri())
    speed = tablet.get_by_role("button", name="Speed")
    with double_tap(tablet, speed):
        expect(speed).to_contain_text("2")
    assert speed.inner_text().startswith("2")


def test_a_device_is_paired_once(tablet, tmp_path):
    with ForkedServer("serve", "--require-pairing", "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        tablet.get_by_label("Type the code").fill(DeviceRegistry(tmp_path).devices_and_codes.player_code)
        # The page stays, as it does while a slow server is answering.
        tablet.evaluate("window.sent = 0; addEventListener('submit', (event) => (sent++, event.preventDefault()))")
        for _ in range(2):
            tablet.touchscreen.tap(*middle(button(tablet, "Pair")))
        assert tablet.evaluate("sent") == 1


@pytest.mark.slow
def test_a_journal_entry_is_kept_once_when_its_answer_is_lost(tablet, server):
    server.post("/api/commands/campaigns/create", rules="five-parsecs", values={})
    tablet.goto(f"http://table.test:{server.port}/campaign#1/journal")
    tap(tablet, "Write in the journal")
    tablet.get_by_label("Entry").fill("We left at dawn")
    tablet.route("**/campaigns/write", lose_the_answer, times=1)
    tap(tablet, "Keep")
    expect(tablet.locator("#sheet")).to_contain_text("not answering")
    tap(tablet, "Keep")
    expect(tablet.locator("#sheet")).to_be_hidden()
    expect(tablet.locator(".journal-steps .line", has_text="We left at dawn")).to_have_count(1)

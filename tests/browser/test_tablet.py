import json
import math
import re

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import base, drag, from_menu, middle, pixel, place_of, tap, touch
from tests.support.servers import ForkedServer, eventually
from tests.support.tables import crew, foe


@pytest.fixture
def open_table(tablet, tmp_path):
    """With no camera: Zoë faces a thug."""
    table = tmp_path / "table.json"
    table.write_text(json.dumps({"size": [36, 36], "figures": [crew(ZOE, 9, 9), foe("thug", 27, 9, ai="psycho")]}))
    with ForkedServer("serve", "--table", table, "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        yield server


ZOE = '<b>Zoë "Ace"</b>/?&'


def begin(page, reaction_die):
    tap(page, "Start the battle")
    expect(page.locator("#prompt")).to_contain_text("reaction di")
    page.get_by_text("More").tap()
    tap(page, reaction_die)


@pytest.mark.slow
def test_measuring_and_a_restart_on_the_demo(tablet, tmp_path):
    with ForkedServer("demo", "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        expect(tablet.locator("#standing")).to_have_text("Simulated camera")
        expect(tablet.locator("#picture")).to_have_attribute("href", re.compile("picture.jpg"))

        touch(tablet, middle(base(tablet, "vex")))
        expect(tablet.locator("#line-marks .line")).to_have_count(5)
        for mark in (".zone.reach", ".zone.extra-reach", ".zone.range", ".shade.o", ".shade.c", ".shade.h"):
            expect(tablet.locator(mark).first).to_be_visible()
        distance = math.hypot(math.dist((14.6, 8.1), (7.6, 22.3)) - 25 / 25.4, 3)
        pill = tablet.locator('.pill[data-target="gunner"]')
        expect(pill).to_have_text(f'{distance:.1f}" in cover · 5+')
        touch(tablet, middle(pill))
        expect(tablet.locator("#figure")).to_contain_text("hidden by the depot")
        tap(tablet, "Close")

        drag(tablet, middle(base(tablet, "ash")), pixel(tablet, 12, 3))
        expect(tablet.get_by_role("button", name="Undo")).to_be_enabled()
        tap(tablet, "Start the battle")
        expect(tablet.locator("#phase")).to_contain_text("Round 1")
        end = place_of(server, "ash")
        assert end == pytest.approx([12, 3], abs=0.1)

        server.kill()
        expect(tablet.locator("#alert")).to_contain_text("connection is lost")
    with ForkedServer("demo", "--data", tmp_path, port=server.port) as server:
        expect(tablet.locator("#alert")).to_be_hidden()
        assert place_of(server, "ash") == end
        tap(tablet, "Roll")
        expect(tablet.locator("#news")).to_contain_text("Reaction dice")


def test_names_stay_text_and_a_finger_moves_figures_with_no_camera(tablet, open_table):
    zoe = middle(tablet.locator(".player .base"))
    touch(tablet, zoe)
    expect(tablet.locator("#figure h2")).to_have_text(ZOE)
    expect(tablet.locator(".pill")).to_contain_text("5+")
    drag(tablet, middle(base(tablet, "thug")), (zoe[0] + 90, zoe[1]))
    expect(tablet.locator(".pill")).to_contain_text("3+")
    tablet.get_by_role("button", name="More Stun").dblclick()
    expect(tablet.locator(".figure.player")).to_contain_text("Stun 2")


def test_a_shot_takes_two_taps_and_a_second_tablet_follows_it_and_its_undoing(tablet, second_tablet, open_table):
    other = second_tablet
    other.goto(tablet.url)
    begin(tablet, "1")
    expect(tablet.locator("#prompt")).to_contain_text("Quick actions")
    touch(tablet, middle(tablet.locator(".player .base")))
    expect(other.locator("#prompt")).to_contain_text("33% hit, 22% casualty")
    tap(tablet, "Roll")
    expect(other.locator("#news")).to_contain_text("fires the rifle at thug")
    tap(other, "Undo")
    expect(tablet.locator("#prompt")).to_contain_text("33% hit, 22% casualty")
    tablet.get_by_text("More").tap()
    tap(tablet, "Casualty")
    expect(other.locator("#prompt")).to_contain_text("You hold the field.")


def test_the_tools(tablet, open_table):
    tap(tablet, "Ruler")
    drag(tablet, middle(base(tablet, "thug")), pixel(tablet, 27, 19.5))
    expect(tablet.locator("#dragging")).to_have_text('10.0"')
    tap(tablet, "What if")
    touch(tablet, pixel(tablet, 12, 9))
    expect(tablet.locator("#overlay")).to_contain_text('Getting there takes 3" of 4"')
    tap(tablet, "Threats")
    expect(tablet.locator(".shade.threat.o")).to_be_visible()
    tap(tablet, "Preview")
    expect(tablet.locator("#overlay")).to_contain_text('thug moves 4"')
    assert place_of(open_table, "thug") == [27, 9]


def test_an_order_is_read_aloud(tablet, open_table):
    tablet.evaluate("() => { window.said = []; speechSynthesis.speak = (it) => (said.push(it.text), it.onend()); }")
    expect(tablet.locator("#prompt")).to_contain_text("Set up")
    tap(tablet, "Menu")
    tablet.get_by_label("Read the battle aloud").check()
    tap(tablet, "Close")
    begin(tablet, "6")
    expect(tablet.locator("#prompt")).to_contain_text("thug: four inches")
    (order,) = (text for text in tablet.evaluate("said") if text.startswith("thug"))
    assert "four inches" in order
    assert order.endswith(f"the rifle at {ZOE}, needing five or more.")


def test_a_refused_form_keeps_what_was_typed(tablet, open_table):
    expect(tablet.locator("#prompt")).to_contain_text("Set up")
    from_menu(tablet, "New weapon")
    tablet.get_by_label("Name").fill("rifle")
    tablet.get_by_label("Range in inches").fill("40")
    tablet.get_by_label("Shots").fill("1")
    tablet.get_by_label("Add to Traits").select_option("heavy")
    tap(tablet, "Save")
    expect(tablet.locator("#sheet .warning")).to_contain_text("is taken")
    tablet.get_by_label("Name").fill("long rifle")
    tap(tablet, "Save")
    expect(tablet.locator("#sheet")).to_be_hidden()
    from_menu(tablet, "long rifle")
    expect(tablet.get_by_label("Range in inches")).to_have_value("40")
    expect(tablet.get_by_role("button", name="Remove heavy")).to_be_visible()


def test_the_view_turns_to_the_player_and_a_figure_moves_by_keyboard(tablet, open_table):
    expect(tablet.locator(".figure.enemy .spikes")).to_have_count(1)
    expect(tablet.locator(".figure.player .spikes")).to_have_count(0)
    tap(tablet, "Menu")
    tablet.get_by_label("I am standing at").select_option("the right")
    tablet.get_by_label("Theme").select_option("light")
    tablet.reload()
    expect(tablet.locator("body")).to_have_css("background-color", "rgb(241, 237, 227)")
    assert middle(base(tablet, "thug")) == pytest.approx(pixel(tablet, 9, 9), abs=1)
    drag(tablet, middle(base(tablet, "thug")), pixel(tablet, 20, 6))
    eventually(lambda: place_of(open_table, "thug") == pytest.approx([30, 20], abs=0.1))
    expect(tablet.locator("#news")).to_contain_text("thug")

    tablet.locator('[data-id="thug"]').focus()
    for key in ("Shift+ArrowUp", "Shift+ArrowUp", "Enter"):
        tablet.keyboard.press(key)
    inches = 60 * 36 / tablet.locator("#mat").bounding_box()["width"]
    eventually(lambda: place_of(open_table, "thug") == pytest.approx([30 - inches, 20], abs=0.1))


def test_an_answer_that_is_cut_off_is_asked_for_again(tablet, tmp_path):
    tablet.route("**/views/setup", lambda route: route.fulfill(content_type="application/json", body='{"done'), times=1)
    with ForkedServer("demo", "--data", tmp_path) as server:
        tablet.goto(f"http://table.test:{server.port}/setup#print")
        expect(tablet.locator("body")).to_contain_text("Paper")


@pytest.mark.slow
def test_a_form_has_counters_and_switches_and_folds_what_is_rare(tablet, demo):
    tablet.goto(f"http://table.test:{demo.port}/battle")
    from_menu(tablet, "Options")
    fold = tablet.locator("details", has_text="House rules")
    counter = fold.locator(".stepper").first
    expect(counter).to_be_hidden()
    fold.locator("summary").tap()
    for step in ("Increase", "Increase", "Decrease"):
        counter.get_by_role("button", name=step).tap()
    tablet.get_by_label("Overkill").check()
    tap(tablet, "Save")
    expect(tablet.locator("#sheet")).to_be_hidden()
    options = {each["field"]: each["value"] for each in demo.get("/api/forms/options")["controls"]}
    assert (options["hit_close"], options["overkill"]) == (4, True)

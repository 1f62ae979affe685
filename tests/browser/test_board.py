"""What is drawn on the table: its labels and its motion."""

import json
from contextlib import contextmanager
from itertools import combinations

import pytest
import shapely
from playwright.sync_api import expect

from tests.support.crowds import crowded_table
from tests.support.servers import ForkedServer
from tests.support.tables import crew, foe, table_of

# Gives the board's box and those of its labels, after the page has drawn what it has been asked to.
BOXES = """async () => {
  await document.fonts.ready;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  dispatchEvent(new Event("display-change"));
  return [...document.querySelectorAll("#board, #board .caption, .whole:not([hidden])")].map((each) => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    return [left, top, right, bottom];
  });
}"""
COUNT_MOTION = """
window.played = [];
const animate = Element.prototype.animate;
Element.prototype.animate = function (...given) {
  if (this.closest("#motion")) played.push(this.classList[0]);
  return animate.apply(this, given);
};
"""


@contextmanager
def opened(page, folder, table):
    (folder / "table.json").write_text(json.dumps(table.as_json()))
    with ForkedServer("serve", "--table", folder / "table.json", "--data", folder) as server:
        page.goto(f"http://table.test:{server.port}/battle")
        expect(page.locator(".figure")).to_have_count(len(table.figures))
        yield server


def assert_labels_are_apart(page, least):
    board, *labels = (shapely.box(*each) for each in page.evaluate(BOXES))
    assert len(labels) >= least
    assert [each.bounds for each in labels if not board.covers(each)] == []
    assert [(one.bounds, other.bounds) for one, other in combinations(labels, 2) if one.intersects(other)] == []


@pytest.mark.parametrize("spread", [5, pytest.param(18, marks=pytest.mark.slow)])
def test_labels_never_overlap_on_a_crowded_table(tablet, tmp_path, spread):
    with opened(tablet, tmp_path, crowded_table(spread, spread)):
        for width, height, least, standpoint in (1180, 820, 20, "my own edge"), (390, 844, 8, "the right"):
            tablet.set_viewport_size({"width": width, "height": height})
            tablet.evaluate("edge => localStorage.setItem('tablesight-standpoint', edge)", standpoint)
            assert_labels_are_apart(tablet, least)

            figure = tablet.locator('[data-id="f58"]')
            figure.press("Enter")
            expect(tablet.locator("#line-marks .line")).to_have_count(30)
            for zoom in "++0":
                assert_labels_are_apart(tablet, 4)
                expect(figure.locator(".name")).to_contain_text("58")
                figure.press(zoom)
            figure.press("Enter")
            expect(tablet.locator("#line-marks .line")).to_have_count(0)


def test_a_shot_plays_once_and_not_on_an_undo_or_a_reload(tablet, tmp_path):
    tablet.emulate_media(reduced_motion="no-preference")
    tablet.add_init_script(COUNT_MOTION)
    with opened(tablet, tmp_path, table_of(crew("vex", 9, 9), foe("thug", 9, 15), foe("boss", 30, 30))) as server:

        def played_after(command, **fields):
            server.post(f"/api/commands/battle/{command}", version=server.view()["version"], **fields)
            expect(tablet.locator("body")).to_have_attribute("data-version", server.view()["version"])
            return tablet.evaluate("played.splice(0)")

        assert [played_after("answer", answer=each) for each in ("start", [1], "act:vex")] == [[], [], []]
        assert played_after("answer", answer="casualty") == ["tracer", "hit", "casualty"]
        expect(tablet.locator("#motion > *")).to_have_count(0)
        shot = server.view()["moment"]
        tablet.reload()
        expect(tablet.locator(".figure")).to_have_count(2)
        assert tablet.evaluate("played") == []
        assert played_after("drag", figure="boss", to=[28, 30]) == []
        assert played_after("go-to", moment=shot) == []
        assert server.view()["events"]


def test_nothing_moves_when_the_tablet_asks_for_reduced_motion(tablet, tmp_path):
    tablet.add_init_script(COUNT_MOTION)
    with opened(tablet, tmp_path, table_of(crew("vex", 9, 9), foe("thug", 9, 15), foe("boss", 30, 30))) as server:
        for answer in "start", [1], "act:vex", "casualty":
            server.post("/api/commands/battle/answer", version=server.view()["version"], answer=answer)
            expect(tablet.locator("body")).to_have_attribute("data-version", server.view()["version"])
        assert [each["kind"] for each in server.view()["events"]] == ["hit", "casualty"]
        assert tablet.evaluate("played") == []
        expect(tablet.locator("#news .casualty")).to_have_css("animation-name", "none")

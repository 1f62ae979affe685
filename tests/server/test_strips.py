"""Giving out strips, putting miniatures on them, and printing them again."""

import numpy as np
import pytest

from tests.support.paper import pages_of, tags_on


def room_between_the_tags(fresh, tab):
    """In millimetres, on the strip as it is printed."""
    (page,) = pages_of(fresh.download("tablesight-tags.pdf", tags=tab))
    lower, upper = sorted((corners[:, 1] for _, corners in tags_on(page, fresh.kit.dictionary)), key=np.mean)
    return upper.min() - lower.max()


@pytest.mark.parametrize(
    ("values", "length"),
    [({"base_mm": 40}, 40), ({"base_mm": 30}, 30), ({"shape": "rectangular", "length_mm": 50}, 50)],
)
def test_a_larger_base_is_reprinted_with_its_tags_clear_of_it(fresh, values, length):
    strip = fresh.print_tags().figures[0]
    fresh.download("tablesight-tags.pdf")
    saved = fresh.run("save-miniature", id=strip.id, values={"name": "Ogre"} | values)
    assert fresh.view("setup")["stock"]["unprinted"] == [strip.tab]
    assert room_between_the_tags(fresh, strip.tab) == pytest.approx(length + 4.4, abs=0.3)
    assert saved["reprint"] == strip.tab


def test_a_strip_that_still_fits_is_kept_and_a_mistyped_base_can_be_taken_back(fresh):
    strip = fresh.print_tags().figures[0]
    for base_mm in (20, 26):
        assert fresh.run("save-miniature", id=strip.id, values={"base_mm": base_mm})["reprint"] is None
    for base_mm in (250, 25):
        fresh.run("save-miniature", id=strip.id, values={"base_mm": base_mm})
    assert fresh.kit.figures[0].as_json()["tags"] == strip.as_json()["tags"]


def test_a_miniature_from_the_roster_gets_a_strip_that_suits_its_base(fresh):
    strip = fresh.print_tags().figures[0]
    fresh.upload("roster", "Name,Base\nOgre,40")
    fresh.run("save-miniature", id=strip.id, values={"stands_for": "Ogre"})
    assert room_between_the_tags(fresh, strip.tab) == pytest.approx(44.4, abs=0.3)


def test_tags_that_were_stored_under_a_base_are_moved_out(fresh):
    strip, *others = fresh.print_tags().figures
    fresh.app.collection.change_kit(fresh.kit.changed(figures=[strip.model_copy(update={"base_mm": 40}), *others]))
    fresh.restart()
    assert room_between_the_tags(fresh, strip.tab) == pytest.approx(44.4, abs=0.3)
    assert fresh.kit.as_json()["figures"][1:] == [each.as_json() for each in others]


def test_so_are_those_of_a_miniature_from_a_kit_file(running):
    vex, *others = running.session.kit.figures
    running.app.collection.change_kit(
        running.session.kit.changed(figures=[vex.model_copy(update={"base_mm": 40}), *others])
    )
    running.restart()
    assert [tag.offset_mm for tag in running.session.kit.figures[0].tags] == [(0, -27), (0, 27)]


def test_in_practice_a_miniature_stays_on_the_table_when_it_is_picked_from_the_roster_or_deleted(fresh):
    def in_view():
        fresh.app.camera.loop.read_frame()
        return [each for each in fresh.view("miniatures")["miniatures"] if each["is_in_view"]]

    fresh.run("choose-camera", source="simulated")
    fresh.print_tags()
    fresh.upload("roster", "Name\nBram")
    fresh.run("practise", bring="miniature")
    (strip,), place = in_view(), fresh.app.camera.state.simulation.table.figures[0].at
    fresh.run("save-miniature", id=strip["id"], values={"stands_for": "Bram"})
    (bram,) = in_view()
    assert (bram["name"], fresh.battle.figure("Bram").at) == ("Bram", pytest.approx(place, abs=0.05))
    fresh.run("delete-miniature", id=bram["id"])
    assert ([(each["tab"], each["is_blank"]) for each in in_view()], fresh.battle.figures) == (
        [(strip["tab"], True)],
        (),
    )


def test_an_order_is_filled_once_and_what_was_never_downloaded_is_in_the_next_pdf(fresh):
    batches, anchors = [{"design": "twin", "count": 2, "size_mm": 10}], {each.tag for each in fresh.kit.anchors}
    first, again = (fresh.run("issue-tags", batches=batches, anchors=True, order="a") for _ in range(2))
    assert (len(fresh.kit.figures), again["sheet"]) == (2, first["sheet"])
    fresh.restart()
    sheet = fresh.run("issue-tags", batches=batches, order="b")["sheet"]
    (page,) = pages_of(fresh.download("tablesight-tags.pdf", tags=",".join(map(str, sheet))))
    assert {code for code, _ in tags_on(page, fresh.kit.dictionary)} == fresh.kit.codes > anchors
    last = fresh.run("issue-tags", batches=batches, order="c")
    assert sorted(last["sheet"]) == last["codes"]

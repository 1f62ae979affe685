from collections import Counter
from itertools import combinations

import cv2
import numpy as np
import pytest

from engine.table.records import InputError
from tests.support.paper import pages_of, sides_of, tags_on
from vision.printing.cutouts import cutouts
from vision.printing.issuing import available, issue
from vision.printing.sheets import PAPERS, pack, pdf_of, printed_board
from vision.printing.stock import LARGE_COLLECTION, SMALL_COLLECTION, Batch, new_kit, stocked
from vision.reading.anywhere import read_anywhere
from vision.reading.codes import dictionary

EVERY_DESIGN = [
    *(
        Batch(design="twin", count=2, size_mm=size, base_mm=base)
        for size, base in ((8, 20), (10, 25), (16, 60), (12, (25, 50)))
    ),
    *(Batch(design="single", count=2, size_mm=11, base_mm=base) for base in (32, (20, 20))),
    Batch(design="vehicle", count=2, size_mm=20),
    Batch(design="terrain", count=3, size_mm=26),
]


def kit_of(codes):
    return stocked(new_kit((48, 36), codes), EVERY_DESIGN)


@pytest.mark.parametrize(
    ("paper", "codes"), [("a4", SMALL_COLLECTION), ("letter", SMALL_COLLECTION), ("a4", LARGE_COLLECTION)]
)
def test_every_tag_reads_back_at_its_size_and_every_strip_is_as_the_kit_says(paper, codes):
    kit = kit_of(codes)
    pages = pages_of(pdf_of(cutouts(kit), codes, paper))
    assert np.array(pages[0].shape) / 8 == pytest.approx({"a4": (297, 210), "letter": (279.4, 215.9)}[paper], abs=0.2)
    found = [each for page in pages for each in tags_on(page, codes)]
    tags = (*kit.tags, *kit.spare_tags)
    assert Counter(code for code, _ in found) == Counter(tag.tag for tag in tags)
    sizes = {tag.tag: tag.size_mm for tag in tags}
    assert max(np.abs(sides_of(corners) - sizes[code]).max() for code, corners in found) < 0.2
    for figure in (each for each in kit.figures if len(each.tags) == 2):
        rear, front = sorted((corners for code, corners in found if code == figure.tags[0].tag), key=np.mean)
        assert front - rear == pytest.approx(25.4 * (figure.tags[1].corners - figure.tags[0].corners)[:, :2], abs=0.2)


def test_an_anchor_card_in_its_corner_puts_the_tag_where_the_kit_says():
    kit = new_kit((48, 36))
    ((page,), (placed,)) = pages_of(pdf_of(cutouts(kit), kit.dictionary, "a4")), pack(cutouts(kit), "a4")
    found = dict(tags_on(page, kit.dictionary))
    for anchor, (cutout, lower_left), is_far in zip(kit.anchors, placed, ((0, 0), (1, 0), (1, 1), (0, 1)), strict=True):
        on_the_card = found[anchor.tag] - lower_left - np.multiply(is_far, cutout.size)
        assert on_the_card / 25.4 + np.multiply(is_far, kit.size) == pytest.approx(anchor.corners[:, :2], abs=0.01)


@pytest.mark.parametrize("ground", ["black", "white", "busy"])
def test_cut_on_or_just_outside_their_lines_they_read_on_any_ground(ground):
    kit = kit_of(SMALL_COLLECTION)
    pieces = [each for each in cutouts(kit) if each.tags[0].size_mm < 40]
    (page, *_), (placed, *_) = pages_of(pdf_of(pieces, kit.dictionary, "a4")), pack(pieces, "a4")
    busy = cv2.resize(np.random.default_rng(1).integers(0, 255, (200, 150), np.uint8), page.shape[::-1])
    table = {"black": np.full_like(page, 10), "white": np.full_like(page, 250), "busy": busy}[ground]
    for number, (cutout, (x, y)) in enumerate(placed):
        slack = 8 * (number % 2)
        rows = slice(len(page) - round(8 * (y + cutout.size[1])) - slack, len(page) - round(8 * y) + slack)
        columns = slice(round(8 * x) - slack, round(8 * (x + cutout.size[0])) + slack)
        table[rows, columns] = page[rows, columns]
    photo = cv2.GaussianBlur(cv2.resize(table, None, fx=0.42, fy=0.42, interpolation=cv2.INTER_AREA), (0, 0), 0.6)
    printed = Counter(tag.tag for cutout, _ in placed for tag in cutout.tags)
    assert Counter(seen.tag for seen in read_anywhere(photo, kit.dictionary)) == printed


@pytest.mark.parametrize("paper", PAPERS)
def test_the_board_and_the_ruler_are_true(paper):
    (page,) = pages_of(pdf_of([], SMALL_COLLECTION, paper, with_board=True))
    view = printed_board().find(page)
    assert len(view.points) == 24
    assert (view.pixels - view.pixels[0]) / 8 == pytest.approx((view.points - view.points[0])[:, :2], abs=0.2)
    for height, ticks, span in ((26.6, 16, 150), (21.6, 7, 152.4)):
        inked = np.flatnonzero(page[len(page) - round(8 * height)] < 200)
        assert ((np.diff(inked) > 1).sum() + 1, np.ptp(inked) / 8) == (ticks, pytest.approx(span, abs=0.3))


def test_all_the_codes_that_can_be_issued_are_four_cells_apart_however_they_are_turned():
    first = issue(SMALL_COLLECTION, [], 30)
    codes = [*first, *available(SMALL_COLLECTION, first)]
    pictures = {code: dictionary(SMALL_COLLECTION).generateImageMarker(code, 6) for code in codes}

    def apart(one, other, turns):
        return min((pictures[one] != np.rot90(pictures[other], turn)).sum() for turn in turns)

    assert len(set(codes)) > 110
    assert 17 not in codes
    assert min(apart(one, other, range(4)) for one, other in combinations(codes, 2)) == 4
    assert min(apart(code, code, range(1, 4)) for code in codes) >= 4
    assert min(apart(one, other, range(4)) for one, other in combinations(issue(SMALL_COLLECTION, [], 8), 2)) >= 6
    with pytest.raises(InputError, match="are left that are hard to confuse"):
        issue(SMALL_COLLECTION, first, 100)

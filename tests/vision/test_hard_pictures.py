"""Tables as they really are: badly cut tags, the wrong exposure, clutter, and a camera at the table's edge."""

import cv2
import numpy as np
import pytest

from calibration.optics import Optics
from tests.support.scenes import SIDE, Studio, error, trooper
from vision.frames import Frame
from vision.scanner import Scanner

SQUAD = [trooper(code) for code in range(10, 19)]
SPREAD = {f"trooper-{10 + n}": (4.5 + 5.5 * (n % 3), 4.5 + 5.5 * (n // 3), 19 * n) for n in range(9)}


def outlines(studio):
    """The pixels of every tag's black square."""
    tabs = (tag.placed(SPREAD[each.id][:2], SPREAD[each.id][2], 0) for each in studio.kit.figures for tag in each.tags)
    return [
        studio.pose.image_from_table(corners) for corners in (*(each.corners for each in studio.kit.anchors), *tabs)
    ]


def mask(studio, shape, growth):
    """Is 1 over every tag, enlarged by that factor."""
    picture = np.zeros(shape, np.uint8)
    for corners in outlines(studio):
        grown = corners.mean(axis=0) + growth * (corners - corners.mean(axis=0))
        cv2.fillConvexPoly(picture, np.rint(16 * grown).astype(np.int32), 255, cv2.LINE_AA, 4)
    return picture / np.float32(255)


def scanned(studio, grey):
    grey = np.clip(grey, 0, 255).astype(np.uint8)
    return studio.scanner.scan(Frame(grey, grey, "photo")).observations


@pytest.mark.parametrize("cells", [0.3, 0.5, 0.8])
def test_tags_with_little_margin_on_a_black_mat(cells):
    studio = Studio(SQUAD)
    grey = studio.photo(SPREAD).grey
    paper = cv2.GaussianBlur(mask(studio, grey.shape, 1 + cells / 3), (0, 0), 0.6)
    found = scanned(studio, grey * paper + 25 * (1 - paper))
    assert error(found, SPREAD) < 0.03
    assert {each.elevation for each in found.miniatures.values()} == {0}


@pytest.mark.parametrize("gain", [2.5, 5])
def test_paper_that_is_burnt_out(gain):
    studio = Studio(SQUAD)
    light = (studio.photo(SPREAD).grey / np.float32(255)) ** 2
    found = scanned(studio, 255 * np.sqrt(gain * cv2.GaussianBlur(light, (0, 0), 0.7)))
    assert error(found, SPREAD) < 0.03
    assert {each.elevation for each in found.miniatures.values()} == {0}


@pytest.mark.parametrize(("room", "least"), [(3, 9), (2.2, 8)])
def test_dim_tags_among_hundreds_of_bright_counters(room, least):
    studio, rng = Studio(SQUAD), np.random.default_rng(0)
    grey = studio.photo(SPREAD).grey
    counters = grey.copy()
    for x, y in rng.uniform(0.5, SIDE - 0.5, (700, 2)):
        cv2.circle(counters, studio.pixel(x, y), 17, 250, -1)
        cv2.putText(counters, str(rng.integers(10)), np.add(studio.pixel(x, y), (-10, 10)).tolist(), 0, 1, 10, 4)
    clear = mask(studio, grey.shape, room)
    found = scanned(studio, (0.4 * grey + 25) * clear + counters * (1 - clear))
    assert sum(error(found, {name: place}) < 0.03 for name, place in SPREAD.items()) >= least


@pytest.mark.parametrize("has_a_lens", [True, False])
def test_a_camera_at_the_edge_of_the_table(has_a_lens):
    studio = Studio([trooper(code, 14) for code in range(10, 19)], tilt=55, height=14, pixels_per_inch=130)
    scanner = Scanner(studio.kit, Optics(studio.pose.lens if has_a_lens else None))
    for places in (SPREAD, {name: (x + 0.15, y, heading) for name, (x, y, heading) in SPREAD.items()}):
        scan = scanner.scan(studio.photo(places))
        assert error(scan.observations, places) < 0.05
        assert scan.warnings == ()


def test_a_picture_that_is_well_out_of_focus():
    studio = Studio(SQUAD)
    light = (studio.photo(SPREAD).grey / np.float32(255)) ** 2
    found = scanned(studio, 255 * np.sqrt(cv2.GaussianBlur(light, (0, 0), 2.1)))
    assert error(found, SPREAD) < 0.03
    assert {each.elevation for each in found.miniatures.values()} == {0}

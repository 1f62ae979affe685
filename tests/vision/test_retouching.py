"""Painting the tags out of a synthetic scene."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.support.scenes import Studio, tower, trooper
from vision.reading.anywhere import read_anywhere
from vision.retouching import without_tags
from vision.simulation.painter import Painter


@pytest.fixture(scope="module")
def scene():
    studio = Studio((trooper(10), trooper(11, side="enemy")), (tower(50, 3),))
    table = studio.table({"trooper-10": (5, 4), "trooper-11": (6, 16), "tower-50": (14, 10)})
    frame = Painter(studio.kit, studio.pose).paint(table)
    return frame, studio.scanner.scan(frame)


def squares(scan, shape, size):
    mask = np.zeros(shape, np.uint8)
    for tag in scan.tags:
        centre = tag.corners.mean(axis=0)
        cv2.fillConvexPoly(mask, np.rint(centre + size * (tag.corners - centre)).astype(np.int32), 1)
    return mask > 0


def test_no_tag_or_paper_is_left_and_the_rest_is_unchanged(scene):
    frame, scan = scene
    original = frame.colour.copy()
    after = without_tags(frame, scan).colour
    grey = cv2.cvtColor(after, cv2.COLOR_BGR2GRAY)
    assert len(read_anywhere(frame.grey, "DICT_4X4_100")) >= 7
    assert read_anywhere(grey, "DICT_4X4_100") == []
    paper, near = (squares(scan, grey.shape, size) for size in (1.4, 2))
    assert grey[paper].max() < frame.grey[paper].max() - 40
    assert (after != original).any(axis=2)[~near].mean() < 0.0005
    assert (after == original)[~squares(scan, grey.shape, 3.2)].all()
    assert (frame.colour == original).all()


def test_paper_that_sticks_out_past_the_margin_goes_too(scene):
    frame, scan = scene
    tag = next(each for each in scan.tags if each.tag == 10)
    centre, colour = tag.corners.mean(axis=0), frame.colour.copy()
    edge = tag.corners[:2] - centre
    flap = np.rint(centre + np.vstack([1.3 * edge, 1.3 * edge[::-1] + edge.mean(axis=0)])).astype(np.int32)
    x, y = np.rint(centre + 1.2 * edge.mean(axis=0)).astype(int)
    cv2.fillConvexPoly(colour, flap, colour[y, x].tolist())
    x, y = np.rint(centre + 2.1 * edge.mean(axis=0)).astype(int)
    assert without_tags(replace(frame, colour=colour), scan).colour[y, x].min() < colour[y, x].min() - 60


def test_a_tag_that_was_read_within_a_larger_one_leaves_no_patch(scene):
    frame, scan = scene
    anchor = scan.tags[0]
    centre = anchor.corners.mean(axis=0)
    lookalike = anchor._replace(tag=30, corners=centre + 0.45 * (anchor.corners - centre))
    after = without_tags(frame, replace(scan, tags=(*scan.tags, lookalike)))
    assert (after.colour == without_tags(frame, scan).colour).all()


def test_a_sharper_grey_picture_is_painted_too(scene):
    frame, scan = scene
    small = replace(frame, colour=cv2.resize(frame.colour, None, fx=0.5, fy=0.5))
    assert read_anywhere(without_tags(small, scan).grey, "DICT_4X4_100") == []

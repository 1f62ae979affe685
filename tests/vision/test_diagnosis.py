"""Tags that are spoilt in a known way must be named with that cause, and covered or absent ones left alone."""

import cv2
import numpy as np
import pytest

from calibration.optics import Optics
from engine.table.records import InputError
from tests.support.busy_mats import busy_photo, cupboard_studio
from tests.support.scenes import Studio, trooper
from tests.support.spoiling import FAULTS, covered, hazy, shaded, shaken, spoilt, trimmed
from vision.diagnosis.causes import Cause
from vision.diagnosis.examination import unread_tags
from vision.frames import Frame
from vision.scanner import Scanner

SQUAD = [trooper(code) for code in range(10, 40)]
PLACES = {"trooper-10": (5, 6, 20), "trooper-11": (14, 12, 75), "trooper-12": (8, 15, 140)}


@pytest.fixture(scope="module")
def studio():
    return Studio(SQUAD, pixels_per_inch=50)


@pytest.fixture(scope="module")
def grey(studio):
    return studio.photo(PLACES).grey


def tabs(studio, name):
    x, y, heading = PLACES[name]
    figure = next(each for each in studio.kit.figures if each.id == name)
    return [studio.pose.image_from_table(tag.placed((x, y), heading, 0)) for tag in figure.tags]


def anchors(studio):
    return [studio.pose.image_from_table(anchor.corners) for anchor in studio.kit.anchors]


def diagnosed(studio, *pictures):
    """Scan the pictures in turn, and return the causes found in the last."""
    scanner = Scanner(studio.kit, Optics(studio.pose.lens))
    for picture in pictures:
        frame = Frame(picture, picture, "photo")
        try:
            scan = scanner.scan(frame)
        except InputError:
            scan = None
    return {(tag.label, tag.cause) for tag in unread_tags(frame, studio.kit, scan)}


def test_a_good_picture_and_a_full_cupboard_are_no_fault(studio, grey):
    assert diagnosed(studio, grey) == set()


@pytest.mark.parametrize("cause", FAULTS)
def test_a_miniature_that_was_seen(studio, grey, cause):
    assert diagnosed(studio, grey, spoilt(grey, tabs(studio, "trooper-11"), cause)) == {("trooper-11", cause)}


@pytest.mark.parametrize("cause", [Cause.MARGIN, Cause.GLARE, Cause.FOCUS])
def test_a_twin_tab(studio, grey, cause):
    assert diagnosed(studio, spoilt(grey, tabs(studio, "trooper-10")[:1], cause)) == {("one tag of trooper-10", cause)}


def test_a_miniature_that_has_never_been_read(studio, grey):
    found = diagnosed(studio, spoilt(grey, tabs(studio, "trooper-12"), Cause.MARGIN))
    assert {(label.partition(" (")[0], why) for label, why in found} == {("perhaps trooper-12", Cause.MARGIN)}


@pytest.mark.parametrize("level", [30, 140, 225])
@pytest.mark.parametrize("share", [0.5, 1])
def test_a_covered_tag_is_no_fault(studio, grey, level, share):
    hidden = [*tabs(studio, "trooper-11"), tabs(studio, "trooper-10")[0], anchors(studio)[2]]
    assert diagnosed(studio, grey, covered(grey, hidden, level, share)) <= {("trooper-11", Cause.UNKNOWN)}


def test_a_miniature_that_is_lost_for_no_known_cause_is_listed_unless_it_was_lifted(studio, grey):
    half_covered = covered(grey, tabs(studio, "trooper-11"), 30, 0.5)
    assert diagnosed(studio, grey, half_covered) == {("trooper-11", Cause.UNKNOWN)}
    assert diagnosed(studio, grey, studio.photo({"trooper-10": PLACES["trooper-10"]}).grey) == set()


def missed(studio, grey, picture, name, *, was_seen=True):
    """Return the causes found in a picture, supposing that the reader missed both tabs of this miniature."""
    scanner = Scanner(studio.kit, Optics(studio.pose.lens))
    hidden = covered(grey, tabs(studio, name), 30, 1)
    for each in (grey, hidden) if was_seen else (hidden,):
        scan = scanner.scan(Frame(each, each, "photo"))
    unread = unread_tags(Frame(picture, picture, "photo"), studio.kit, scan)
    return {(tag.label.partition(" (")[0], tag.cause) for tag in unread}


@pytest.mark.parametrize(("was_seen", "label"), [(True, "trooper-11"), (False, "perhaps trooper-11")])
@pytest.mark.parametrize(("brightness", "share"), [(0.2, 0.62), (0.35, 0.45)])
def test_a_shadow_across_a_miniature(studio, grey, brightness, share, was_seen, label):
    picture = shaded(grey, tabs(studio, "trooper-11"), brightness, share)
    assert missed(studio, grey, picture, "trooper-11", was_seen=was_seen) == {(label, Cause.SHADOW)}


def test_a_narrow_margin_on_a_mat_that_is_darker_than_the_ink(studio, grey):
    picture = trimmed(hazy(grey, 0.6), tabs(studio, "trooper-12"), 20)
    assert missed(studio, grey, picture, "trooper-12") == {("trooper-12", Cause.MARGIN)}


def test_a_shadow_on_one_of_two_tabs_is_no_fault(studio, grey):
    assert diagnosed(studio, shaded(grey, tabs(studio, "trooper-11")[:1], 0.15, 0.6)) == set()


@pytest.mark.parametrize("cause", [Cause.MARGIN, Cause.FOCUS])
def test_anchors_when_the_table_has_never_been_found(studio, grey, cause):
    names = "0 (near left)", "1 (near right)", "2 (far right)", "3 (far left)"
    assert diagnosed(studio, spoilt(grey, anchors(studio), cause)) == {(f"anchor {name}", cause) for name in names}


def test_one_anchor_under_a_reflection(studio, grey):
    assert diagnosed(studio, spoilt(grey, anchors(studio)[:1], Cause.GLARE)) == {("anchor 0 (near left)", Cause.GLARE)}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda grey: cv2.convertScaleAbs(cv2.GaussianBlur(grey, (0, 0), 1.2), alpha=4.2), Cause.BRIGHT),
        (lambda grey: cv2.convertScaleAbs(grey, alpha=8), Cause.BRIGHT),
        (lambda grey: grey // 120, Cause.DARK),
        (lambda grey: cv2.GaussianBlur(grey, (0, 0), 3), Cause.FOCUS),
        (lambda grey: cv2.GaussianBlur(grey, (0, 0), 4), Cause.FOCUS),
        (lambda grey: cv2.GaussianBlur(grey, (0, 0), 14), Cause.FOCUS),
        (lambda grey: hazy(grey, 0.12), Cause.HAZE),
        (lambda grey: hazy(grey, 0.06), Cause.HAZE),
        (lambda grey: shaken(grey, 7, 10), Cause.MOVEMENT),
        (lambda grey: shaken(grey, 14, 130), Cause.MOVEMENT),
        (lambda grey: shaken(grey, 25, 80), Cause.MOVEMENT),
    ],
)
def test_a_fault_of_the_whole_picture(studio, grey, spoil, cause):
    assert {why for _, why in diagnosed(studio, spoil(grey))} == {cause}


def test_tags_that_are_too_small():
    studio = Studio(SQUAD[:3], pixels_per_inch=13)
    assert {why for _, why in diagnosed(studio, studio.photo(PLACES).grey)} == {Cause.SIZE}


def test_a_mat_that_is_printed_with_things_like_tags_is_no_fault():
    studio = cupboard_studio()
    assert diagnosed(studio, busy_photo(studio, 1).grey) == set()


def test_counters_and_dice_are_not_taken_for_tags(studio):
    picture, rng = studio.photo({}).grey, np.random.default_rng(0)
    for x, y in rng.uniform(3, 17, (150, 2)):
        (x, y), side, (paper, ink) = studio.pixel(x, y), int(rng.integers(7, 18)), rng.permutation([235, 25]).tolist()
        cv2.rectangle(picture, (x - side, y - side), (x + side, y + side), paper, -1)
        cv2.putText(picture, rng.choice(list("8#@%&B:")), (x - side * 2 // 3, y + side // 2), 0, side / 18, ink, 2)
    assert diagnosed(studio, cv2.GaussianBlur(picture, (0, 0), 0.7)) == set()

import cv2
import numpy as np
import pytest
import shapely

from tests.support.scenes import Studio, tower, trooper
from tests.support.tables import box
from vision.footprints import BareTable
from vision.footprints.colours import colour_name
from vision.footprints.covering import flattened
from vision.frames import Frame

UNTAGGED = [
    {"id": "shed", "kind": "block", "height": 3, "outline": box(-1.5, -2, 1.5, 2)},
    {"id": "wall", "kind": "linear", "height": 1, "outline": box(-2.5, -0.2, 2.5, 0.2)},
    {"id": "wood", "kind": "area", "outline": shapely.Point(0, 0).buffer(2.5, quad_segs=3).exterior.coords[:-1]},
]
PLACES = {"shed": (16, 6, 25), "wall": (6, 4, -15), "wood": (5, 14), "tower-50": (14, 15)}
FIGURES = {"trooper-10": (10, 10), "trooper-11": (5.5, 14.5, 40)}


@pytest.fixture(scope="module")
def studio():
    return Studio([trooper(10), trooper(11)], [tower(50, 3), *UNTAGGED])


def proposals(studio, places, light):
    """The bare table's photo is 15% darker than the other, which also has a hard shadow right across it."""
    empty = Frame.of(cv2.convertScaleAbs(studio.photo({}).colour, alpha=0.85 * light), "empty")
    bare = BareTable(flattened(empty, studio.scanner.scan(empty).pose, studio.kit.size), studio.kit)
    picture = studio.photo(places).colour
    shade = np.full(picture.shape[:2], light, dtype=np.float32)
    cv2.line(shade, studio.pixel(0, 7), studio.pixel(20, 12), 0.6 * light, 130)
    frame = Frame.of((picture * cv2.GaussianBlur(shade, (0, 0), 1.5)[..., None]).astype(np.uint8), "photo")
    scan = studio.scanner.scan(frame)
    return [each.piece for each in bare.proposals(frame, scan.pose, scan.observations)]


@pytest.mark.parametrize("light", [1, 0.6])
def test_untagged_terrain_is_proposed_with_simple_outlines(studio, light):
    found = {piece.kind: piece for piece in proposals(studio, PLACES | FIGURES, light)}
    assert sorted(found) == ["area", "block", "linear"]
    for real in studio.table(PLACES).terrain[1:]:
        truth, proposal = shapely.Polygon(real.outline), shapely.Polygon(found[real.kind].outline)
        assert (truth & proposal).area / (truth | proposal).area > 0.75
        assert len(found[real.kind].outline) <= (16 if real.kind == "area" else 4)
    assert found["block"].height == pytest.approx(3, abs=0.4)


def test_figures_shadows_and_tagged_terrain_are_not_proposed(studio):
    assert proposals(studio, FIGURES | {"tower-50": (14, 15)}, 1) == []


def test_bold_print_is_not_proposed_when_the_two_photos_are_out_of_line(studio):
    rng, places = np.random.default_rng(0), {"shed": PLACES["shed"]}
    bare, photo = (studio.photo(each).colour for each in ({}, places))
    ink = np.zeros_like(bare)
    for x, y in rng.uniform(3, 17, (60, 2)):
        colour = rng.choice([1, 120, 250], 3).tolist()
        cv2.putText(ink, str(rng.integers(100)), studio.pixel(x, y), 0, 2.5, colour, 12)
    is_printed, is_open = ink > 0, cv2.blur(cv2.absdiff(bare, photo), (5, 5)).max(axis=2, keepdims=True) < 8
    before, now = Frame.of(np.where(is_printed, ink, bare), "bare"), np.where(is_printed & is_open, ink, photo)
    frame = Frame.of(cv2.GaussianBlur(now, (0, 0), 0.8), "photo")
    scan = studio.scanner.scan(frame)
    # A lens that was estimated differently puts the bare mat up to 0.2" out.
    flat = flattened(before, scan.pose, studio.kit.size)
    y, x = np.indices(flat.shape[:2], dtype=np.float32)
    askew = cv2.remap(flat, x + 6 * np.sin(y / 200), y + 5 * np.cos(x / 250), cv2.INTER_CUBIC, None, cv2.BORDER_REFLECT)
    (found,) = BareTable(askew, studio.kit).proposals(frame, scan.pose, scan.observations)
    truth, proposal = shapely.Polygon(studio.table(places).terrain[0].outline), shapely.Polygon(found.piece.outline)
    assert (truth & proposal).area / (truth | proposal).area > 0.7


@pytest.mark.parametrize(
    ("pixels", "name"),
    [
        ([(30, 30, 180)] * 2 + [(40, 25, 170)] * 2 + [(90, 90, 90)], "red"),
        ([(160, 80, 30)], "blue"),
        ([(40, 110, 50)], "green"),
        ([(70, 120, 160)], None),
        ([(120, 110, 100)], None),
        ([(30, 30, 180), (160, 80, 30)], None),
    ],
)
def test_only_a_strong_and_even_colour_is_named(pixels, name):
    assert colour_name(np.array(pixels, np.uint8)) == name


def test_a_proposal_keeps_its_colour(studio):
    bare, photo = (studio.photo(each).colour for each in ({}, {"shed": PLACES["shed"]}))
    is_the_shed = cv2.absdiff(bare, photo).max(axis=2, keepdims=True) > 25
    frame = Frame.of(np.where(is_the_shed, np.array([30, 30, 180], np.uint8), photo), "photo")
    scan = studio.scanner.scan(frame)
    mat = BareTable(flattened(Frame.of(bare, "bare"), scan.pose, studio.kit.size), studio.kit)
    assert mat.proposals(frame, scan.pose, scan.observations)[0].as_terrain().as_json()["colour"] == "red"

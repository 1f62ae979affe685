"""A live camera at ten frames a second, with hands in the way."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.optics import Optics
from calibration.pose import Pose
from tests.support.scenes import Studio, error, tag, tower, trooper
from tests.support.tables import box
from vision.frames import Frame
from vision.scanner import Scanner
from vision.simulation.painter import Painter

A, B, C = "trooper-10", "trooper-11", "trooper-12"
HOUSE = {"id": "house", "kind": "interior", "height": 3, "roof": True, "outline": box(-2, -2, 2, 2)}
ROOF_TAG = tag(51, 20, 25, 25, lift_mm=76.2)
PLACES = {A: (5, 5, 20), B: (8, 12, 80), "tower-50": (14, 14)}


class Film:
    def __init__(self, places=PLACES, studio=None):
        self.studio = studio or Studio(
            [trooper(10), trooper(11), trooper(12)], [tower(50, 3), HOUSE | {"tags": [ROOF_TAG]}]
        )
        self.clock, self.places = 0, places
        self.run(5)

    def run(self, frames, places=None, touch_up=None):
        """Return the observations after each frame."""
        self.places, history = places or self.places, []
        for _ in range(frames):
            picture = self.studio.photo(self.places).colour
            self.clock += 1
            self.scan = self.studio.scanner.scan(
                Frame.of(touch_up(picture) if touch_up else picture, "film", self.clock / 10)
            )
            history.append(self.scan.observations)
        return history

    def arm(self, x, y, shoulder=(10, -4)):
        def paint(picture):
            cv2.line(picture, self.studio.pixel(*shoulder), self.studio.pixel(x, y), (110, 135, 185), 130)
            return cv2.circle(picture, self.studio.pixel(x, y), 120, (105, 130, 180), -1)

        return paint

    def state(self, name):
        found = self.scan.observations
        return {**found.miniatures, **found.terrain}[name].presence.name.lower()

    def without(self, name):
        return {other: place for other, place in self.places.items() if other != name}


def places_of(name, history):
    return list(dict.fromkeys(found.miniatures[name].at for found in history))


def test_a_still_table_never_changes_through_noise_and_changing_light():
    film = Film()
    first = film.scan.observations
    for light in (1, 0.95, 0.88, 0.8, 0.5, 1.05):
        assert set(
            map(id, film.run(3, touch_up=lambda picture, light=light: cv2.convertScaleAbs(picture, alpha=light)))
        ) == {id(first)}


def test_a_quarter_inch_nudge_is_one_move_within_half_a_second():
    film = Film()
    history = film.run(5, PLACES | {A: (5.25, 5, 20)})
    assert places_of(A, history) == [pytest.approx((5, 5), abs=0.02), pytest.approx((5.25, 5), abs=0.02)]
    assert all(found.miniatures[A].is_seen for found in history)


def test_a_figure_slid_across_the_table_is_reported_once_where_it_stops():
    film = Film()
    history = [found for step in range(1, 9) for found in film.run(1, PLACES | {A: (5 + step / 2, 5, 20)})]
    assert places_of(A, history + film.run(4)) == [pytest.approx((5, 5), abs=0.02), pytest.approx((9, 5), abs=0.02)]


def test_a_figure_held_still_in_the_air_has_not_moved():
    film = Film()
    assert len(places_of(A, film.run(10, PLACES | {A: (9, 5, 20, 3)}))) == 1


def test_a_figure_on_terrain_with_no_tag_is_placed_by_its_size_and_is_less_certain():
    film = Film()
    film.run(25, PLACES | {A: (3, 8, 20, 3)})
    figure = film.scan.observations.miniatures[A]
    assert figure.elevation == pytest.approx(3, abs=0.5)
    assert error(film.scan.observations, {A: (3, 8)}) < figure.uncertainty
    assert figure.uncertainty > 2 * film.scan.observations.miniatures[B].uncertainty


def test_a_hand_moves_nothing_and_kills_nobody():
    film = Film()
    history = [found for x in (2, 3, 4, 5) for found in film.run(1, touch_up=film.arm(x, 5))]
    history += film.run(6, touch_up=film.arm(5, 5))
    assert (film.state(A), film.state(B)) == ("hidden", "seen")
    history += film.run(1)
    assert film.state(A) == "seen"
    assert len(places_of(A, history)) == 1


def test_a_figure_taken_away_by_hand_is_lifted_off_once_the_hand_has_gone():
    film = Film()
    film.run(25, touch_up=film.arm(7.6, 4))
    film.run(5, film.without(A), film.arm(5, 5))
    assert film.state(A) == "hidden"
    film.run(7)
    assert film.state(A) == "lifted"
    film.run(5, film.places | {A: (-0.8, 10)})
    assert (film.state(A), error(film.scan.observations, {A: (5, 5)}) < 0.02) == ("lifted", True)


def test_a_figure_whose_tabs_are_covered_by_dice_is_only_hidden():
    film = Film(PLACES | {A: (5, 5, 0)})

    def dice(picture):
        for y in (4.23, 5.77):
            cv2.circle(picture, film.studio.pixel(5, y), 17, (30, 30, 200), -1)
        return picture

    film.run(6, touch_up=dice)
    assert film.state(A) == "hidden"


def test_a_gun_across_both_tabs_does_not_lose_the_figure():
    film = Film({A: (5, 5, 0)})
    ends = film.studio.pixel(5.03, 4.1), film.studio.pixel(5.03, 5.9)
    film.run(8, {A: (5, 5, 0)}, lambda picture: cv2.line(picture, *ends, (40, 40, 40), 3))
    assert film.state(A) == "seen"
    assert list(film.scan.observations.miniatures) == [A]


def test_covered_anchors_do_no_harm():
    film = Film()

    def both_arms(picture):
        return film.arm(1.2, 1.2)(film.arm(18.8, 1.2)(film.arm(1.2, 18.8, (-4, 18))(picture)))

    film.run(5, PLACES | {B: (9, 13, 80)}, both_arms)
    assert error(film.scan.observations, film.places) < 0.02
    assert film.scan.warnings == ()


@pytest.mark.parametrize("degrees", [0.05, 1])
def test_a_bumped_camera_finds_itself_again_and_moves_nothing(degrees):
    film = Film()
    before = film.scan.observations
    bump(film, degrees)
    assert film.run(4)[-1] is before
    assert error(film.run(5, PLACES | {A: (6, 6, 20)})[-1], film.places) < 0.02


def bump(film, degrees=1):
    pose, turn = film.studio.pose, cv2.Rodrigues(np.radians([degrees, 0, degrees]))[0]
    film.studio.painter = Painter(film.studio.kit, Pose(pose.lens, turn @ pose.rotation, pose.position))


@pytest.mark.parametrize("knock", [0.5, 1, 3])
def test_a_knocked_anchor_moves_nothing_even_after_darkness_and_a_bump(knock):
    film = Film()
    before, studio = film.scan.observations, film.studio
    knocked = studio.kit.anchors[0].model_copy(update={"at": (1.2 + knock, 1.2)})
    studio.kit = studio.kit.model_copy(update={"anchors": (knocked, *studio.kit.anchors[1:])})
    bump(film, 0)
    film.run(2)
    film.run(1, touch_up=np.zeros_like)
    assert film.run(8)[-1] == before
    bump(film)
    assert film.run(8)[-1] == before
    assert film.scan.warnings == ("anchor 0 is not where the kit says, and is being ignored",)


@pytest.mark.parametrize("upset", [bump, lambda film: film.run(4, touch_up=np.zeros_like)], ids=["a bump", "darkness"])
def test_a_figure_taken_away_during_an_upset_is_lifted_off(upset):
    film = Film()
    upset(film)
    film.run(12, film.without(A))
    assert (film.state(A), film.state(B)) == ("lifted", "seen")


def test_figures_on_roofs_raise_no_warning_while_their_buildings_settle():
    studio = Studio([trooper(10), trooper(11), trooper(12)], [tower(50, 3)])
    places = {"tower-50": (14, 14), A: (15.2, 13, 0, 3), B: (13.6, 12.6, 90, 3), C: (15, 15.3, 90, 3)}
    scans = [studio.scanner.scan(replace(studio.photo(places), taken=tenths / 10)) for tenths in range(10)]
    assert {scan.warnings for scan in scans} == {()}
    assert [each.elevation for each in scans[-1].observations.miniatures.values()] == [3, 3, 3]


def test_a_slow_arm_or_a_tape_measure_lifts_nothing():
    film, states = Film(), set()
    for x in np.arange(2, 17, 1.5):
        film.run(10, touch_up=film.arm(x, 15))
        states |= {film.state(name) for name in PLACES}
    ends = film.studio.pixel(6.5, 1), film.studio.pixel(3.5, 9)
    film.run(10, touch_up=lambda picture: cv2.line(picture, *ends, (60, 190, 200), 62))
    assert states | {film.state(A)} == {"seen", "hidden"}


def test_the_wrong_camera_height_is_pointed_out_and_trusted_less():
    studio = Studio([trooper(10), trooper(11)], [tower(50, 4), tower(51, 3)])
    photo = studio.photo({"tower-50": (15, 14), "tower-51": (5, 5), A: (16, 13, 90, 4), B: (6, 4, 90, 3)})
    scan = Scanner(studio.kit, Optics(height=75)).scan(photo)
    assert "look the wrong size" in scan.warnings[0]
    assert scan.trust.on_a_roof >= 0.3


def test_darkness_holds_everything_and_says_why():
    film = Film()
    film.run(6, touch_up=np.zeros_like)
    assert "too few anchors" in film.scan.warnings[0]
    assert (film.state(A), error(film.scan.observations, PLACES) < 0.02) == ("hidden", True)
    film.run(7)
    assert (film.state(A), film.scan.warnings) == ("seen", ())


def test_moved_terrain_takes_its_outline_and_its_occupant_along():
    film = Film(PLACES | {C: (15, 13, 90, 3)})
    film.run(10, PLACES | {"tower-50": (14, 6), C: (15, 5, 90, 3)})
    assert film.scan.observations.terrain["tower-50"].piece.outline[0] == pytest.approx((12, 4), abs=0.03)
    assert (error(film.scan.observations, film.places) < 0.03, film.scan.observations.miniatures[C].elevation) == (
        True,
        3,
    )


@pytest.mark.parametrize(
    "put_down", [(11, 4, 30, 0), (14, 14, 30, 3), (11, 4, 30, 5)], ids=["on the table", "on a neighbour", "in the air"]
)
def test_a_roof_put_down_nearby_moves_neither_its_house_nor_those_inside(put_down):
    places = {"house": (5, 12), "tower-50": (14, 14), A: (5, 12, 0, 0)}
    film = Film(places)
    assert film.scan.observations.miniatures == {}
    roof = HOUSE | {"id": "roof", "kind": "block", "roof": False, "height": 0.1, "tags": [ROOF_TAG | {"lift_mm": 2.6}]}
    film.studio, watching = Studio([trooper(10)], [tower(50, 3), HOUSE | {"roof": False}, roof]), film.studio
    film.studio.scanner = watching.scanner
    film.run(25, places | {"roof": put_down})
    assert error(film.scan.observations, places) < 0.03
    assert (film.state("house"), film.scan.observations.miniatures[A].elevation) == ("hidden", 0)


def test_one_code_on_two_figures_is_a_warning_and_nothing_jumps():
    film = Film()
    twins = film.studio.table(PLACES)
    copy = twins.figure(A).model_copy(update={"at": (12, 4)})
    film.studio.table = lambda places: twins.model_copy(update={"figures": (copy, *twins.figures)})
    assert len(places_of(A, film.run(8))) == 1
    assert film.scan.warnings == ("the tag of trooper-10 is in two places; two pieces must not share a tag",)


def test_a_hard_shadow_across_both_tabs_and_dim_light_still_read():
    studio = Studio([trooper(code) for code in range(10, 16)])
    places = {f"trooper-{10 + n}": (3.5 + 2.6 * n, 10, 90) for n in range(6)}
    picture = studio.photo(places).colour
    shade = np.ones(picture.shape[:2], dtype=np.float32)
    cv2.fillPoly(shade, [np.array([studio.pixel(*corner) for corner in box(2.5, 10, 17.5, 16)])], 0.3)
    dim = picture * cv2.GaussianBlur(shade, (0, 0), 1)[..., None] * 0.5
    assert error(studio.scanner.scan(Frame.of(dim.astype(np.uint8), "dim")).observations, places) < 0.03


def test_under_a_moving_highlight_it_is_the_right_figure_or_none():
    film = Film({A: (10, 10, 90)}, Studio([trooper(code) for code in range(10, 60)]))
    rows, columns = np.indices(film.studio.pose.lens.image_size[::-1], dtype=np.float32, sparse=True)

    def glare(x):
        u, v = film.studio.pixel(x, 10)
        glow = 260 * np.exp(-((columns - u) ** 2 + (rows - v) ** 2) / 200)
        return lambda picture: np.minimum(picture + glow[..., None], 255).astype(np.uint8)

    history = [found for x in np.arange(8.8, 11.2, 0.15) for found in film.run(4, touch_up=glare(x))]
    assert {name for found in history for name in found.miniatures} == {A}
    assert len(places_of(A, history)) == 1


@pytest.mark.parametrize(
    ("optics", "height"), [(Optics(height=40.3), 40), (Optics(), 40), (Optics(), 24)], ids=["a tape", "nothing", "wide"]
)
def test_with_no_lens_the_tags_refine_it_and_the_stated_doubt_holds(optics, height):
    studio = Studio([trooper(code) for code in range(10, 16)], [tower(50, 4), tower(51, 2)], tilt=6, height=height)
    places = {"tower-50": (15, 14), "tower-51": (5, 5), A: (16, 13, 90, 4), B: (6, 4, 90, 2), C: (10, 10, 0)}
    places |= {"trooper-13": (3, 16, 40), "trooper-14": (17, 4, 70), "trooper-15": (9, 17, 10)}
    scan = Scanner(studio.kit, optics).scan(studio.photo(places))
    assert error(scan.observations, places) < min(scan.trust.on_a_roof, 0.1)
    assert scan.trust.on_a_roof > studio.scanner.scan(studio.photo(places)).trust.on_a_roof


def test_a_shrunken_print_is_noticed_and_places_stay_right():
    studio = Studio([trooper(10)])
    believed = studio.kit.as_json()
    for printed in (*believed["anchors"], *believed["figures"][0]["tags"]):
        printed["size_mm"] /= 0.94
        printed["offset_mm"] = [along / 0.94 for along in printed.get("offset_mm", ())]
    scanner = Scanner(type(studio.kit).model_validate(believed), Optics(studio.pose.lens))
    scan = scanner.scan(replace(studio.photo({A: (6, 7)}), name="print"))
    assert error(scan.observations, {A: (6, 7)}) < 0.02
    assert "94% of the size" in scan.warnings[0]


def test_a_building_can_be_moved_to_where_a_smaller_piece_has_just_been():
    crate = tower(50, 1, outline=box(-1.8, -1.8, 1.8, 1.8))
    studio = Studio([], [crate, HOUSE | {"tags": [ROOF_TAG]}])
    studio.scan({"house": (5, 6), "tower-50": (14, 14)})
    swapped = {"house": (14, 14), "tower-50": (5, 13)}
    assert error(studio.scan(swapped), swapped) < 0.05

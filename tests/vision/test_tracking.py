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


class LiveTable:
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
    live = LiveTable()
    first = live.scan.observations
    for light in (1, 0.95, 0.88, 0.8, 0.5, 1.05):
        assert set(
            map(id, live.run(3, touch_up=lambda picture, light=light: cv2.convertScaleAbs(picture, alpha=light)))
        ) == {id(first)}


def test_a_quarter_inch_nudge_is_one_move_within_half_a_second():
    live = LiveTable()
    history = live.run(5, PLACES | {A: (5.25, 5, 20)})
    assert places_of(A, history) == [pytest.approx((5, 5), abs=0.02), pytest.approx((5.25, 5), abs=0.02)]
    assert all(found.miniatures[A].is_seen for found in history)


def test_a_figure_slid_across_the_table_is_reported_once_where_it_stops():
    live = LiveTable()
    history = [found for step in range(1, 9) for found in live.run(1, PLACES | {A: (5 + step / 2, 5, 20)})]
    assert places_of(A, history + live.run(4)) == [pytest.approx((5, 5), abs=0.02), pytest.approx((9, 5), abs=0.02)]


def test_a_figure_held_still_in_the_air_has_not_moved():
    live = LiveTable()
    assert len(places_of(A, live.run(10, PLACES | {A: (9, 5, 20, 3)}))) == 1


def test_a_figure_on_terrain_with_no_tag_is_placed_by_its_size_and_is_less_certain():
    live = LiveTable()
    live.run(25, PLACES | {A: (3, 8, 20, 3)})
    figure = live.scan.observations.miniatures[A]
    assert figure.elevation == pytest.approx(3, abs=0.5)
    assert error(live.scan.observations, {A: (3, 8)}) < figure.uncertainty
    assert figure.uncertainty > 2 * live.scan.observations.miniatures[B].uncertainty


def test_a_hand_moves_nothing_and_kills_nobody():
    live = LiveTable()
    history = [found for x in (2, 3, 4, 5) for found in live.run(1, touch_up=live.arm(x, 5))]
    history += live.run(6, touch_up=live.arm(5, 5))
    assert (live.state(A), live.state(B)) == ("hidden", "seen")
    history += live.run(1)
    assert live.state(A) == "seen"
    assert len(places_of(A, history)) == 1


def test_a_figure_taken_away_by_hand_is_lifted_off_once_the_hand_has_gone():
    live = LiveTable()
    live.run(25, touch_up=live.arm(7.6, 4))
    live.run(5, live.without(A), live.arm(5, 5))
    assert live.state(A) == "hidden"
    live.run(7)
    assert live.state(A) == "lifted"
    live.run(5, live.places | {A: (-0.8, 10)})
    assert (live.state(A), error(live.scan.observations, {A: (5, 5)}) < 0.02) == ("lifted", True)


def test_a_figure_whose_tabs_are_covered_by_dice_is_only_hidden():
    live = LiveTable(PLACES | {A: (5, 5, 0)})

    def dice(picture):
        for y in (4.23, 5.77):
            cv2.circle(picture, live.studio.pixel(5, y), 17, (30, 30, 200), -1)
        return picture

    live.run(6, touch_up=dice)
    assert live.state(A) == "hidden"


def test_a_gun_across_both_tabs_does_not_lose_the_figure():
    live = LiveTable({A: (5, 5, 0)})
    ends = live.studio.pixel(5.03, 4.1), live.studio.pixel(5.03, 5.9)
    live.run(8, {A: (5, 5, 0)}, lambda picture: cv2.line(picture, *ends, (40, 40, 40), 3))
    assert live.state(A) == "seen"
    assert list(live.scan.observations.miniatures) == [A]


def test_covered_anchors_do_no_harm():
    live = LiveTable()

    def both_arms(picture):
        return live.arm(1.2, 1.2)(live.arm(18.8, 1.2)(live.arm(1.2, 18.8, (-4, 18))(picture)))

    live.run(5, PLACES | {B: (9, 13, 80)}, both_arms)
    assert error(live.scan.observations, live.places) < 0.02
    assert live.scan.warnings == ()


@pytest.mark.parametrize("degrees", [0.05, 1])
def test_a_bumped_camera_finds_itself_again_and_moves_nothing(degrees):
    live = LiveTable()
    before = live.scan.observations
    bump(live, degrees)
    assert live.run(4)[-1] is before
    assert error(live.run(5, PLACES | {A: (6, 6, 20)})[-1], live.places) < 0.02


def bump(live, degrees=1):
    pose, turn = live.studio.pose, cv2.Rodrigues(np.radians([degrees, 0, degrees]))[0]
    live.studio.painter = Painter(live.studio.kit, Pose(pose.lens, turn @ pose.rotation, pose.position))


@pytest.mark.parametrize("knock", [0.5, 1, 3])
def test_a_knocked_anchor_moves_nothing_even_after_darkness_and_a_bump(knock):
    live = LiveTable()
    before, studio = live.scan.observations, live.studio
    knocked = studio.kit.anchors[0].model_copy(update={"at": (1.2 + knock, 1.2)})
    studio.kit = studio.kit.model_copy(update={"anchors": (knocked, *studio.kit.anchors[1:])})
    bump(live, 0)
    live.run(2)
    live.run(1, touch_up=np.zeros_like)
    assert live.run(8)[-1] == before
    bump(live)
    assert live.run(8)[-1] == before
    assert live.scan.warnings == ("anchor 0 is not where the kit says, and is being ignored",)


@pytest.mark.parametrize("upset", [bump, lambda live: live.run(4, touch_up=np.zeros_like)], ids=["a bump", "darkness"])
def test_a_figure_taken_away_during_an_upset_is_lifted_off(upset):
    live = LiveTable()
    upset(live)
    live.run(12, live.without(A))
    assert (live.state(A), live.state(B)) == ("lifted", "seen")


def test_figures_on_roofs_raise_no_warning_while_their_buildings_settle():
    studio = Studio([trooper(10), trooper(11), trooper(12)], [tower(50, 3)])
    places = {"tower-50": (14, 14), A: (15.2, 13, 0, 3), B: (13.6, 12.6, 90, 3), C: (15, 15.3, 90, 3)}
    scans = [studio.scanner.scan(replace(studio.photo(places), taken=tenths / 10)) for tenths in range(10)]
    assert {scan.warnings for scan in scans} == {()}
    assert [each.elevation for each in scans[-1].observations.miniatures.values()] == [3, 3, 3]


def test_a_slow_arm_or_a_tape_measure_lifts_nothing():
    live, states = LiveTable(), set()
    for x in np.arange(2, 17, 1.5):
        live.run(10, touch_up=live.arm(x, 15))
        states |= {live.state(name) for name in PLACES}
    ends = live.studio.pixel(6.5, 1), live.studio.pixel(3.5, 9)
    live.run(10, touch_up=lambda picture: cv2.line(picture, *ends, (60, 190, 200), 62))
    assert states | {live.state(A)} == {"seen", "hidden"}


def test_the_wrong_camera_height_is_pointed_out_and_trusted_less():
    studio = Studio([trooper(10), trooper(11)], [tower(50, 4), tower(51, 3)])
    photo = studio.photo({"tower-50": (15, 14), "tower-51": (5, 5), A: (16, 13, 90, 4), B: (6, 4, 90, 3)})
    scan = Scanner(studio.kit, Optics(height=75)).scan(photo)
    assert "look the wrong size" in scan.warnings[0]
    assert scan.accuracy.on_a_roof >= 0.3


def test_darkness_holds_everything_and_says_why():
    live = LiveTable()
    live.run(6, touch_up=np.zeros_like)
    assert "too few anchors" in live.scan.warnings[0]
    assert (live.state(A), error(live.scan.observations, PLACES) < 0.02) == ("hidden", True)
    live.run(7)
    assert (live.state(A), live.scan.warnings) == ("seen", ())


def test_moved_terrain_takes_its_outline_and_its_occupant_along():
    live = LiveTable(PLACES | {C: (15, 13, 90, 3)})
    live.run(10, PLACES | {"tower-50": (14, 6), C: (15, 5, 90, 3)})
    assert live.scan.observations.terrain["tower-50"].piece.outline[0] == pytest.approx((12, 4), abs=0.03)
    assert (error(live.scan.observations, live.places) < 0.03, live.scan.observations.miniatures[C].elevation) == (
        True,
        3,
    )


@pytest.mark.parametrize(
    "put_down", [(11, 4, 30, 0), (14, 14, 30, 3), (11, 4, 30, 5)], ids=["on the table", "on a neighbour", "in the air"]
)
def test_a_roof_put_down_nearby_moves_neither_its_house_nor_those_inside(put_down):
    places = {"house": (5, 12), "tower-50": (14, 14), A: (5, 12, 0, 0)}
    live = LiveTable(places)
    assert live.scan.observations.miniatures == {}
    roof = HOUSE | {"id": "roof", "kind": "block", "roof": False, "height": 0.1, "tags": [ROOF_TAG | {"lift_mm": 2.6}]}
    live.studio, watching = Studio([trooper(10)], [tower(50, 3), HOUSE | {"roof": False}, roof]), live.studio
    live.studio.scanner = watching.scanner
    live.run(25, places | {"roof": put_down})
    assert error(live.scan.observations, places) < 0.03
    assert (live.state("house"), live.scan.observations.miniatures[A].elevation) == ("hidden", 0)


def test_one_code_on_two_figures_is_a_warning_and_nothing_jumps():
    live = LiveTable()
    twins = live.studio.table(PLACES)
    copy = twins.figure(A).model_copy(update={"at": (12, 4)})
    live.studio.table = lambda places: twins.model_copy(update={"figures": (copy, *twins.figures)})
    assert len(places_of(A, live.run(8))) == 1
    assert live.scan.warnings == ("the tag of trooper-10 is in two places; two pieces must not share a tag",)


def test_a_hard_shadow_across_both_tabs_and_dim_light_still_read():
    studio = Studio([trooper(code) for code in range(10, 16)])
    places = {f"trooper-{10 + n}": (3.5 + 2.6 * n, 10, 90) for n in range(6)}
    picture = studio.photo(places).colour
    shade = np.ones(picture.shape[:2], dtype=np.float32)
    cv2.fillPoly(shade, [np.array([studio.pixel(*corner) for corner in box(2.5, 10, 17.5, 16)])], 0.3)
    dim = picture * cv2.GaussianBlur(shade, (0, 0), 1)[..., None] * 0.5
    assert error(studio.scanner.scan(Frame.of(dim.astype(np.uint8), "dim")).observations, places) < 0.03


def test_under_a_moving_highlight_it_is_the_right_figure_or_none():
    live = LiveTable({A: (10, 10, 90)}, Studio([trooper(code) for code in range(10, 60)]))
    rows, columns = np.indices(live.studio.pose.lens.image_size[::-1], dtype=np.float32, sparse=True)

    def glare(x):
        u, v = live.studio.pixel(x, 10)
        glow = 260 * np.exp(-((columns - u) ** 2 + (rows - v) ** 2) / 200)
        return lambda picture: np.minimum(picture + glow[..., None], 255).astype(np.uint8)

    history = [found for x in np.arange(8.8, 11.2, 0.15) for found in live.run(4, touch_up=glare(x))]
    assert {name for found in history for name in found.miniatures} == {A}
    assert len(places_of(A, history)) == 1


@pytest.mark.parametrize(
    ("optics", "height"), [(Optics(height=40.3), 40), (Optics(), 40), (Optics(), 24)], ids=["a tape", "nothing", "wide"]
)
def test_with_no_lens_the_tags_refine_it_and_the_stated_accuracy_holds(optics, height):
    studio = Studio([trooper(code) for code in range(10, 16)], [tower(50, 4), tower(51, 2)], tilt=6, height=height)
    places = {"tower-50": (15, 14), "tower-51": (5, 5), A: (16, 13, 90, 4), B: (6, 4, 90, 2), C: (10, 10, 0)}
    places |= {"trooper-13": (3, 16, 40), "trooper-14": (17, 4, 70), "trooper-15": (9, 17, 10)}
    scan = Scanner(studio.kit, optics).scan(studio.photo(places))
    assert error(scan.observations, places) < min(scan.accuracy.on_a_roof, 0.1)
    assert scan.accuracy.on_a_roof > studio.scanner.scan(studio.photo(places)).accuracy.on_a_roof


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


def test_tags_that_read_too_large_do_not_lift_a_piece_whose_spacing_is_right():
    def wood(size_mm):
        tags = [tag(60, size_mm, x=-70), tag(61, size_mm, x=70)]
        return {"id": "wood", "kind": "area", "outline": box(-3.5, -1.5, 3.5, 1.5), "tags": tags}

    places = {"wood": (5, 4)}
    photo = Studio(terrain=[wood(20.8)]).photo(places)
    assert error(Studio(terrain=[wood(20)]).scanner.scan(photo).observations, places) < 0.05

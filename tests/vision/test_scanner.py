import cv2
import numpy as np
import pytest
import shapely

from calibration.optics import Optics
from engine.table.records import InputError
from tests.support.scenes import Studio, error, tag, tower, trooper
from tests.support.tables import box, opening
from vision.frames import Frame
from vision.rectification import rectified_table
from vision.scanner import Scanner

SQUAD = [trooper(code) for code in range(10, 16)]
SPREAD = {f"trooper-{10 + n}": (4 + 2.4 * n, 4 + 5 * (n % 3), 31 * n) for n in range(6)}


def covered(studio, frame, x, y, inches):
    radius = round(inches * 60)
    return Frame.of(cv2.circle(frame.colour.copy(), studio.pixel(x, y), radius, (110, 130, 180), -1), "covered")


@pytest.mark.parametrize(
    "rig", [{}, {"tilt": 20}, {"roll": 180}, {"height": 18}], ids=["overhead", "side arm", "upside down", "wide"]
)
def test_figures_are_found_to_half_a_millimetre(rig):
    found = Studio(SQUAD, **rig).scan(SPREAD)
    assert len(found.miniatures) == 6
    assert error(found, SPREAD) < 0.02


def test_the_smallest_tags_read_at_every_angle_and_in_every_part():
    studio = Studio([trooper(code, 8) for code in range(10, 46)])
    places = {f"trooper-{10 + n}": (3.8 + 2.5 * (n % 6), 3.8 + 2.5 * (n // 6), 5 * n) for n in range(36)}
    assert error(studio.scan(places), places) < 0.03


@pytest.mark.parametrize("dictionary", ["DICT_5X5_100", "DICT_6X6_50", "DICT_APRILTAG_36h11", "DICT_ARUCO_ORIGINAL"])
def test_other_dictionaries(dictionary):
    assert (
        error(Studio([trooper(code, 14) for code in range(10, 16)], dictionary=dictionary).scan(SPREAD), SPREAD) < 0.03
    )


@pytest.mark.parametrize("height", [1, 3, 6])
@pytest.mark.parametrize("tabs", [2, 1])
def test_a_figure_on_a_roof_and_one_on_the_ground_beside_it(height, tabs):
    figures = [figure | {"tags": figure["tags"][:tabs]} for figure in SQUAD]
    places = {"tower-50": (15, 14), "trooper-10": (16.3, 13, 90, height), "trooper-11": (12.3, 14, 0, 0)}
    found = Studio(figures, [tower(50, height)], tilt=10).scan(places)
    assert error(found, places) < 0.03
    assert [each.elevation for each in found.miniatures.values()] == [height, 0]


@pytest.mark.parametrize("tabs", [2, 1])
def test_a_figure_on_a_part_floor_and_one_on_the_ground_in_the_same_ruin(tabs):
    missing = [{"from": [4, -3], "to": end, "top": [[0, 0]]} for end in ([4, 3], [-4, -3])]
    floor = {"height": 1, "outline": box(-4, -3, 0, 3)}
    ruin = tower(
        50, 3, kind="interior", outline=box(-4, -3, 4, 3), walls=missing, floors=[floor], tags=[tag(50, 20, 70, 30)]
    )
    places = {"tower-50": (12, 12), "trooper-10": (10, 12, 0, 1), "trooper-11": (14, 10.5, 90, 0)}
    found = Studio([figure | {"tags": figure["tags"][:tabs]} for figure in SQUAD], [ruin], tilt=10).scan(places)
    assert error(found, places) < 0.03
    assert [each.elevation for each in found.miniatures.values()] == [1, 0]


def test_a_figure_on_a_hillside_and_a_crate_on_a_roof():
    hill = tower(51, 2, outline=box(-4, -4, 4, 4), crest=box(-2, -2, 2, 2))
    crate = {"id": "crate", "kind": "block", "height": 1, "outline": box(-0.7, -0.7, 0.7, 0.7)}
    studio = Studio(SQUAD, [tower(50, 3), hill, crate | {"tags": [tag(52, 20, lift_mm=25.4)]}])
    places = {"tower-50": (15, 14), "crate": (16, 13, 0, 3), "tower-51": (7, 7), "trooper-10": (7, 4, 90, 1)}
    found = studio.scan(places)
    assert error(found, places) < 0.03
    assert found.miniatures["trooper-10"].elevation == pytest.approx(1, abs=0.05)
    assert found.terrain["crate"].piece.elevation == 3


def test_terrain_brings_its_outline_and_openings_and_a_hull_its_heading():
    ruin = {"id": "ruin", "kind": "interior", "outline": box(-3, -2, 3, 2), "height": 1, "tags": [tag(50, 20, turn=90)]}
    tank = {"id": "tank", "side": "enemy", "base_mm": [50, 90], "tags": [tag(60, 20, y=-10, lift_mm=31.75)]}
    studio = Studio([tank], [ruin | {"openings": [opening("door", (3, -1), (3, 1))]}])
    found = studio.scan({"ruin": (8, 9, 90), "tank": (15, 12, 200)})
    assert shapely.Polygon(found.terrain["ruin"].piece.outline).hausdorff_distance(shapely.box(6, 6, 10, 12)) < 0.04
    assert found.terrain["ruin"].piece.openings[0].start == pytest.approx((9, 12), abs=0.04)
    assert error(found, {"ruin": (8, 9)}) < found.terrain["ruin"].uncertainty < 0.1
    assert found.miniatures["tank"].heading == pytest.approx(200, abs=0.5)


def test_a_roof_tag_whose_lift_was_left_out_is_pointed_out():
    real, believed = Studio([], [tower(50, 3)]), Studio([], [tower(50, 3, tags=[tag(50, 20, -30, 30)])])
    scan = believed.scanner.scan(real.photo({"tower-50": (5, 14)}))
    assert 'about 3" higher than the kit says' in scan.warnings[0]
    assert (
        error(scan.observations, {"tower-50": (5, 14)}) < 0.1,
        scan.observations.terrain["tower-50"].piece.elevation,
    ) == (True, 0)


def test_either_twin_tab_gives_the_centre():
    studio = Studio(SQUAD)
    frame = studio.photo({"trooper-10": (10, 10)})
    for y in (9.1, 10.9):
        found = Scanner(studio.kit, Optics(studio.pose.lens)).scan(covered(studio, frame, 10, y, 0.45)).observations
        assert error(found, {"trooper-10": (10, 10)}) < 0.02


def test_a_bare_mat_and_tags_from_another_kit_make_no_figure():
    ours, theirs = Studio(SQUAD), Studio([trooper(code) for code in range(20, 56)])
    places = {f"trooper-{20 + n}": (3.8 + 2.5 * (n % 6), 3.8 + 2.5 * (n // 6), 17 * n) for n in range(36)}
    assert ours.scanner.scan(theirs.photo(places)).observations.miniatures == {}
    assert theirs.scan({}).miniatures == {}


def test_a_figure_beside_the_table_is_not_in_play():
    assert Studio(SQUAD).scan({"trooper-10": (-0.7, 10)}).miniatures == {}


def test_three_anchors_will_do_and_two_will_not():
    studio = Studio(SQUAD)
    frame = covered(studio, studio.photo(SPREAD), 1.2, 1.2, 1.5)
    with pytest.raises(InputError, match=r"too few anchors are in view: 2 of 4.* 0, 1"):
        studio.scanner.scan(covered(studio, frame, 18.8, 1.2, 1.5))
    assert error(studio.scanner.scan(frame).observations, SPREAD) < 0.03


def test_swapped_anchors_and_a_mirrored_picture_are_refused():
    studio = Studio(SQUAD)
    first, second, *rest = studio.kit.anchors
    anchors = first.model_copy(update={"at": second.at}), second.model_copy(update={"at": first.at}), *rest
    with pytest.raises(InputError, match="swapped or turned"):
        Scanner(studio.kit.model_copy(update={"anchors": anchors}), Optics(studio.pose.lens)).scan(studio.photo({}))
    with pytest.raises(InputError, match="anchors"):
        studio.scanner.scan(Frame.of(cv2.flip(studio.photo({}).colour, 1), "mirrored"))


def test_the_straightened_picture_puts_ground_and_roofs_where_they_are():
    studio = Studio(SQUAD, [tower(50, 5, colour="#00ff00")], tilt=15)
    frame = covered(studio, studio.photo({"tower-50": (15, 15)}), 5, 6, 0.3)
    scan = studio.scanner.scan(frame)
    picture = rectified_table(frame, scan.pose, scan.observations.scenery).astype(int)

    def middle(mask):
        rows, columns = np.nonzero(mask)
        return (columns.min() + columns.max() + 1) / 160, 20 - (rows.min() + rows.max() + 1) / 160

    assert middle((picture == (110, 130, 180)).all(axis=2)) == pytest.approx((5, 6), abs=0.04)
    assert middle(picture[..., 1] - picture[..., 2] > 200) == pytest.approx((15, 15), abs=0.04)

import re
from pathlib import Path

import numpy as np
import pytest

from calibration.lens import CalibrationError, Lens
from calibration.marking import pose_from_corners
from calibration.mounting import CAMERAS, mountings
from calibration.optics import Optics
from calibration.pose import Pose
from engine.table.pieces import Figure, Table
from vision.printing.stock import Batch, new_kit, stocked
from vision.scanner import Scanner
from vision.simulation.painter import Painter
from vision.simulation.rig import overhead

FOOT = 304.8


@pytest.mark.parametrize(
    ("feet", "camera", "metres", "pixels_a_mm"),
    [
        ((3, 3), 0, 1.12, 2.43),
        ((3, 3), 1, 1.33, 2.56),
        ((4, 4), 2, 1.0, 1.96),
        ((6, 4), 3, 1.84, 2.1),
        ((4, 6), 0, 1.6, 1.7),
    ],
)
def test_heights_agree_with_the_pinhole_worked_by_hand(feet, camera, metres, pixels_a_mm):
    advice = mountings((feet[0] * FOOT, feet[1] * FOOT), 1650)[camera]
    assert (advice.height_mm / 1000, advice.pixels_a_mm) == pytest.approx((metres, pixels_a_mm), abs=0.011)
    assert advice.has_room == (metres < 1.57)


def test_the_guide_has_the_same_advice_as_the_set_up():
    guide = (Path(__file__).parents[2] / "docs" / "getting-started.md").read_text()
    sizes = [(int(width), int(depth)) for width, depth in re.findall(r"\| (\d)x(\d) ft", guide)]
    assert len(sizes) == 4
    for row in zip(*(mountings((width * FOOT, depth * FOOT), 1650) for width, depth in sizes), strict=True):
        cells = (f"{each.height_mm / 1000:.2f} m, {each.smallest_tag_mm} mm" for each in row)
        assert f"| {row[0].camera} | {' | '.join(cells)} |" in guide


def test_the_smallest_tag_reads_every_five_degrees_from_the_height_advised():
    camera, advice = CAMERAS[-1], mountings((2 * FOOT, 2 * FOOT), 1650)[-1]
    kit = stocked(new_kit((24, 24)), [Batch(design="single", count=36, size_mm=advice.smallest_tag_mm)])
    lens = Lens.ideal(camera.full_size, camera.focal_px, (-0.05, 0.01, 0, 0, 0))
    pose = Pose(lens, np.diag([1.0, -1, -1]), np.array([12, 12, advice.height_mm / 25.4]))
    places = [(4 + 3.2 * (number % 6), 4 + 3.2 * (number // 6)) for number in range(36)]
    for start in (0, 180):
        figures = [
            Figure.model_validate(each.untagged() | {"at": at, "heading": start + 5 * number, "height": 0.3})
            for number, (each, at) in enumerate(zip(kit.figures, places, strict=True))
        ]
        scan = Scanner(kit, Optics()).scan(Painter(kit, pose).paint(Table(size=kit.size, figures=figures)))
        assert np.array([each.at for each in scan.observations.miniatures.values()]) == pytest.approx(
            np.array(places), abs=0.1
        )


@pytest.mark.parametrize(("tilt", "height"), [(0, 60), (25, 45), (45, 35)])
def test_marked_corners_straighten_a_photo_from_any_angle(tilt, height):
    slanted = overhead((48, 36), height=height, tilt=tilt)
    true = Pose(Lens.ideal(slanted.lens.image_size, slanted.lens.focal_px), slanted.rotation, slanted.position)
    corners = true.image_from_table(np.array([(0, 0, 0), (48, 0, 0), (48, 36, 0), (0, 36, 0)], dtype=float))
    marks = corners + np.array([(2, -1), (-2, 2), (1, 2), (0, -2)])
    pose, _ = pose_from_corners(true.lens.image_size, (48, 36), marks)
    spots = np.array([(24, 18, 0), (5, 30, 0), (40, 3, 0)], dtype=float)
    assert pose.table_from_image(true.image_from_table(spots)) == pytest.approx(spots[:, :2], abs=0.2)
    with pytest.raises(CalibrationError, match="out of order"):
        pose_from_corners(true.lens.image_size, (48, 36), marks[[0, 1, 3, 2]])
    with pytest.raises(CalibrationError, match="of that shape"):
        pose_from_corners(true.lens.image_size, (24, 72), marks)

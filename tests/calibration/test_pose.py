import cv2
import numpy as np
import pytest

from calibration.lens import Lens
from calibration.pose import solve_pose
from vision.simulation.rig import overhead

POINTS = np.random.default_rng(1).uniform(0, [36, 36, 6], (40, 3))
FLAT = POINTS * [1, 1, 0]


@pytest.mark.parametrize("distortion", [(-0.2, 0.05, 0.001, -0.002), (0.1, -0.2, 0.001, 0, 0.08, 0.02, 0.01, -0.01)])
def test_the_lens_model_is_opencvs(distortion):
    lens = Lens.ideal((1920, 1080), 1400, distortion)
    rays = np.random.default_rng(2).uniform([-0.6, -0.35, 1], [0.6, 0.35, 1], (50, 3))
    theirs = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), np.array(lens.camera_matrix), np.array(distortion))[0]
    assert lens.image_from_rays(rays) == pytest.approx(theirs.reshape(-1, 2))
    assert lens.rays_from_image(lens.image_from_rays(rays)) == pytest.approx(rays, abs=1e-6)


@pytest.mark.parametrize(("tilt", "roll"), [(0, 0), (20, 0), (5, 180)])
def test_a_pose_from_flat_points_places_raised_ones(tilt, roll):
    truth = overhead((36, 36), tilt=tilt, roll=roll)
    pose = solve_pose(truth.lens, FLAT, truth.image_from_table(FLAT))
    assert pose.table_from_image(truth.image_from_table(POINTS), POINTS[:, 2]) == pytest.approx(POINTS[:, :2], abs=1e-4)

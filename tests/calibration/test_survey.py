"""Surveys of seeded tables whose anchors were put down by a hand of known care. Only the geometry is simulated."""

import numpy as np
import pytest

from calibration.estimation import rough_pose
from calibration.optics import Optics
from calibration.survey import Survey
from vision.kit import Anchor
from vision.simulation.rig import overhead

SIZE = 36, 36
PLACES = np.array([(1.2, 1.2), (34.8, 1.2), (34.8, 34.8), (1.2, 34.8)])
ANCHOR_MM = 40


def corners_of(places, headings):
    anchors = zip(places.tolist(), headings.tolist(), strict=True)
    return np.array([Anchor(tag=0, size_mm=ANCHOR_MM, at=at, heading=heading).corners for at, heading in anchors])


def surveyed(seed, sigma_mm, has_a_lens=True):
    """Return the errors of some points by the survey and by the anchors' places alone, and their uncertainties."""
    random = np.random.default_rng(seed)
    truth = overhead(SIZE, tilt=random.uniform(0, 20), roll=random.uniform(-5, 5))
    places = PLACES + random.normal(0, sigma_mm / 25.4, (4, 2))
    laid = corners_of(places, np.degrees(random.normal(0, sigma_mm / ANCHOR_MM, 4)))
    seen = corners_of(PLACES, np.zeros(4)), truth.image_from_table(laid) + random.normal(0, 0.1, (4, 4, 2))
    optics = Optics(truth.lens) if has_a_lens else Optics(height=52 + random.normal(0, 0.3))
    rough = rough_pose(optics, truth.lens.image_size, *seen).pose
    estimate = Survey(rough, optics, *seen).solve(SIZE)
    points = np.column_stack([random.uniform(1, 35, (10, 2)), random.choice([0, 0, 2, 4], 10)])
    found = (pose.table_from_image(truth.image_from_table(points), points[:, 2]) for pose in (estimate.pose, rough))
    errors = [np.linalg.norm(each - points[:, :2], axis=1) for each in found]
    return *errors, [estimate.errors.at(*point) for point in points.tolist()]


@pytest.mark.parametrize(("sigma_mm", "has_a_lens"), [(0.3, True), (1.5, True), (1.5, False)])
def test_about_95_in_100_errors_are_within_the_uncertainty(sigma_mm, has_a_lens):
    errors, _, uncertainties = np.hstack([surveyed(seed, sigma_mm, has_a_lens) for seed in range(40)])
    assert np.mean(errors <= uncertainties) > 0.9
    assert np.median(uncertainties / errors) < 4


def test_the_anchors_sizes_correct_the_tilt_that_their_places_give():
    errors, by_places_alone, _ = np.hstack([surveyed(seed, 1.5) for seed in range(20)])
    assert errors.mean() < 0.85 * by_places_alone.mean()

import cv2
import numpy as np
import pytest

from calibration.lens import Lens

SIZE = 1600, 1200
TWELVE = (0.1, -0.2, 0.001, -0.002, 0.08, 0.02, 0.01, -0.01, 0.003, -0.001, -0.002, 0.004)
FOURTEEN = Lens(
    image_size=SIZE, camera_matrix=((1400, 0, 790), (0, 1410, 615), (0, 0, 1)), distortion=(*TWELVE, 0.02, -0.03)
)
FISHEYE = Lens(
    image_size=SIZE,
    camera_matrix=((600, 0.6, 790), (0, 605, 615), (0, 0, 1)),
    distortion_model="fisheye",
    distortion=(-0.04, 0.02, -0.01, 0.001),
)


def rays_within(tangent):
    return np.vstack(
        [[0, 0, 1], np.random.default_rng(1).uniform((-tangent, -tangent, 1), (tangent, tangent, 1), (50, 3))]
    )


def test_fourteen_terms_are_opencvs():
    rays, matrix, terms = rays_within(0.45), np.array(FOURTEEN.camera_matrix), np.array(FOURTEEN.distortion)
    theirs = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), matrix, terms)[0].reshape(-1, 2)
    assert FOURTEEN.image_from_rays(rays) == pytest.approx(theirs)
    assert FOURTEEN.rays_from_image(theirs) == pytest.approx(rays, abs=1e-6)


def test_a_fisheye_is_opencvs():
    rays, matrix, terms = rays_within(3), np.array(FISHEYE.camera_matrix), np.array(FISHEYE.distortion)
    theirs = cv2.fisheye.projectPoints(rays[None], np.zeros(3), np.zeros(3), matrix, terms, alpha=0.001)[0][0]
    assert FISHEYE.image_from_rays(rays) == pytest.approx(theirs)
    assert FISHEYE.rays_from_image(theirs) == pytest.approx(rays, abs=1e-5)


@pytest.mark.parametrize("terms", [(0, 0, 0, 0), (-0.3, 0, 0, 0), (0.1, 0.2, -0.3, -0.1)])
def test_a_fisheye_never_folds_back_and_its_dark_corners_have_rays(terms):
    lens, angles = Lens.ideal(SIZE, 400, terms, "fisheye"), np.radians(np.arange(0, 179))
    xs = lens.image_from_rays(np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)]))[:, 0]
    assert (np.diff(xs[:90]) > 0).all()
    assert (xs[90:] > SIZE[0]).all()
    corners = np.array([(0.0, 0), SIZE])
    assert lens.image_from_rays(lens.rays_from_image(corners)) == pytest.approx(corners, abs=0.01)


@pytest.mark.parametrize("lens", [FOURTEEN, FISHEYE])
@pytest.mark.parametrize("quarters", range(4))
def test_a_lens_follows_its_picture_when_that_is_turned_and_shrunk(lens, quarters):
    pixels = moved = np.random.default_rng(2).uniform((200, 150), (1400, 1050), (30, 2))
    width, height = SIZE
    for _ in range(quarters):
        moved, width, height = np.column_stack([height - 1 - moved[:, 1], moved[:, 0]]), height, width

    def angles(rays):
        units = rays / np.linalg.norm(rays, axis=1, keepdims=True)
        return np.linalg.norm(units[:, None] - units, axis=2)

    adapted = lens.turned(quarters).scaled((width // 4, height // 4))
    assert angles(adapted.rays_from_image((moved + 0.5) / 4 - 0.5)) == pytest.approx(
        angles(lens.rays_from_image(pixels)), abs=2e-5
    )

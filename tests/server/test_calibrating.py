import json

import cv2
import numpy as np
import pytest

from calibration.lens import Lens
from server.formats.lens_file import read_lens
from tests.support.boards import LENS, held_up
from vision.reading.codes import dictionary

BOARD = "--squares", "7x6", "--square-mm", 30, "--marker-mm", 22, "--dictionary", "DICT_5X5_100"
TILTED = [
    (25, 0, -150, -50),
    (-25, 5, 150, 50),
    (0, 30, -150, 50),
    (5, -30, 150, -50),
    (20, 20, 0, 0),
    (-20, -20, 0, 30),
]
FLAT = [(0, 0, x, y) for _, _, x, y in TILTED]


def photograph(view, legacy=False, distance=430, lens=LENS):
    board = cv2.aruco.CharucoBoard((7, 6), 30, 22, dictionary("DICT_5X5_100"))
    board.setLegacyPattern(legacy)
    return held_up(board.generateImage((840, 720)), view, distance, lens)


def folder_of(tmp_path, pictures):
    for number, picture in enumerate(pictures):
        cv2.imwrite(str(tmp_path / f"{number}.png"), picture)
    return tmp_path


@pytest.mark.parametrize("legacy", [False, True])
def test_either_layout_gives_the_lens_and_bad_photos_are_left_out(run, tmp_path, legacy):
    pictures = [photograph(view, legacy) for view in TILTED]
    pictures += [
        cv2.GaussianBlur(photograph(TILTED[4], legacy, 300), (0, 0), 2.5),
        np.full((720, 1280), 99, np.uint8),
    ]
    result = run("calibrate", "lens", folder_of(tmp_path, pictures), *BOARD, "--out", tmp_path / "lens.json", "--json")
    report, lens = json.loads(result.stdout), Lens.model_validate_json((tmp_path / "lens.json").read_text())
    assert lens.focal_px == pytest.approx(950, rel=0.005)
    assert np.array(lens.camera_matrix)[:2, 2] == pytest.approx((639.5, 359.5), abs=2)
    assert [view.get("left_out") for view in report["views"]] == [None] * 6 + [
        "blurred",
        "no board, or too blurred to read",
    ]
    assert max(view["rms_px"] for view in report["views"][:6]) < 0.2
    assert 0.3 < report["coverage"] < 0.9


def test_a_fisheye_is_fitted_as_one_and_written_in_a_version_that_says_so(run, tmp_path):
    true = Lens.ideal((1280, 720), 520, (-0.03, 0.005, 0, 0), "fisheye")
    views = [(y / 4, x / 6, x, y) for x in (-210, -70, 70, 210) for y in (-70, 70)]
    folder = folder_of(tmp_path, [photograph(view, distance=190, lens=true) for view in views])
    assert "fisheye" in run("calibrate", "lens", folder, *BOARD, "--out", tmp_path / "lens.json").stdout
    assert json.loads((tmp_path / "lens.json").read_text())["format"] == "tablesight-lens/2"
    rays = true.rays_from_image(np.array([(100.0, 100), (640, 360), (1200, 600)]))
    fitted = read_lens(tmp_path / "lens.json", pytest.fail)
    assert fitted.image_from_rays(rays) == pytest.approx(true.image_from_rays(rays), abs=2)


@pytest.mark.parametrize(
    ("views", "cause"),
    [
        (FLAT, "tilted about 30 degrees"),
        ([(*view[:2], 0, 0) for view in TILTED], "reaches only"),
        (TILTED[:3], "only 3 of the 3"),
    ],
)
def test_a_set_that_does_not_pin_the_lens_down_is_refused_and_the_old_file_kept(refusal, saved, tmp_path, views, cause):
    old = saved("lens.json", b"the old lens")
    folder = folder_of(tmp_path, [photograph(view) for view in views])
    assert cause in refusal("calibrate", "lens", folder, *BOARD, "--out", old)
    assert old.read_text() == "the old lens"


def test_mistaken_options_and_mixed_sizes_are_refused(refusal, tmp_path):
    folder = folder_of(tmp_path, [np.zeros((72, 128), np.uint8), np.zeros((128, 72), np.uint8)])
    command = "calibrate", "lens", folder, *BOARD, "--out", tmp_path / "lens.json"
    assert "1.png: it is 72x128, and the photos before it are 128x72" in refusal(*command)
    assert "such as 7x5" in refusal(*command, "--squares", "7 by 5")
    assert "less than --square-mm" in refusal(*command, "--marker-mm", 31)
    assert "overwrite one of the photos" in refusal(*command, "--out", tmp_path / "0.png")
    assert "Missing option '--out'" in refusal(*command[:-2])

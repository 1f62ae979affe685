import cv2
import numpy as np
import pytest

from tests.support.scenes import Studio, tower, trooper
from vision.quality import exposure_of, focus_of


@pytest.fixture(scope="module")
def grey():
    return Studio([trooper(10)], [tower(50, 3)], noise=0).photo({"trooper-10": (5, 5), "tower-50": (12, 12)}).grey


@pytest.mark.parametrize("blur", [1, 2, 3])
@pytest.mark.parametrize("light", [1, 0.35])
def test_focus_gives_the_blur_whatever_the_light_and_noise(grey, blur, light):
    noise = np.random.default_rng(0).normal(0, 2, grey.shape)
    picture = np.clip(cv2.GaussianBlur(grey, (0, 0), blur) * light + noise, 0, 255).astype(np.uint8)
    assert focus_of(picture).blur == pytest.approx(np.hypot(blur, 0.7), rel=0.25)


def test_a_blank_picture_has_no_score_and_exposure_is_judged(grey):
    assert focus_of(np.full((40, 50), 90, np.uint8)) is None
    lit = [exposure_of(cv2.convertScaleAbs(grey, alpha=gain)) for gain in (0.2, 0.6, 1, 2.2)]
    assert lit == ["dark", "good", "good", "glare"]

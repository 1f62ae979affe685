import json

import cv2
import numpy as np
import pytest

from calibration.lens import Lens
from calibration.pose import Pose
from engine.table.pieces import Table
from tests.support.scenes import Studio, error, kit_fields, tag, tower, trooper
from tests.support.spoiling import spoilt
from vision.diagnosis.causes import Cause
from vision.reading.codes import dictionary
from vision.simulation.painter import Painter

FIGURES, TERRAIN = [trooper(10), trooper(11, side="enemy", ai="psycho"), trooper(12)], [tower(50, 3)]
KIT = kit_fields(FIGURES, TERRAIN)
PLACES = {"trooper-10": (5, 5), "trooper-11": (14, 13, 90, 3), "tower-50": (14, 14)}


@pytest.fixture(scope="module")
def studio():
    return Studio(FIGURES, TERRAIN)


@pytest.fixture(scope="module")
def jpeg(studio):
    return encoded(studio.photo(PLACES).colour)


def encoded(picture, suffix=".jpg"):
    return cv2.imencode(suffix, picture)[1].tobytes()


def test_a_scan_is_a_table_file_that_next_can_play(run, saved, studio, jpeg):
    lens = saved("lens.json", studio.pose.lens.model_dump())
    result = run("scan", saved("photo.jpg", jpeg), "--kit", saved("kit.json", KIT), "--lens", lens, "--json")
    table = Table.model_validate_json(result.stdout)
    assert error(table, PLACES) < 0.03
    assert [piece.extras["seen"] for piece in (*table.figures, *table.terrain)] == [True] * 3
    assert table.extras["scan_ms"] > 0
    order = run("next", saved("table.json", result.stdout.encode()))
    assert "Psycho" in order.stdout
    assert result.stderr == order.stderr == ""


def test_a_folder_is_played_in_order_with_the_height_for_a_lens(run, saved, studio, jpeg, tmp_path):
    saved("frame-9.JPG", jpeg)
    saved("frame-10.png", encoded(studio.photo(PLACES | {"trooper-10": (8, 6)}).colour, ".png"))
    result = run("scan", tmp_path, "--kit", saved("kit.json", KIT), "--camera-height-mm", 1020, "--json")
    first, second = map(Table.model_validate_json, result.stdout.splitlines())
    assert error(first, PLACES) < 0.15
    assert error(second, PLACES | {"trooper-10": (8, 6)}) < 0.15


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda jpeg: b"", "the file is empty"),
        (lambda jpeg: jpeg[: len(jpeg) // 2], "cut off"),
        (lambda jpeg: encoded(np.zeros((1, 1920), np.uint8)), "only 1920x1 pixels"),
        (lambda jpeg: b"a shopping list", "not a picture"),
        (
            lambda jpeg: jpeg.replace(jpeg[jpeg.index(b"\xff\xc0") :][:9], b"\xff\xc0\0\x11\x08\xf0\0\xf0\0"),
            "megapixels",
        ),
    ],
)
def test_a_bad_photo_is_refused(refusal, saved, jpeg, spoil, cause):
    message = refusal("scan", saved("photo.jpg", spoil(jpeg)), "--kit", saved("kit.json", KIT))
    assert "photo.jpg: " in message
    assert cause in message


def test_a_photo_of_something_else_or_for_another_lens_is_refused(refusal, saved, studio, jpeg, tmp_path):
    kit, lens = saved("kit.json", KIT), studio.pose.lens.model_dump()
    half = saved("half.jpg", encoded(studio.photo({}).colour[:700]))
    assert "gone.jpg: there is no such file" in refusal("scan", tmp_path / "gone.jpg", "--kit", kit)
    assert "half.jpg: too few anchors are in view: 2 of 4" in refusal("scan", half, "--kit", kit)
    assert "the lens was calibrated for" in refusal("scan", half, "--kit", kit, "--lens", saved("lens.json", lens))
    broken = saved("lens.json", lens | {"distortion": [0.1]})
    assert "lens.json: distortion: expected 4, 5, 8, 12 or 14" in refusal("scan", half, "--kit", kit, "--lens", broken)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"dictionary": "DICT_4X4_200"}, "did you mean 'DICT_4X4_2"),
        ({"anchors": KIT["anchors"][:2]}, "anchors: it needs at least 3"),
        ({"figures": [trooper(10), trooper(10)]}, "figure id 'trooper-10' is used 2 times"),
        ({"figures": [trooper(10), trooper(11, tags=[tag(10, 10)])]}, "tag 10 is on both"),
        ({"figures": [trooper(3)]}, "tag 3 is on both an anchor and"),
        ({"figures": [trooper(100)]}, "DICT_4X4_100 ends at 99"),
        ({"format": "tablesight-table/1"}, "expected 'tablesight-kit/1'"),
    ],
)
def test_a_bad_kit_is_refused(refusal, saved, jpeg, change, cause):
    assert cause in refusal("scan", saved("photo.jpg", jpeg), "--kit", saved("kit.json", KIT | change))


def test_a_twelve_bit_picture_reads_like_any_other(run, saved, studio):
    deep = saved("deep.png", encoded(studio.photo(PLACES).grey.astype(np.uint16) * 16, ".png"))
    assert len(json.loads(run("scan", deep, "--kit", saved("kit", KIT), "--json").stdout)["figures"]) == 2


def test_a_kit_may_spell_its_dictionary_loosely(run, saved, jpeg):
    result = run("scan", saved("photo.jpg", jpeg), "--kit", saved("k", KIT | {"dictionary": " 4x4_100"}), "--json")
    assert len(json.loads(result.stdout)["figures"]) == 2


def test_a_preset_stands_in_for_a_lens_and_the_scan_says_how_far_to_trust_it(run, refusal, saved, jpeg):
    studio = Studio(FIGURES, TERRAIN)
    pose = Pose(
        Lens.ideal((2304, 1296), 1710, (-0.03, 0.02, 0, 0, 0)),
        studio.pose.rotation,
        studio.pose.position * (1, 1, 0.75),
    )
    photo, kit = (
        saved("pi.jpg", encoded(Painter(studio.kit, pose).paint(studio.table(PLACES)).colour)),
        saved("kit", KIT),
    )
    table = Table.model_validate_json(run("scan", photo, "--kit", kit, "--lens", "Module-3", "--json").stdout)
    assert table.extras["accuracy"]["basis"] == "the Camera Module 3 preset"
    assert error(table, PLACES) < table.extras["accuracy"]["on_a_roof"] < 0.2
    assert "preset is for 4608x2592 pictures" in refusal(
        "scan", saved("other.jpg", jpeg), "--kit", kit, "--lens", "module-3"
    )
    assert "the presets are module-2" in refusal("scan", photo, "--kit", kit, "--lens", "module-4")


def test_a_bad_field_of_a_miniature_is_named(refusal, saved, jpeg):
    kit = saved("kit", kit_fields([trooper(10, sign="too long")]))
    assert "the sign of 'trooper-10' is wrong" in refusal("scan", saved("photo.jpg", jpeg), "--kit", kit, "--json")


def test_a_photo_of_the_bare_table_brings_untagged_terrain(run, saved, studio, jpeg):
    kit, empty = saved("kit", kit_fields(FIGURES[:1])), saved("empty.jpg", encoded(studio.photo({}).colour))
    result = run("scan", saved("photo.jpg", jpeg), "--kit", kit, "--empty", empty, "--camera-height-mm", 1016, "--json")
    (tower,) = json.loads(result.stdout)["terrain"]
    assert (tower["tagged"], tower["at"]) == (False, pytest.approx([14, 14], abs=0.2))


@pytest.mark.parametrize("name", sorted({name.upper() for name in dir(cv2.aruco) if name.startswith("DICT_")}))
def test_tags_reads_every_dictionary_at_a_slant(run, saved, name):
    sheet = np.pad(dictionary(name).generateImageMarker(7, 180), 60, constant_values=255)
    corners = np.float32([[210, 90], [330, 120], [310, 260], [190, 200]])
    warp = cv2.getPerspectiveTransform(np.float32([[0, 0], [180, 0], [180, 180], [0, 180]]) + 59.5, corners)
    picture = cv2.GaussianBlur(cv2.warpPerspective(sheet, warp, (520, 360), borderValue=90), (0, 0), 0.8)
    (found,) = json.loads(
        run("tags", saved("tag.png", encoded(picture, ".png")), "--dictionary", name, "--json").stdout
    )
    assert found["tag"] == 7
    assert np.array(found["corners"]) == pytest.approx(corners, abs=1)


def test_tags_finds_each_tag_of_a_table_once_and_no_other(run, saved, jpeg):
    found = json.loads(run("tags", saved("photo.jpg", jpeg), "--dictionary", "DICT_4X4_1000", "--json").stdout)
    assert [seen["tag"] for seen in found] == [0, 1, 2, 3, 10, 10, 11, 11, 50]


def test_a_refusal_names_the_margin_the_exposure_the_mirror_or_the_kit(refusal, saved, studio):
    grey, kit = studio.photo(PLACES).grey, saved("kit.json", KIT)
    anchors = [studio.pose.image_from_table(anchor.corners) for anchor in studio.kit.anchors]
    other = saved("other.json", KIT | {"anchors": [each | {"tag": 60 + each["tag"]} for each in KIT["anchors"]]})
    causes = "white margin", "overexposure", "mirrored", "the right kit"
    pictures = spoilt(grey, anchors, Cause.MARGIN), cv2.convertScaleAbs(grey, alpha=8), grey[:, ::-1], grey
    for cause, picture, used in zip(causes, pictures, (kit, kit, kit, other), strict=True):
        message = refusal("scan", saved("photo.jpg", encoded(picture)), "--kit", used)
        assert [each for each in causes if each in message] == [cause]
    photo = saved("photo.jpg", encoded(pictures[0]))
    assert causes[0] in refusal("serve", "--camera", photo, "--kit", kit, "--port", 0, "--data", photo.parent / "data")


def test_a_photo_whose_tags_do_not_read_says_why(run, saved, studio):
    blurred = saved("photo.jpg", encoded(cv2.GaussianBlur(studio.photo(PLACES).grey, (0, 0), 3.5)))
    (warning,) = run("scan", blurred, "--kit", saved("kit.json", KIT), "--camera-height-mm", 1016).stderr.splitlines()
    assert warning.endswith(f"cannot be read, because of poor focus. {Cause.FOCUS.remedy}")

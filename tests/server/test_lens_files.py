import json
from dataclasses import replace
from io import BytesIO

import cv2
import numpy as np
import PIL.Image
import pytest

from calibration.lens import Lens
from engine.table.records import InputError
from server.camera import camera_step
from server.formats.lens_file import parse_lens
from tests.support.fresh_app import RealTable
from tests.support.library_client import LibraryClient
from vision.simulation.painter import Painter

MATRIX = (900.5, 0, 640), (0, 901, 360.25), (0, 0, 1)
TERMS = (-0.1, 0.02, 1e-05, -0.002, 0.3, 0.01, 0.02, 0.03, 0.001, 0.002, 0.003, 0.004, 0.01, -0.02)
OURS = {"image_size": [1280, 720], "camera_matrix": MATRIX, "distortion": TERMS[:5]}


def lens_with(count, model="pinhole"):
    return Lens(image_size=(1280, 720), camera_matrix=MATRIX, distortion=TERMS[:count], distortion_model=model)


def read(text):
    return parse_lens(text.encode(), pytest.fail)


def by_opencv(suffix, **fields):
    storage = cv2.FileStorage(suffix, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    storage.write("calibration_time", "Thu 3 May 10:04:05")
    storage.writeComment("flags: +fix_skew")
    for name, value in fields.items():
        storage.write(name, np.array(value, dtype=float, ndmin=2) if isinstance(value, tuple) else value)
    return storage.releaseAndGetString()


def by_ros(model, terms):
    return (
        f"image_width: 1280\nimage_height: 720\ncamera_name: table\n"
        f"camera_matrix:\n  rows: 3\n  cols: 3\n  data: {np.ravel(MATRIX).tolist()}\ndistortion_model: {model}\n"
        f"distortion_coefficients:\n  rows: 1\n  cols: {len(terms)}\n  data: {list(terms)}\n"
    )


@pytest.mark.parametrize("suffix", [".yml", ".xml", ".json"])
def test_what_opencv_writes_is_read(suffix):
    size = {"image_width": 1280, "image_height": 720}
    for count in (5, 8, 12, 14):
        text = by_opencv(suffix, **size, camera_matrix=MATRIX, distortion_coefficients=TERMS[:count])
        assert read(text) == lens_with(count)
    for flag, model in enumerate(("pinhole", "fisheye")):
        assert read(by_opencv(suffix, **size, fisheye_model=flag, K=MATRIX, D=TERMS[:4])) == lens_with(4, model)
    assert read(by_opencv(suffix, cameraResolution=(1280, 720), cameraMatrix=MATRIX, dist_coeffs=TERMS)) == lens_with(
        14
    )
    with pytest.raises(InputError, match="could be a fisheye's or a pinhole's"):
        read(by_opencv(suffix, **size, K=MATRIX, D=TERMS[:4]))


def test_what_ros_writes_is_read():
    assert read(by_ros("plumb_bob", TERMS[:5])) == lens_with(5)
    assert read("%YAML:1.0\n" + by_ros("rational_polynomial", TERMS[:8]) + "---\n") == lens_with(8)
    assert read(("%YAML:1.0\n" + by_ros("plumb_bob", TERMS[:5])).replace("\n", "\r")) == lens_with(5)
    assert read(by_ros("equidistant", TERMS[:4])) == lens_with(4, "fisheye")
    assert read(by_ros("equidistant", (*TERMS[:4], 0.0))) == lens_with(4, "fisheye")


def test_our_own_files_are_read_and_four_unnamed_terms_bring_a_warning():
    for lens, version in ((lens_with(4), 1), (lens_with(4, "fisheye"), 2)):
        assert lens.model_dump()["format"] == f"tablesight-lens/{version}"
        assert read(lens.model_dump_json()) == lens
    assert read(json.dumps(OURS | {"format": "tablesight-lens/1", "distortion": [TERMS[:4]]})) == lens_with(4)
    warnings = []
    assert parse_lens(json.dumps(OURS | {"distortion": TERMS[:4]}).encode(), warnings.append) == lens_with(4)
    assert "a fisheye has 4 too" in warnings[0]


REFUSED = {
    "'double_sphere' is not known": by_ros("double_sphere", TERMS[:5]),
    "expected 4 numbers for a fisheye": by_ros("equidistant", TERMS[:5]),
    "another that it is not": by_ros("plumb_bob", TERMS[:4]) + "fisheye_model: 1",
    "omnidirectional": by_ros("plumb_bob", TERMS[:4]) + "xi: 1.2",
    "given twice": by_ros("plumb_bob", TERMS[:5]) + "image_width: 640",
    "should be 1 by 8, but has 5": by_ros("plumb_bob", TERMS[:5]).replace("cols: 5", "cols: 8"),
    "YAML stops short": by_ros("plumb_bob", TERMS[:5])[:-9],
    r"line 2, '\\trows: 3'": "K:\n\trows: 3",
    "2 YAML documents": "a: 1\n---\na: 2",
    "could be a fisheye's": json.dumps(OURS | {"distortion": [-0.04, 0.06, -0.06, 0.02]}),
    "distortion and D disagree": json.dumps(OURS | {"D": TERMS}),
    "distortion: this is missing": json.dumps(OURS | {"distortion": None}),
    "what size of picture": json.dumps(OURS | {"image_size": None}),
    "does not say what its distortion is": json.dumps(OURS | {"format": "tablesight-lens/2"}),
    "not 'tablesight-lens/3'": json.dumps(OURS | {"format": "tablesight-lens/3"}),
    "YAML alias": "a: &a [1, 1]\nb: [*a, *a]",
    "nested more than": "a: " + "[" * 100 + "]" * 100,
    "levels deep": "<a>" * 50_000 + "</a>" * 50_000,
    "100,000 values": "a: [" + "1," * 200_000 + "]",
    "DOCTYPE": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>',
    "XML stops short": "<opencv_storage><K>1 2",
    "not a lens file": "a shopping list",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_is_bad_or_unclear_is_refused(cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause])


def under_a_fisheye(fresh):
    """The table fills a view of about 110 degrees, off the lens's axis."""
    table = RealTable(fresh.print_tags(), height=14, tilt=8)
    lens = Lens(
        image_size=(2200, 2000),
        camera_matrix=((1150, 0, 1060), (0, 1156, 1020), (0, 0, 1)),
        distortion_model="fisheye",
        distortion=(-0.04, 0.02, -0.01, 0.001),
    )
    table.pose = replace(table.pose, lens=lens)
    table._painter = Painter(table.printed, table.pose)
    table.stand(0, 5, 4)
    table.stand(1, 19, 19)
    return table, lens


def places(fresh):
    return np.array(sorted(each.at for each in fresh.app.camera.state.miniatures.values()))


def test_a_fisheye_file_is_kept_through_a_backup_and_straightens_the_cameras_picture(fresh):
    table, lens = under_a_fisheye(fresh)
    assert "needs a camera" in fresh.upload("lens", lens.model_dump_json()).json["error"]
    frame = table.frame()
    cv2.circle(
        frame.colour, table.pose.image_from_table(np.array([2.0, 16, 0])).astype(int).tolist(), 9, (0, 0, 255), -1
    )
    fresh.show(frame)
    assert "it is for 1280x720 pictures" in fresh.upload("lens", json.dumps(OURS)).json["error"]
    assert fresh.upload("lens", lens.model_dump_json()).json == {"notes": []}
    library = LibraryClient(fresh.client)
    backup = library.download("backup.zip")
    fresh.run("forget-lens")
    library.restore(backup)
    fresh.restart()
    fresh.show(frame)
    assert fresh.app.camera.optics.lens == lens
    assert places(fresh) == pytest.approx(np.array([(5, 4), (19, 19)]), abs=0.05)
    flat = cv2.imdecode(np.frombuffer(fresh.client.get("/api/picture.jpg").data, np.uint8), cv2.IMREAD_COLOR)
    side = fresh.kit.size[1]
    y, x = np.argwhere(cv2.inRange(flat, (0, 0, 220), (50, 50, 255))).mean(axis=0) * side / len(flat)
    assert (x, side - y) == pytest.approx((2, 16), abs=0.05)
    table.stand(0, 3, 9)
    fresh.show(table.frame())
    assert places(fresh) == pytest.approx(np.array([(3, 9), (19, 19)]), abs=0.05)


def test_a_lens_file_holds_for_a_photo_that_is_turned_and_shrunk_to_be_kept(fresh, monkeypatch):
    monkeypatch.setattr(camera_step, "LONGEST_PHOTO", 1900)
    table, lens = under_a_fisheye(fresh)
    file, exif = BytesIO(), PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.fromarray(table.frame().colour[..., ::-1]).save(file, "JPEG", exif=exif, quality=92)
    fresh.app.start()
    fresh.upload("photo", file.getvalue())
    assert fresh.upload("lens", lens.model_dump_json()).status_code == 200
    assert fresh.app.camera.frame.size == fresh.app.camera.optics.lens.image_size == (1727, 1900)
    assert places(fresh) == pytest.approx(np.array([(5, 4), (19, 19)]), abs=0.05)

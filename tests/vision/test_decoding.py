from io import BytesIO

import numpy as np
import PIL.Image
import PIL.ImageOps
import pillow_heif
import pytest

from engine.table.records import InputError
from vision.cameras.photos import photos_in
from vision.decoding import decode

QUARTERS = np.array([[(250, 0, 0), (0, 250, 0)], [(0, 0, 250), (250, 250, 250)]], dtype=np.uint8)
TAKEN = PIL.Image.fromarray(QUARTERS).resize((160, 96), PIL.Image.Resampling.NEAREST)


def saved_as(kind, picture=TAKEN, orientation=1):
    file, exif = BytesIO(), PIL.Image.Exif()
    exif[0x0112] = orientation
    if kind == "HEIF":
        pillow_heif.from_bytes(picture.mode, picture.size, picture.tobytes()).save(file, exif=exif.tobytes())
    else:
        picture.save(file, kind, exif=exif)
    return file


def is_like(pixels, picture):
    expected = np.asarray(picture.convert("RGB"), dtype=int)[..., ::-1]
    return pixels.shape == expected.shape and np.abs(pixels - expected).mean() < 10


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "HEIF", "AVIF"])
def test_every_orientation_gives_the_sensors_picture_and_the_upright_one(kind):
    for orientation in range(1, 9):
        photo = decode(saved_as(kind, orientation=orientation), "photo")
        assert is_like(photo.as_taken(), TAKEN)
        assert is_like(
            photo.upright(), PIL.ImageOps.exif_transpose(PIL.Image.open(saved_as("PNG", TAKEN, orientation)))
        )
        assert photo.sensor_size == TAKEN.size


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "AVIF"])
@pytest.mark.parametrize(("longest", "size"), [(160, (160, 96)), (120, (120, 72)), (100, (80, 48)), (45, (40, 24))])
def test_a_photo_is_shrunk_to_about_what_is_wanted(kind, longest, size):
    photo = decode(saved_as(kind, orientation=6), "photo", longest)
    assert is_like(photo.as_taken(), TAKEN.resize(size, PIL.Image.Resampling.BOX))
    assert photo.sensor_size == TAKEN.size


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("HEIF", "L"), ("HEIF", "RGBA"), ("AVIF", "L"), ("AVIF", "RGB"), ("AVIF", "RGBA"), ("PNG", "P"), ("JPEG", "CMYK")],
)
def test_other_modes_and_odd_sizes_come_out_in_colour(kind, mode):
    picture = TAKEN.resize((151, 93)).convert(mode)
    assert is_like(decode(saved_as(kind, picture), "photo").as_taken(), picture)


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
@pytest.mark.parametrize("end", [20, 200, -1000])
def test_one_that_is_cut_off_is_refused(kind, end):
    noise = PIL.Image.fromarray(np.random.default_rng(1).integers(256, size=(96, 160, 3), dtype=np.uint8))
    with pytest.raises(InputError, match="photo: the picture is cut off or damaged"):
        decode(BytesIO(saved_as(kind, noise).getvalue()[:end]), "photo")


@pytest.mark.parametrize("levels", ["full", "limited"])
@pytest.mark.parametrize("subsampling", ["4:2:0", "4:4:4"])
def test_an_avif_keeps_its_colours(levels, subsampling):
    for colour in ((30, 30, 30), (225, 225, 225), (200, 60, 40)):
        file = BytesIO()
        PIL.Image.new("RGB", (64, 48), colour).save(file, "AVIF", range=levels, subsampling=subsampling, quality=95)
        assert decode(file, "photo", 40).pixels[12, 16, ::-1].tolist() == pytest.approx(colour, abs=3)


def test_an_avif_that_gives_heifs_brand_first_is_read():
    contents = saved_as("AVIF").getvalue().replace(b"ftypavif", b"ftypmif1")
    assert is_like(decode(BytesIO(contents), "photo").pixels, TAKEN)


def test_an_avif_whose_picture_is_rubbish_is_refused():
    header, mark, picture = saved_as("AVIF").getvalue().partition(b"mdat")
    with pytest.raises(InputError, match="damaged"):
        decode(BytesIO(header + mark + picture[:-60] + bytes([255] * 60)), "photo")


def test_a_heif_file_whose_picture_cannot_be_found_is_refused():
    with pytest.raises(InputError, match="damaged"):
        decode(BytesIO(saved_as("HEIF").getvalue().replace(b"hvcC", b"none")), "photo")


def test_a_folder_lists_a_phones_photos(tmp_path):
    for name in ("1.HEIC", "1.AAE", "2.avif"):
        (tmp_path / name).touch()
    assert [path.name for path in photos_in(tmp_path)] == ["1.HEIC", "2.avif"]

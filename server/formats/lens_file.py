"""Reads a lens file: Tablesight's own, OpenCV's in YAML, XML or JSON, or ROS's."""

import re
from pathlib import Path
from typing import Any

from calibration.lens import LENS_FORMATS, DistortionModel, Lens
from engine.table.records import InputError
from server.formats.decoding import decode_json, text_of
from server.formats.files import Warn, about, contents_of, parse
from server.formats.markup import decode_xml, decode_yaml

LARGEST_FILE = 1_000_000

# The names under which each field is found. Letter case and punctuation do not matter.
SIZE = "image_size", "camera_resolution", "resolution", "img_size", "DIM"
WIDTH, HEIGHT = ("image_width", "width"), ("image_height", "height")
MATRIX = "camera_matrix", "intrinsic_matrix", "camera_mat", "mtx", "K"
TERMS = (
    *("distortion", "distortion_coefficients", "distortion_coeffs", "dist_coefficients"),
    *("dist_coeffs", "dist_coeff", "dist_coefs", "dist", "D"),
)
ERROR = "rms_px", "avg_reprojection_error"
MODEL = "distortion_model", "dist_model"
FISHEYE_FLAG = "fisheye_model", "fisheye", "is_fisheye", "use_fisheye"
LOOSE_MODEL = "model", "camera_model", "lens_model", "model_type", "lens_type"
"""These may hold a camera's make, or "pinhole" for either model, so they count only when they name a fisheye."""

MODELS: dict[str, DistortionModel] = {
    **dict.fromkeys(("pinhole", "plumb_bob", "rational_polynomial", "radtan", "brown_conrady"), "pinhole"),
    **dict.fromkeys(("fisheye", "equidistant", "kannala_brandt", "opencv_fisheye"), "fisheye"),
}
FLAGS: dict[str, DistortionModel] = {"1": "fisheye", "true": "fisheye", "0": "pinhole", "false": "pinhole"}
LARGEST_TANGENTIAL = 0.02
"""A pinhole's third and fourth terms are much smaller than this."""
NAME_THE_MODEL = 'add a distortion_model of "fisheye" or "pinhole"'


class Fields:
    """A file's fields, which are found by any of their names."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._fields = [(name, _plain(name), value) for name, value in data.items() if value not in (None, "")]

    def all(self, *names: str) -> dict[str, Any]:
        wanted = {_plain(name) for name in names}
        return {name: value for name, plain, value in self._fields if plain in wanted}

    def one(self, *names: str) -> Any:
        """Return the field's value, or None. Two values that differ are refused."""
        found = self.all(*names)
        first = next(iter(found.values()), None)
        if any(value != first for value in found.values()):
            raise InputError(f"{' and '.join(found)[:80]} disagree; keep one of them")
        return first

    def numbers(self, *names: str) -> list[Any]:
        """Return a matrix row by row, whether it is a list, a list of rows, or has `rows`, `cols` and `data`."""
        value = self.one(*names)
        if value is None:
            raise InputError(f"{names[0]}: this is missing; it may also be called {names[1]} or {names[-1]}")
        matrix = Fields(value if isinstance(value, dict) else {"data": value})
        if not isinstance(rows := matrix.one("data"), list):
            raise InputError(f"{names[0]}: expected a list of numbers, or rows, cols and data")
        numbers = [number for row in rows for number in (row if isinstance(row, list) else [row])]
        down, across = matrix.one("rows"), matrix.one("cols")
        if isinstance(down, int) and isinstance(across, int) and down * across != len(numbers):
            raise InputError(f"{names[0]}: it should be {down!s:.9} by {across!s:.9}, but has {len(numbers)} numbers")
        return numbers


def read_lens(path: Path, warn: Warn) -> Lens:
    with about(path):
        return parse_lens(contents_of(path, LARGEST_FILE), lambda warning: warn(f"{path}: {warning}"))


def parse_lens(contents: bytes, warn: Warn) -> Lens:
    fields = Fields(_decoded(contents))
    version = _version(fields)
    matrix, terms, model = fields.numbers(*MATRIX), fields.numbers(*TERMS), _named_model(fields)
    if len(matrix) != 9:
        raise InputError(f"camera_matrix: expected 3 rows of 3 numbers, not {len(matrix)} numbers")
    if version == LENS_FORMATS["fisheye"] and not model:
        raise InputError(f"it does not say what its distortion is; {NAME_THE_MODEL}")
    if model == "fisheye" and all(term == 0 for term in terms[4:]):
        # Some of ROS's drivers pad the four terms with zeros.
        terms = terms[:4]
    found = {
        "image_size": _size(fields),
        "camera_matrix": [matrix[:3], matrix[3:6], matrix[6:]],
        "distortion_model": model or "pinhole",
        "distortion": terms,
        "rms_px": fields.one(*ERROR),
    }
    lens = parse(found, Lens)
    if len(terms) == 4 and not (model or version):
        # Tablesight's own format is a pinhole's unless it says otherwise, and may leave out its version.
        has_our_names = fields.all("image_size") and fields.all("distortion")
        if not has_our_names or max(map(abs, lens.distortion[2:])) > LARGEST_TANGENTIAL:
            raise InputError(f"its 4 distortion terms could be a fisheye's or a pinhole's; {NAME_THE_MODEL}")
        warn(f"its 4 distortion terms are taken as a pinhole's, but a fisheye has 4 too; {NAME_THE_MODEL}")
    return lens


def _decoded(contents: bytes) -> dict[str, Any]:
    lines = text_of(contents, "JSON, YAML or XML").splitlines()
    # OpenCV puts comments in its JSON.
    text = "".join("\n" if line.lstrip().startswith("//") else f"{line}\n" for line in lines)
    decode = {"{": decode_json, "[": decode_json, "<": decode_xml}.get(text.lstrip()[:1], decode_yaml)
    data = decode(text)
    if not isinstance(data, dict):
        raise InputError("it is not a lens file, which has fields such as camera_matrix in JSON, YAML or XML")
    return data


def _version(fields: Fields) -> str:
    version = str(fields.one("format") or "").strip().lower()
    if version and version not in LENS_FORMATS.values():
        raise InputError(f"format: expected {' or '.join(map(repr, LENS_FORMATS.values()))}, not {version[:40]!r}")
    return version


def _size(fields: Fields) -> list[Any]:
    sides = [fields.one(*WIDTH), fields.one(*HEIGHT)]
    if (size := fields.one(*SIZE)) is None:
        if None in sides:
            raise InputError("it does not say what size of picture it is for; add image_width and image_height")
        return sides
    return _size(Fields(size)) if isinstance(size, dict) and "data" not in size else fields.numbers(*SIZE)


def _named_model(fields: Fields) -> DistortionModel | None:
    """Return the model that the file names, if it names one."""
    if fields.all("xi"):
        raise InputError("it is for an omnidirectional camera, as it has xi; calibrate it as a fisheye")
    named: set[DistortionModel] = set()
    for names, words in ((MODEL, MODELS), (FISHEYE_FLAG, FLAGS)):
        for name, word in fields.all(*names).items():
            if (model := _meaning(word, words)) is None:
                raise InputError(f"{name[:40]}: {str(word)[:40]!r} is not known; use one of {', '.join(words)}")
            named.add(model)
    if any(_meaning(word, MODELS) == "fisheye" for word in fields.all(*LOOSE_MODEL).values()):
        named.add("fisheye")
    if len(named) > 1:
        raise InputError("one field says that the lens is a fisheye, and another that it is not")
    return next(iter(named), None)


def _meaning(word: object, words: dict[str, DistortionModel]) -> DistortionModel | None:
    return next((model for known, model in words.items() if _plain(known) == _plain(str(word))), None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())

"""OpenCV's tag dictionaries, by name."""

from functools import cache

import cv2
import numpy as np

from engine.table.arrays import Bools, Floats
from engine.table.records import InputError, suggestion

_NAMES = {name.upper(): getattr(cv2.aruco, name) for name in dir(cv2.aruco) if name.startswith("DICT_")}


def dictionary_name(name: str) -> str:
    """Return OpenCV's name for a dictionary that is given in any letter case, with or without its DICT_."""
    proper = "DICT_" + name.strip().upper().removeprefix("DICT_")
    if proper not in _NAMES:
        raise InputError(f"unknown dictionary {name[:40]!r}; {suggestion(proper[:40], _NAMES)}")
    return proper


@cache
def dictionary(name: str) -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(_NAMES[dictionary_name(name)])


@cache
def code_count(name: str) -> int:
    return len(dictionary(name).bytesList)


@cache
def plain_codes(name: str) -> Bools:
    """Say of each code whether its white cells are one rectangle, like any window, drain or label."""
    bits = code_bits(name)[:, 0] > 0
    rows, columns = bits.max(axis=2), bits.max(axis=1)
    runs = (np.diff(lines, prepend=False, append=False).sum(axis=1) // 2 for lines in (rows, columns))
    return np.asarray((bits == rows[:, :, None] & columns[:, None]).all(axis=(1, 2)) & (np.maximum(*runs) <= 1))


@cache
def code_bits(name: str) -> Floats:
    """Return every code in its four anticlockwise quarter turns, (codes, 4, rows, columns), with 1 for white."""
    codes = dictionary(name)
    size = codes.markerSize
    upright = np.array([codes.generateImageMarker(code, size + 2)[1:-1, 1:-1] for code in range(code_count(name))])
    return np.stack([np.rot90(upright > 0, turns, axes=(1, 2)) for turns in range(4)], axis=1).astype(np.float32)

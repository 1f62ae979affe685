"""Traces four-sided outlines with OpenCV's detector. It needs no pose, and its corners are good to a pixel."""

import cv2
import numpy as np

from engine.table.arrays import Floats
from vision.frames import Image
from vision.reading import Detection
from vision.reading.codes import dictionary

WIDEST = 320
"""An outline wider than this many pixels is left to a smaller copy of the picture."""


def trace_tags(grey: Image, dictionary_name: str, smallest: float, window: int) -> list[Detection]:
    """Detect the tags that are at least `smallest` pixels wide, with one size of threshold window."""
    detector = cv2.aruco.ArucoDetector(dictionary(dictionary_name), _settings(grey, smallest, window))
    quads, ids, _ = detector.detectMarkers(grey)
    if not len(quads):
        return []
    return [Detection(int(tag), quad.reshape(4, 2).astype(float)) for tag, quad in zip(ids.ravel(), quads, strict=True)]


def trace_outlines(grey: Image, dictionary_name: str, smallest: float, *, is_largest: bool) -> Floats:
    """Return every outline that might be a tag, (N, 4, 2), whether or not OpenCV could read it."""
    outlines = [np.empty((0, 4, 2))]
    for window in (7, 15, 35):
        settings = _settings(grey, smallest, window)
        settings.minMarkerDistanceRate = 0.02
        if not is_largest:
            settings.maxMarkerPerimeterRate = 4 * WIDEST / max(grey.shape)
        read, _, unread = cv2.aruco.ArucoDetector(dictionary(dictionary_name), settings).detectMarkers(grey)
        outlines += [np.asarray(quad, dtype=float).reshape(1, 4, 2) for quad in (*read, *unread)]
    return np.concatenate(outlines)


def _settings(grey: Image, smallest: float, window: int) -> cv2.aruco.DetectorParameters:
    settings = cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate = 4 * smallest / np.sqrt(2) / max(grey.shape)
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = window
    settings.polygonalApproxAccuracyRate = 0.05
    settings.minDistanceToBorder = 1
    settings.perspectiveRemovePixelPerCell = 6
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    return settings

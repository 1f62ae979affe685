"""The reader for when nothing is known yet: OpenCV's detector, which traces square outlines."""

import cv2
import numpy as np

from vision.frames import Image
from vision.reading import Sighting
from vision.reading.codes import dictionary


def trace_tags(grey: Image, dictionary_name: str, smallest: float, window: int) -> list[Sighting]:
    """Tags at least `smallest` pixels wide, with corners good to about a pixel."""
    settings = cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate = 4 * smallest / np.sqrt(2) / max(grey.shape)
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = window
    settings.polygonalApproxAccuracyRate = 0.05
    settings.minDistanceToBorder = 1
    settings.perspectiveRemovePixelPerCell = 6
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    quads, ids, _ = cv2.aruco.ArucoDetector(dictionary(dictionary_name), settings).detectMarkers(grey)
    if not len(quads):
        return []
    return [Sighting(int(tag), quad.reshape(4, 2).astype(float)) for tag, quad in zip(ids.ravel(), quads, strict=True)]

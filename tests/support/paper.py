"""A PDF as a printer would put it on paper, read by OpenCV's detector and not by ours."""

from contextlib import closing

import cv2
import numpy as np
import pypdfium2

from vision.reading.codes import dictionary


def pages_of(pdf, pixels_a_mm=8):
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        return [
            page.render(scale=pixels_a_mm * 25.4 / 72, grayscale=True).to_numpy().squeeze().copy() for page in document
        ]


def tags_on(page, codes, pixels_a_mm=8):
    """Each code with its corners in millimetres, from the page's lower left."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod, settings.minMarkerPerimeterRate = cv2.aruco.CORNER_REFINE_SUBPIX, 0.075
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 13
    settings.errorCorrectionRate = settings.maxErroneousBitsInBorderRate = 0
    quads, ids, _ = cv2.aruco.ArucoDetector(dictionary(codes), settings).detectMarkers(page)
    corners = [((quad.reshape(4, 2) + 0.5) * (1, -1) + (0, len(page))) / pixels_a_mm for quad in quads]
    return list(zip(ids.ravel().tolist(), corners, strict=True)) if corners else []


def sides_of(corners):
    return np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)

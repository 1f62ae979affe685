"""Turns a phone's photo into a portrait."""

from vision.decoding import Photo
from vision.frames import jpeg_of, shrunk

SIDE = 480
FRAMING_SIDE = 2048
"""The longest side of the photo in which the player frames a portrait."""


def portrait_of(photo: Photo) -> bytes:
    """Return the square in the middle of the upright photo as a small JPEG, which has none of its metadata."""
    picture = photo.upright()
    side = min(picture.shape[:2])
    top, left = ((length - side) // 2 for length in picture.shape[:2])
    return jpeg_of(shrunk(picture[top : top + side, left : left + side], SIDE), 85)

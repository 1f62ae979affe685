"""Paints the tags out of a picture."""

from dataclasses import replace

import cv2
import numpy as np

from engine.table.arrays import Floats
from vision.frames import Box, Frame, Image, rescaled
from vision.scanner import Scan

MARGIN, GROUND, PAPER = 1.2, 1.9, 2.5
"""Squares about a tag, as multiples of its width: one in its white margin, inside which all is covered, one on the
ground, and one inside which paper is covered too."""
SAMPLES_A_SIDE = 8
LEAST_CONTRAST = 20
"""A sample of the ground that is nearer than this to the colour of the paper may be more paper."""
PAPER_TOLERANCE = 0.35
"""How far paper may differ from the tag's margin, as a share of the difference between that and the ground."""


def without_tags(frame: Frame, scan: Scan) -> Frame:
    """Return a copy of the frame with each tag that was read, and its paper, in the colour of the ground round it."""
    if not scan.tags:
        return frame
    corners = _outermost(np.array([tag.corners for tag in scan.tags]))
    ring = _along_edges(_scaled(corners, GROUND))
    places = scan.pose.table_from_image(ring.reshape(-1, 2))[:, :2].reshape(ring.shape)
    is_on_table = np.asarray(((places > 0) & (places < scan.observations.size)).all(axis=2))
    is_ground = np.where(is_on_table.any(axis=1, keepdims=True), is_on_table, True)
    colour = _retouched(frame.colour, rescaled(corners, frame.colour.shape[1] / frame.size[0]), is_ground)
    # The grey picture is shown only where it is the sharper of the two.
    if colour.shape[:2] == frame.grey.shape:
        return replace(frame, colour=colour)
    return replace(frame, colour=colour, grey=_retouched(frame.grey, corners, is_ground))


def _outermost(corners: Floats) -> Floats:
    """Leave out tags that lie within a larger one. Part of a large tag's pattern can be read as a small tag."""
    centres, widths = corners.mean(axis=1), np.linalg.norm(corners[:, 0] - corners[:, 1], axis=1)
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2)
    is_within = (gaps < widths / 2) & (widths[:, None] < widths)
    return np.asarray(corners[~is_within.any(axis=1)])


def _retouched(picture: Image, corners: Floats, is_ground: Image) -> Image:
    """Paint tags, (N, 4, 2), out of a copy of a picture. `is_ground` says which samples round them count."""
    copy = np.atleast_3d(picture).copy()
    papers = np.median(_sampled(copy, _scaled(corners, MARGIN)), axis=1)
    samples = _sampled(copy, _scaled(corners, GROUND))
    is_bare = is_ground & (np.abs(samples - papers[:, None]).max(axis=2) > LEAST_CONTRAST)
    counts = np.where(is_bare.any(axis=1, keepdims=True), is_bare, is_ground)
    in_order = np.sort(np.where(counts[..., None], samples, np.inf), axis=1)
    grounds = in_order[np.arange(len(corners)), counts.sum(axis=1) // 2]
    for each in zip(_scaled(corners, MARGIN), _scaled(corners, PAPER), papers, grounds, strict=True):
        _paint_out(copy, *each)
    return copy.reshape(picture.shape)


def _paint_out(picture: Image, covered: Floats, reach: Floats, paper: Floats, ground: Floats) -> None:
    """Cover one tag with a soft patch of plain colour. Inpainting would smear the miniature over the ground."""
    left, top, width, height = cv2.boundingRect(reach.astype(np.float32))
    softness = 2 * max(1, width // 50) + 1
    corner = max(left - softness, 0), max(top - softness, 0)
    patch = Box(*corner, max(left + width + softness, 0), max(top + height + softness, 0)).of(picture)
    if not patch.size:
        return
    tolerance = PAPER_TOLERANCE * np.abs(paper - ground).max()
    is_near = cv2.fillConvexPoly(np.zeros(patch.shape[:2], np.uint8), (reach - corner).astype(np.int32), 255)
    mask = cv2.bitwise_and(cv2.inRange(patch, paper - tolerance, paper + tolerance), is_near)
    cv2.fillConvexPoly(mask, np.rint(covered - corner).astype(np.int32), 255)
    # Growing the mask also takes in the small print on the paper.
    mask = cv2.dilate(mask, np.ones((softness + 2, softness + 2), np.uint8))
    cover = cv2.blur(mask, (softness, softness)).astype(np.float32)
    plain = cv2.add(np.zeros_like(patch), ground)
    patch[:] = cv2.blendLinear(plain, patch, cover, 255 - cover).reshape(patch.shape)


def _scaled(corners: Floats, factor: float) -> Floats:
    centres = corners.mean(axis=1, keepdims=True)
    return np.asarray(centres + factor * (corners - centres))


def _along_edges(corners: Floats) -> Floats:
    points = np.linspace(corners, np.roll(corners, 1, axis=1), SAMPLES_A_SIDE, endpoint=False, axis=1)
    return points.reshape(len(corners), -1, 2)


def _sampled(picture: Image, corners: Floats) -> Image:
    """Return the colours along the edges of each square, (N, samples, C)."""
    pixels = np.clip(np.rint(_along_edges(corners)).astype(int), 0, np.array(picture.shape[1::-1]) - 1)
    return np.asarray(picture[pixels[..., 1], pixels[..., 0]])

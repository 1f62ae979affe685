"""Seeded mats that are covered in things like tags: dark squares on light, at and near the size of a figure's tag."""

import string

import cv2
import numpy as np

from tests.support.scenes import SIDE, Studio, trooper
from vision.frames import Frame

TAG_MM = 10
UNIT = 60
"""The pixels across a motif's dark square as it is drawn. It has a third of that as a margin on each side."""
INK, PAPER = 0, 255
FONTS = cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX


def square(shade):
    return np.full((UNIT, UNIT), shade, np.uint8)


def bars(rng, count):
    """Is true across each of that many openings in a frame."""
    frame, gap = rng.uniform(6, 15), rng.uniform(0.15, 0.5)
    along = (np.arange(UNIT) + 0.5 - frame) / (UNIT - 2 * frame) * (count - gap)
    return (along > 0) & (along < count - gap) & (along % 1 < 1 - gap)


def drain(rng):
    picture = cv2.circle(square(rng.choice([INK, PAPER])), (UNIT // 2, UNIT // 2), UNIT // 2, INK, cv2.FILLED)
    picture[np.outer(bars(rng, 1), bars(rng, rng.integers(1, 5)))] = PAPER
    return picture


def grate(rng):
    return np.where(np.outer(bars(rng, rng.integers(2, 5)), bars(rng, rng.integers(2, 5))), PAPER, INK)


def window(rng):
    """Some of its panes are dark."""
    panes = rng.integers(1, 4, 2)
    is_lit = cv2.resize((rng.random(panes) < 0.7).astype(np.uint8), (UNIT, UNIT), interpolation=cv2.INTER_NEAREST)
    return np.where(np.outer(bars(rng, panes[0]), bars(rng, panes[1])) & (is_lit > 0), PAPER, INK)


def written(rng, picture, shade, height):
    sign, font = str(rng.choice(list(string.ascii_letters + string.digits + "#&@%?"))), FONTS[rng.integers(len(FONTS))]
    scale, thickness = cv2.getFontScaleFromHeight(font, int(height)), int(rng.integers(4, 11))
    (width, tall), _ = cv2.getTextSize(sign, font, scale, thickness)
    return cv2.putText(picture, sign, ((UNIT - width) // 2, (UNIT + tall) // 2), font, scale, shade, thickness)


def lettering(rng):
    return written(rng, square(PAPER), INK, rng.uniform(45, 60))


def counter(rng):
    return written(rng, square(INK), PAPER, rng.uniform(25, 45))


def blocks(rng, count):
    return np.where(rng.random((count, count)) < 0.5, PAPER, INK).astype(np.uint8)


def qr_block(rng):
    return cv2.resize(blocks(rng, rng.integers(5, 10)), (UNIT, UNIT), interpolation=cv2.INTER_NEAREST_EXACT)


def framed_block(rng):
    """It has more or fewer cells than a tag. With just as many it would be one."""
    framed = np.pad(blocks(rng, rng.choice([2, 3, 5, 6, 7])), 1)
    return cv2.resize(framed, (UNIT, UNIT), interpolation=cv2.INTER_NEAREST_EXACT)


MOTIFS = drain, grate, window, lettering, counter, qr_block, framed_block


def cupboard_studio():
    """A table whose kit has 100 miniatures."""
    return Studio([trooper(code, TAG_MM) for code in range(4, 104)], dictionary="DICT_4X4_250")


def busy_photo(studio, seed, places=None):
    """A photo of a mat with hundreds of motifs, and room for these pieces.

    Half of the motifs are in pairs that lie as a figure's two tabs do, as may happen on a mat with a symmetrical print.
    """
    rng, places = np.random.default_rng(seed), places or {}
    grey = studio.photo(places).grey.astype(np.float32)
    taken = np.array([each.at for each in studio.kit.anchors] + [place[:2] for place in places.values()]) @ [1, 1j]
    span, blur = (29 + TAG_MM) / 25.4, rng.uniform(0.5, 1.2)
    for x in np.arange(0.8, SIDE - span, 2 * span):
        for y in np.arange(0.8, SIDE, span / 2):
            for at in (complex(x, y), complex(x + span / 2, y)):
                motif, other = (MOTIFS[index](rng) for index in rng.integers(len(MOTIFS), size=2))
                side = TAG_MM / 25.4 * rng.choice([1, rng.uniform(0.8, 1.3)])
                turn = rng.choice([1, 1j, -1, -1j]) * np.exp(1j * rng.choice([0, rng.uniform(0, np.pi)]))
                shades = rng.uniform(15, 70), rng.uniform(140, 290)
                for picture, centre, edge in (
                    (motif, at, turn),
                    (motif if rng.random() < 0.5 else other, at + span, -turn),
                ):
                    if np.abs(taken - centre).min() > 1.8:
                        paste(grey, studio.pose, picture, centre, side * edge, shades, blur)
    grey = np.clip(grey + 3 * rng.standard_normal(grey.shape, np.float32), 0, 255).astype(np.uint8)
    return Frame(grey, grey, f"mat {seed}")


def paste(grey, pose, motif, centre, edge, shades, blur):
    """Print a motif on the mat. Its `centre` and top `edge` are complex numbers, in inches."""
    margin = UNIT // 3
    sheet = np.pad(np.interp(motif, (INK, PAPER), shades), margin, constant_values=shades[1]).astype(np.float32)
    points = centre + edge * np.array([-1 + 1j, 1 + 1j, 1 - 1j]) / 2
    pixels = pose.image_from_table(np.column_stack([points.real, points.imag, np.zeros(3)]))
    reach = int(1.3 * np.linalg.norm(pixels[0] - pixels[1])) + 2
    left, top = ((pixels[0] + pixels[2]) / 2).astype(int) - reach
    drawn = np.array([[0, 0], [UNIT, 0], [UNIT, UNIT]], np.float32) + margin - 0.5
    patch_from_sheet = cv2.getAffineTransform(drawn, (pixels - (left, top)).astype(np.float32))
    layers = cv2.GaussianBlur(np.dstack([sheet, np.ones_like(sheet)]), (0, 0), 1)
    shade, cover = cv2.split(cv2.GaussianBlur(cv2.warpAffine(layers, patch_from_sheet, (2 * reach,) * 2), (0, 0), blur))
    under = grey[top : top + 2 * reach, left : left + 2 * reach]
    under[:] = under * (1 - cover) + shade

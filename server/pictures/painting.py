"""Turns a depth buffer into a lit, outlined and anti-aliased picture, and paints the sky and ground behind it."""

from typing import Any

import numpy as np
from PIL import Image

from engine.table.arrays import EPSILON, Floats, Ints
from server.pictures import colours
from server.pictures.perspective import Perspective
from server.pictures.raster import DepthBuffer

LIGHT = np.array([-0.45, -0.75, -0.48])
"""Towards the light: to the right, down and ahead. It comes over the viewer's left shoulder."""
CREASE = 0.68
"""Two faces are parted by a line if the cosine of the angle between them is less than this."""
STEP = 0.015
"""Or if one is further than the other by this share."""
HALF_HAZE = 40
"""The inches beyond the subject at which a face has faded halfway."""
JOINT = 0.012
"""Half the width of a joint between blocks, and of a line of the grid."""


def backdrop(view: Perspective, subject_depth: float) -> Image.Image:
    """Paint the sky, and the ground with a grid of inches. Both fade towards the horizon."""
    right, down = view.slopes
    depth = view.eye[2].astype(np.float32) / np.maximum(down, np.float32(1e-6))
    high = 1 - np.exp(1.8 * np.minimum(down, 0) * view.focal_lengths[1] / view.size[1])
    clearness = np.where(down > 0, 1 - 0.8 * _haze(depth - subject_depth), high)
    rows = colours.HAZE + clearness * (np.where(down > 0, colours.GROUND, colours.SKY) - colours.HAZE)
    picture = Image.fromarray(rows[:, None].astype(np.uint8)).resize(view.size, Image.Resampling.NEAREST)

    if (sky := int((down <= 0).sum())) < len(down):
        grid = _grid(view, right, down[sky:], depth[sky:])
        picture.paste(colours.GRID, (0, sky), Image.fromarray((80 * grid).astype(np.uint8)))
    return picture


def paint(picture: Image.Image, buffer: DepthBuffer, subject_depth: float) -> None:
    """Lay a buffer's faces over a picture. Those beyond the subject fade."""
    owners, normals, depths, is_from_behind, paints = zip(*buffer.faces, strict=True)
    colour, opacity, ink, back, blocks = map(np.array, zip(*paints, strict=True))
    normal, haze = np.array(normals), _haze(np.array(depths)[:, None] - subject_depth)
    lit = colour * ((0.76 + 0.36 * normal @ LIGHT) * np.where(is_from_behind, back, 1))[:, None]
    shades = np.vstack([each + haze * (colours.HAZE - each) for each in (lit, lit * (1 - ink[:, None]))])
    palette = np.column_stack([np.minimum(shades, 255), 255 * np.tile(opacity, 2)]).astype(np.uint8)

    numbers, borders = _outlined(buffer, np.array(owners), normal, ink > 0)
    layer = Image.fromarray(_reduced(numbers, borders, palette, buffer.scale))
    picture.paste(layer, mask=layer)
    if blocks.any():
        picture.paste(colours.INK, mask=Image.fromarray(_joints(buffer, normal, blocks)))


def _outlined(buffer: DepthBuffer, owner: Ints, normal: Floats, is_inked: Any) -> tuple[Any, Ints]:
    """Return each sample's number in a palette of fills and then outlines, and list the samples at faces' borders."""
    numbers, nearness, width = buffer.numbers.ravel(), buffer.nearness.ravel(), buffer.numbers.shape[1]
    outlined, borders = numbers.copy(), []
    for step in (1, width):
        one = np.flatnonzero(numbers[:-step] != numbers[step:])
        one = one[one % width < width - 1]
        is_nearer = (numbers[one] > 0) & ((nearness[one] >= nearness[one + step]) | (numbers[one + step] == 0))
        near, far = np.where(is_nearer, (one, one + step), (one + step, one))
        front, back = numbers[near], numbers[far]
        is_an_edge = (owner[front] != owner[back]) | ((normal[front] * normal[back]).sum(axis=1) < CREASE)
        is_an_edge = (is_an_edge | (nearness[far] < (1 - STEP) * nearness[near])) & is_inked[front]
        outlined[near[is_an_edge]] = outlined[far[is_an_edge]] = len(owner) + front[is_an_edge]
        borders += [near, far]
    return outlined.reshape(-1, width), np.concatenate(borders)


def _reduced(numbers: Any, borders: Ints, palette: Any, scale: int) -> Any:
    """Return RGBA pixels. Only those on a border need the mean of their samples."""
    pixels = palette.view(np.uint32).ravel().take(numbers[::scale, ::scale])[..., None].view(np.uint8)
    rows, columns = (each // scale for each in np.divmod(borders, numbers.shape[1]))
    weighted = np.column_stack([palette[:, :3], np.ones(len(palette))]).astype(np.float32) * palette[:, 3:]
    samples = (numbers[scale * rows + down, scale * columns + right] for down, right in np.ndindex(scale, scale))
    total: Any = sum(weighted.take(each, axis=0) for each in samples)
    pixels[rows, columns] = np.column_stack([total[:, :3] / np.maximum(total[:, 3:], 1), total[:, 3] / scale**2])
    return pixels


def _joints(buffer: DepthBuffer, normal: Floats, blocks: Floats) -> Any:
    """Return how much to darken each pixel of a built face: at its joints, and towards the ground.

    They show the size of a wall that fills the picture.
    """
    view, numbers = buffer.view, buffer.numbers[:: buffer.scale, :: buffer.scale]
    darkness, is_upright = np.zeros(numbers.shape, dtype=np.uint8), np.abs(normal[:, 1]) < EPSILON

    def pixels_of(faces: Any) -> tuple[Any, ...]:
        chosen = (faces & blocks.any(axis=1)).take(numbers)
        slopes = (np.broadcast_to(each, numbers.shape)[chosen] for each in view.slopes)
        return chosen, numbers[chosen].astype(np.intp), *slopes, 1 / buffer.nearness_at(1)[chosen]

    chosen, faces, right, down, depth = pixels_of(~is_upright)
    darkness[chosen] = 24 * _grid(view, right, down, depth)

    chosen, faces, right, down, depth = pixels_of(is_upright)
    aside, ahead, long, high = (each.astype(np.float32).take(faces) for each in (*normal.T[::2], *blocks.T))
    pixel, z = depth / view.focal_lengths[0], float(view.eye[2]) - down * depth
    along = (ahead * right - aside) * depth + np.floor(z / high) * long / 2
    slant = np.maximum(np.abs(ahead + aside * right), np.float32(0.02))
    joints = np.maximum(_lines(z, high, pixel), _lines(along, long, pixel / slant))
    darkness[chosen] = 28 * joints + 34 * np.clip(1 - z, 0, 1) ** 2
    return darkness


def _grid(view: Perspective, right: Any, down: Any, depth: Any) -> Any:
    """Return how much of each pixel of a level face is covered by a grid of inches."""
    pixel, steepness, lines = depth / view.focal_lengths[0], np.maximum(np.abs(down), np.float32(1e-6)), []
    for eye, aside, ahead in np.column_stack([view.eye[:2], view.right, view.ahead]).tolist():
        run = ahead + aside * right
        lines.append(_lines(eye + run * depth, 1, pixel * (abs(aside) + np.abs(run) / steepness + 1e-3)))
    return np.maximum(*lines)


def _lines(at: Any, spacing: Any, pixel: Any) -> Any:
    """Return how much of each pixel is covered by evenly spaced lines. They fade out as they crowd together."""
    gap = np.abs(at - np.rint(at / spacing) * spacing)
    cover = np.clip(np.minimum((JOINT - gap) / pixel + 0.5, 2 * JOINT / pixel), 0, 1)
    return cover * np.clip(1.5 - 5 * pixel / spacing, 0, 1)


def _haze(beyond: Any) -> Any:
    return 1 - HALF_HAZE / (np.maximum(beyond, 0) + HALF_HAZE)

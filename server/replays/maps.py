"""Puts together the map for a film or a report: a photo or a grid, and on it what the replay's player shows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import BytesIO

import cv2
import numpy as np
import shapely
from PIL import Image as Pillow

from engine.play.display_list import DisplayList
from engine.play.drawings import Drawing, vertex
from engine.replay.drawings import about_to_fall, arrows
from engine.replay.steps import ReplayStep
from server.replays.canvas import Canvas
from server.replays.palette import PALETTE
from server.replays.recording import Photo
from vision.frames import Image

RULE, GRID_LINE = (59, 67, 80), (44, 54, 60)
GRID = 6


def still_map(canvas: Canvas, table: DisplayList, marks: Sequence[Drawing], photo: Photo | None) -> Image:
    picture = _without_captions(canvas, table, marks, table.figures, photo)
    placed = canvas.place_captions((*table.figures, *marks, *table.objectives, *table.terrain))
    canvas.draw_captions(picture, (caption for _, caption in placed))
    return picture


def moving_maps(
    canvas: Canvas, table: DisplayList, step: ReplayStep, photo: Photo | None, shares: Iterable[float]
) -> Iterator[Image]:
    """Draw the step's figures at each of these shares of the way along their routes."""
    routes, figures = _routes(step), [*table.figures, *about_to_fall(step)]
    standing = [figure for figure in figures if figure.id not in routes]
    ground = _without_captions(canvas, table, list(arrows(step)), standing, photo)
    placed = canvas.place_captions((*figures, *table.objectives, *table.terrain))
    moving = [figure for figure in figures if figure.id in routes]
    carried = [(drawing, caption) for drawing, caption in placed if drawing.kind == "figure" and drawing.id in routes]
    still = [caption for drawing, caption in placed if drawing.kind != "figure" or drawing.id not in routes]
    for share in shares:
        picture = ground.copy()
        places = {each.id: vertex(routes[each.id].interpolate(share, normalized=True).coords[0]) for each in moving}
        canvas.draw(picture, (each.model_copy(update={"at": places[each.id]}) for each in moving))
        canvas.draw_captions(
            picture, [*(canvas.carried(caption, each.at, places[each.id]) for each, caption in carried), *still]
        )
        yield picture


def _without_captions(
    canvas: Canvas, table: DisplayList, marks: Sequence[Drawing], figures: Sequence[Drawing], photo: Photo | None
) -> Image:
    decoded = _decode(canvas, photo)
    picture = _grid(canvas) if decoded is None else decoded
    drawings = *table.terrain, *table.ties, *marks, *table.objectives, *figures
    canvas.draw(picture, drawings, is_photo=decoded is not None)
    return picture


def _decode(canvas: Canvas, photo: Photo | None) -> Image | None:
    """Return the photo at the map's size, or None if there is none that can be read."""
    with suppress(OSError, Pillow.DecompressionBombError):
        if jpeg := photo and photo.read():
            picture = Pillow.open(BytesIO(jpeg), formats=["JPEG"]).convert("RGB")
            return np.array(picture.resize((canvas.width, canvas.height), Pillow.Resampling.BICUBIC))
    return None


def _grid(canvas: Canvas) -> Image:
    width, height, spacing = canvas.width, canvas.height, GRID * canvas.scale
    picture = np.full((height, width, 3), PALETTE["mat"], np.uint8)
    picture[np.arange(0, height - 1, spacing).astype(int)] = GRID_LINE
    picture[:, np.arange(0, width - 1, spacing).astype(int)] = GRID_LINE
    cv2.rectangle(picture, (0, 0), (width - 1, height - 1), RULE)
    return picture


def _routes(step: ReplayStep) -> dict[str, shapely.LineString]:
    """Join each figure's moves end to end, as seen from above."""
    paths: dict[str, list[Sequence[float]]] = {}
    for move in step.moves:
        paths.setdefault(move.figure, [move.path[0][:2]]).extend(point[:2] for point in move.path)
    return {figure: shapely.LineString(path) for figure, path in paths.items()}

"""The preview of one terrain piece, to hold beside the real thing."""

import math

import numpy as np

from engine.table.pieces import Figure
from engine.table.scene import Scene
from engine.table.terrain import Terrain
from server.pictures import colours, models
from server.pictures.perspective import Perspective
from server.pictures.stage import Stage, boxes, png

DISTANCE, RISE = 4, 1.6
"""How far off the eye is, and how far above the piece's middle, in radii of the piece."""
FIGURE_GAP = 0.9


def piece_picture(piece: Terrain, bearing: float, width: int) -> bytes:
    """Return a PNG of a piece from a little above, on a grid of inches, beside an ordinary figure.

    A bearing of 0 looks from the player's edge, and larger ones go anticlockwise round the piece, in degrees.
    """
    scene = Scene((piece,))
    feature, ahead = scene.features[0], np.array([-math.sin(math.radians(bearing)), math.cos(math.radians(bearing))])
    outline, centre, right = feature.footprint.starts, feature.footprint.centre, np.array([ahead[1], -ahead[0]])
    x, y = outline[(outline @ (right - 0.01 * ahead)).argmax()] + FIGURE_GAP * right
    figure = scene.stance(Figure(id="scale", side="player", at=(0, 0), elevation=0))
    figure = figure.elsewhere(np.array([[x, y]]), figure.feet)
    radius = max(feature.footprint.reach + FIGURE_GAP, piece.top / 2)
    eye = np.array([*(centre - DISTANCE * radius * ahead), piece.top / 2 + RISE * radius])
    corners = [np.column_stack([outline, np.full(len(outline), z)]) for z in (0, piece.top)]
    corners += list(boxes(figure.at, np.array([figure.base.reach]), figure.feet, figure.heads))
    view = Perspective(eye, ahead).framing(np.vstack(corners), width, 0.86)

    stage = Stage(view)
    stage.add(models.terrain(scene, 0, view), 0)
    stage.add(models.figure(figure, colours.SIDES["player"], view), 1)
    return png(stage.picture((DISTANCE + 1) * radius))

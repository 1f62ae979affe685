"""The model's-eye view: what a firer sees of its target."""

import math
from collections.abc import Iterator

import numpy as np

from engine.play.wording import how_hidden, listed
from engine.table.arrays import direction
from engine.table.sight.corridors import WAIST
from engine.table.sight.eye_view import EyeView
from engine.table.sight.visibility import SLIVER
from server.pictures import colours, models
from server.pictures.lettering import Lettering
from server.pictures.perspective import Perspective
from server.pictures.silhouette import face_of, silhouette
from server.pictures.stage import Stage, boxes, png

CLOSEST = 0.5
"""The eye is drawn back from a target that is fewer inches away than this."""
FRAMING = (2, 8, 24), (0.56, 0.38, 0.27)
"""Some ranges, and the share of the frame that a target fills at each."""
BACKGROUND = 24
"""How many inches beyond the target things are drawn."""
MAX_NAMED = 2


def eye_picture(view: EyeView, width: int) -> bytes:
    """Return a PNG of the target among its surroundings, with the hidden part shaded and what hides it named."""
    perspective = perspective_of(view, width)
    target, lettering = silhouette(view, perspective), Lettering(perspective.size)
    picture, owners = staged(view, perspective).picture(_depth(view, perspective), lettering.step)
    target.draw(picture)
    lettering.caption(picture, captions(view))
    lettering.name(
        picture, {each: view.hiders.name(each).removeprefix("the ") for each in _named(view)}, owners, target.box
    )
    return png(picture)


def captions(view: EyeView) -> list[str]:
    """Say what is seen, at length and then more briefly for a small picture."""
    names = [view.hiders.name(hider) for hider in _named(view)]
    if not view.is_seen:
        verdict, link = "Out of sight", ": "
    elif view.hidden >= SLIVER:
        verdict, link = how_hidden(view.hidden).capitalize(), " by "
    elif view.is_faint.mean() >= SLIVER:
        return ["Seen through terrain"]
    else:
        return ["In full view"]
    return [verdict + link + listed(names[:count]) for count in range(len(names), 0, -1)] or [verdict]


def perspective_of(view: EyeView, width: int) -> Perspective:
    eye, face = np.array(view.eye), face_of(view)
    ahead = direction(view.target.at - view.viewer.at)[0]
    gap = float(((face[0, :, :2] - eye[:2]) @ ahead).min())
    eye[:2] -= max(CLOSEST - gap, 0) * ahead
    return Perspective(eye, ahead).framing(face.reshape(-1, 3), width, float(np.interp(gap, *FRAMING)), -0.02)


def staged(view: EyeView, perspective: Perspective) -> Stage:
    """Draw all that is in view but the target, from near to far, passing over whatever is already covered."""
    hiders, scene, stage = view.hiders, view.hiders.scene, Stage(perspective)
    looked_over = {index for piece in view.looked_over for index in scene.obstacle_of(piece).indices.tolist()}
    feet, height = float(view.viewer.feet[0]), view.viewer.height
    for hider in _in_view(view, perspective, stage):
        if hider < hiders.first_body:
            limits = (feet + WAIST * height, feet + height) if hider in looked_over else (math.inf, -math.inf)
            model = models.terrain(scene, hider, *limits)
            if scene.features[hider].is_an_area:
                stage.add_area(scene.features[hider], hider)
        else:
            body = hiders.bodies[hider - hiders.first_body]
            model = models.figure(body.stance, colours.SIDES[body.side], perspective)
            if hider in view.hidden_by and not body.stance.base.is_rectangular:
                stage.add_volume(models.bulk(body.stance, colours.SIDES[body.side]), hider)
        for faces in model:
            stage.solids.draw(faces, hider)
    return stage


def _in_view(view: EyeView, perspective: Perspective, stage: Stage) -> Iterator[int]:
    hiders, everything = view.hiders, np.arange(len(view.hiders))
    heights = [(each.bottom, each.top) for each in hiders.scene.features]
    heights += [(each.stance.feet[0], each.stance.heads[0]) for each in hiders.bodies]
    corners = boxes(*hiders.circles, *np.reshape(heights, (-1, 2)).T)
    relative = perspective.relative(corners)
    nearest = relative[..., 2].min(axis=1)
    is_drawn = perspective.may_show(relative) & (nearest < _depth(view, perspective) + BACKGROUND)
    is_drawn &= ~(hiders.stands_in(everything, view.viewer) | hiders.stands_in(everything, view.target))
    for hider in sorted(everything[is_drawn].tolist(), key=lambda each: nearest[each]):
        if not stage.solids.covers(corners[hider]):
            yield hider


def _depth(view: EyeView, perspective: Perspective) -> float:
    return float(perspective.relative(np.array(view.target.position()))[2])


def _named(view: EyeView) -> list[int]:
    """Return the hiders that hide the most, with no name twice."""
    by_name: dict[str, int] = {}
    for hider, share in view.hidden_by.items():
        if view.hidden >= SLIVER and (share >= SLIVER or not by_name):
            by_name.setdefault(view.hiders.name(hider), hider)
    return list(by_name.values())[:MAX_NAMED]

"""The model's-eye view: what a firer sees of its target."""

from collections.abc import Iterator, Mapping

import numpy as np

from engine.play.wording import how_hidden, listed
from engine.table.sight.eye_view import EyeView
from engine.table.sight.visibility import SLIVER
from server.pictures import colours, models
from server.pictures.lettering import Lettering
from server.pictures.perspective import NEAR, Perspective
from server.pictures.silhouette import Silhouette, caps_of
from server.pictures.stage import Stage, boxes, png

FRAMING = (2, 8, 24), (0.54, 0.39, 0.3)
"""Some ranges, and the share of the frame that a target fills at each."""
UNSEEN = 0.7
"""A target that is out of sight is drawn this much smaller, to show more of what is in the way."""
BACKGROUND = 18
"""How many inches beyond the target things are drawn."""
MAX_NAMED = 2


def eye_picture(view: EyeView, width: int) -> bytes:
    """Return a PNG of the target among its surroundings, with the hidden part shaded and what hides it named."""
    perspective = perspective_of(view, width)
    stage, target, lettering = staged(view, perspective), Silhouette(view, perspective), Lettering(perspective.size)
    picture = stage.picture(_depth(view, perspective))
    target.draw(picture)
    lettering.caption(picture, captions(view))
    names = {hider: name.removeprefix("the ") for hider, name in _named(view).items()}
    lettering.name(picture, names, stage.layers, target.box)
    return png(picture)


def captions(view: EyeView) -> list[str]:
    """Say what is seen, at length and then more briefly for a small picture."""
    names = list(_named(view).values())
    if not view.is_seen:
        verdict = "Out of sight" if not names else "Sight cut short by" if view.is_ruled_out else "Blocked by"
    elif _is_partly_hidden(view):
        verdict = f"{how_hidden(view.hidden).capitalize()} by"
    elif names:
        verdict = "Seen through"
    else:
        return [*(f"In view, in {name}" for name in _surroundings(view)), "In full view"]
    return [f"{verdict} {listed(names[:count])}" for count in range(len(names), 0, -1)] or [verdict]


def perspective_of(view: EyeView, width: int) -> Perspective:
    eye, ahead = np.array(view.eye), view.ahead
    share = float(np.interp(view.gap, *FRAMING)) * (1 if view.is_seen else UNSEEN)
    level = Perspective(eye - np.append(view.setback * ahead, 0), ahead, near=view.setback + NEAR)
    return level.framing(caps_of(view).reshape(-1, 3), width, share, drop=-0.03)


def staged(view: EyeView, perspective: Perspective) -> Stage:
    """Draw all that is in view but the target."""
    hiders, stage, named = view.hiders, Stage(perspective), _named(view)
    for hider in _in_view(view, perspective, stage):
        if hider < hiders.first_body:
            looking_over = view.viewer if hider in view.looked_over else None
            stage.add(models.terrain(hiders.scene, hider, perspective, looking_over), hider)
            continue
        body = hiders.bodies[hider - hiders.first_body]
        stage.add(models.figure(body.stance, colours.SIDES[body.side], perspective), hider)
        if hider in named and not body.stance.base.is_rectangular:
            stage.add([models.bulk(body.stance, colours.SIDES[body.side])], hider)
    return stage


def _in_view(view: EyeView, perspective: Perspective, stage: Stage) -> Iterator[int]:
    """Yield the hiders in the frame from near to far, passing over those that the stage covers by then."""
    hiders, everything = view.hiders, np.arange(len(view.hiders))
    tops = np.concatenate([hiders.scene.tops, hiders.sizes[2, hiders.first_body :]])
    corners = boxes(*hiders.circles, np.zeros(len(tops)), tops)
    relative = perspective.relative(corners)
    nearest = relative[..., 2].min(axis=1)
    is_drawn = perspective.may_show(relative) & (nearest < _depth(view, perspective) + BACKGROUND)
    is_drawn &= ~(hiders.stands_in(everything, view.viewer) | hiders.stands_in(everything, view.target))
    for hider in everything[is_drawn][np.argsort(nearest[is_drawn])].tolist():
        if not stage.solids.covers(corners[hider]):
            yield hider


def _depth(view: EyeView, perspective: Perspective) -> float:
    return float(perspective.relative(np.array(view.target.position()))[2])


def _is_partly_hidden(view: EyeView) -> bool:
    return view.hidden >= SLIVER


def _named(view: EyeView) -> Mapping[int, str]:
    """Name what hides the most, or else what the target is seen through, with no name twice."""
    is_hidden, hiders = _is_partly_hidden(view), dict[str, int]()
    for hider, share in (view.hidden_by if is_hidden else view.seen_through).items():
        if share >= SLIVER or (is_hidden and not hiders):
            hiders.setdefault(view.hiders.name(hider), hider)
    return {hider: name for name, hider in list(hiders.items())[:MAX_NAMED]}


def _surroundings(view: EyeView) -> Iterator[str]:
    """Name the woods and buildings that the target stands in."""
    scene, target = view.hiders.scene, view.target
    for index in scene.near(target, 0).tolist():
        feature = scene.features[index]
        if (feature.is_an_area or feature.kind == "interior") and feature.encloses(target.at, target.feet)[0]:
            yield view.hiders.name(index)

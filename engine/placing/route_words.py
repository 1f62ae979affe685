"""A route in words."""

from itertools import pairwise

import numpy as np

from engine.table.arrays import NOTHING
from engine.table.routes import Route
from engine.table.scene import Scene

BESIDE = 0.3


def route_words(scene: Scene, route: Route, reach: float) -> list[str]:
    """Describe a route in phrases such as "over the wall". `reach` is the radius of the mover's base."""
    phrases = [f"round the {name}" for name in _rounded(scene, route, reach)]
    phrases += [f"through a {opening}" for opening in route.openings()]
    surfaces = route.surfaces()
    for step, (left, reached) in enumerate(pairwise(surfaces)):
        if reached != NOTHING:
            way = "onto" if step == len(surfaces) - 2 else "over"
            feature, heights = scene.features[reached], route.z[route.owner == reached]
            is_its_wall = feature.is_a_ruin and not np.isin(heights, feature.levels[1:]).any()
            phrases.append(f"{way} {'a low wall of ' if is_its_wall else ''}the {scene.label(reached)}")
        elif step == 0:
            phrases.append(f"down from the {scene.label(left)}")
    for feature in scene.features:
        within = feature.footprint.contains(route.at) & route.difficult
        if feature.piece.difficult and within.any():
            phrases.append(f"{'into' if within[-1] and not within[0] else 'through'} the {feature.piece.label}")
    return list(dict.fromkeys(phrases))


def _rounded(scene: Scene, route: Route, reach: float) -> list[str]:
    bends = route.waypoints[1:-1, :2]
    walked_on = set(route.surfaces())
    return [
        feature.piece.label
        for index, feature in enumerate(scene.features)
        if (feature.is_solid or feature.piece.impassable)
        and index not in walked_on
        and not feature.piece.ladders
        and not feature.footprint.contains(route.at).any()
        and np.any(feature.footprint.distance(bends) <= reach + BESIDE)
    ]

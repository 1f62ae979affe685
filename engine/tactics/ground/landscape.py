"""The terrain, sorted as this game treats it (pages 31 and 32)."""

from functools import cached_property, lru_cache

import numpy as np

from engine.table.arrays import Bools
from engine.table.features import Feature
from engine.table.scene import Scene, scene_of
from engine.table.stances import Stances
from engine.table.terrain import Kind, Terrain

ON_FOOT_ONLY = "area", "interior"


def is_rough(piece: Terrain) -> bool:
    """Return whether a piece is rough ground, where there is no Dash bonus."""
    return piece.difficult or (piece.kind == "area" and not piece.marker)


class Landscape:
    def __init__(self, terrain: tuple[Terrain, ...]) -> None:
        self._terrain = terrain
        self.scene = scene_of(terrain)
        self._grounds: dict[tuple[bool, bool], Scene] = {}

    def of_kind(self, *kinds: Kind) -> list[Feature]:
        return [each for each in self.features if each.kind in kinds]

    @cached_property
    def plain_parts(self) -> list[Feature]:
        return [part for each in self.features for part in each.plain_parts]

    @cached_property
    def walls(self) -> list[Feature]:
        """The linear pieces and the walls of ruins, in parts that have one height."""
        return [each for each in self.plain_parts if each.kind == "linear"]

    @cached_property
    def rooms(self) -> list[Feature]:
        """The buildings that have no side missing."""
        return [each for each in self.of_kind("interior") if not each.is_open_sided]

    @cached_property
    def features(self) -> list[Feature]:
        return [each for each in self.scene.features if not each.piece.marker]

    @cached_property
    def landmarks(self) -> list[Feature]:
        """The terrain features that troops can be in or behind."""
        return [each for each in self.of_kind("area", "linear", "block", "interior") if not each.piece.impassable]

    @cached_property
    def solids(self) -> Scene:
        """The pieces that can hide a figure. Scatter never does."""
        return Scene(tuple(piece for piece in self._terrain if piece.kind in ("linear", "block", "interior")))

    @cached_property
    def for_riders(self) -> Scene:
        """The terrain for setting down a mount, with woods and buildings closed."""
        closed = {"impassable": True}
        return Scene(
            tuple(each.model_copy(update=closed) if each.kind in ON_FOOT_ONLY else each for each in self._terrain)
        )

    def ground(self, *, is_agile: bool = False, is_mounted: bool = False) -> Scene:
        """Return the terrain for moving infantry: without scatter, and difficult wherever they cannot Dash."""
        if (is_agile, is_mounted) not in self._grounds:
            pieces = (
                piece.model_copy(
                    update={
                        "difficult": is_rough(piece) and not is_agile,
                        "impassable": piece.impassable or (is_mounted and piece.kind in ON_FOOT_ONLY),
                    }
                )
                for piece in self._terrain
                if piece.impassable or not (piece.kind == "individual" or (piece.marker and not piece.difficult))
            )
            self._grounds[is_agile, is_mounted] = Scene(tuple(pieces))
        return self._grounds[is_agile, is_mounted]

    def is_clear_of_scatter(self, places: Stances) -> Bools:
        is_clear = np.ones(len(places), dtype=bool)
        for feature in (self.scene.features[index] for index in self.scene.near(places, 0)):
            if feature.kind == "individual":
                is_clear &= feature.footprint.gap(places.base, places.at, within=0) >= 0
        return is_clear


@lru_cache(maxsize=8)
def landscape_of(terrain: tuple[Terrain, ...]) -> Landscape:
    return Landscape(terrain)

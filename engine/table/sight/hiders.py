"""The things that can hide a target, and how a game treats each of them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from engine.table.arrays import EPSILON, Bools, Floats, Ints, length
from engine.table.features import Feature, Occluders
from engine.table.pieces import Side
from engine.table.scene import Scene
from engine.table.stances import Stances


class Body(Protocol):
    """A figure or vehicle, standing in one place."""

    @property
    def label(self) -> str: ...

    @property
    def side(self) -> Side: ...

    @property
    def stance(self) -> Stances: ...


class Blocking(IntEnum):
    """What a solid piece or a body does to the lines that it meets."""

    NEVER = auto()
    """It hides part of the target, but never denies sight."""
    SOLID = auto()
    """It stops them."""
    CENTRE_LINE = auto()
    """It stops them, and denies sight altogether if it is on the centre line."""


class AreaRule(NamedTuple):
    """How a game lets lines of sight run through area terrain. By default they all get through."""

    depth: Callable[[Feature], float] = lambda _: math.inf
    """The inches inside a piece at which a line ends. Those of all the pieces on a line add up."""
    is_seen_through: bool = True
    """Whether a line may come out on the far side."""
    is_seen_over: bool = True
    """Whether a piece is left out where the line from feet to feet passes above it."""

    def can_stop(self, area: Feature) -> bool:
        return not self.is_seen_through or self.depth(area) < math.inf


SEEN_THROUGH = AreaRule()


@dataclass(frozen=True, eq=False)
class Hiders:
    """The scene's features, numbered as they are there, and then the bodies."""

    scene: Scene
    bodies: Sequence[Body] = ()
    body_blocking: Sequence[Blocking] | Blocking = Blocking.SOLID
    scatter: Blocking = Blocking.SOLID
    """For `individual` pieces. All other solids stop the lines that meet them."""
    areas: AreaRule = SEEN_THROUGH

    def __len__(self) -> int:
        return len(self.scene.features) + len(self.bodies)

    @property
    def first_body(self) -> int:
        return len(self.scene.features)

    def name(self, hider: int) -> str:
        """Return a hider's name as it stands in a sentence. NOTHING is "the terrain"."""
        if hider >= self.first_body:
            return self.bodies[hider - self.first_body].label
        return "the terrain" if hider < 0 else f"the {self.scene.label(hider)}"

    def mask(self, features: Bools | bool, bodies: Sequence[bool] | Bools | bool) -> Bools:
        """Join flags for the features and for the bodies into one for each hider, along the last axis."""
        rows = np.broadcast_shapes(np.shape(features)[:-1], np.shape(bodies)[:-1])
        flags = np.empty((*rows, len(self)), dtype=bool)
        flags[..., : self.first_body], flags[..., self.first_body :] = features, bodies
        return flags

    @cached_property
    def blocking(self) -> Ints:
        terrain = np.where(self.scene.kinds == "individual", self.scatter, Blocking.SOLID)
        return np.concatenate([terrain, np.broadcast_to(self.body_blocking, len(self.bodies))]).astype(int)

    @cached_property
    def blocks(self) -> Bools:
        return np.asarray(self.blocking != Blocking.NEVER)

    @cached_property
    def occluders(self) -> Occluders:
        """The sheets of the solids and of the bodies that are not round, in the order of their owners."""
        hulls = [
            Occluders.of_prism(body.at + body.base.corners, body.feet[0], body.heads[0], index)
            for index, body in enumerate((each.stance for each in self.bodies), self.first_body)
            if not body.base.is_round
        ]
        return Occluders.joined([self.scene.occluders, *hulls]) if hulls else self.scene.occluders

    @cached_property
    def sheet_tops(self) -> Floats:
        """The height of each sheet. That of a thin wall which slopes is its greatest."""
        sheets = self.occluders
        return np.where(sheets.faces.any(axis=(1, 2)), sheets.start_top, np.maximum(sheets.start_top, sheets.end_top))

    @cached_property
    def has_more_than_sheets(self) -> Bools:
        """Whether each hider is an area or a round body, or has decks."""
        return self.mask(self.scene.has_more_than_sheets, [each.stance.base.is_round for each in self.bodies])

    @cached_property
    def first_occluders(self) -> Ints:
        """For each hider, the row of its first sheet. One more entry marks the end of the last."""
        return np.searchsorted(self.occluders.owner, np.arange(len(self) + 1))

    @cached_property
    def circles(self) -> tuple[Floats, Floats]:
        """The centre and reach of each hider."""
        centres = np.concatenate([self.scene.centres, *(each.stance.at for each in self.bodies)])
        return centres, np.array([*self.scene.reaches, *(each.stance.base.reach for each in self.bodies)])

    def stands_in(self, hiders: Ints, places: Stances) -> Bools:
        """Tell, row by row, whether a hider is a body that overlaps the place by much.

        That is the figure itself, or one that an imagined figure stands for.
        """
        inradius, feet, _ = self.sizes[:, hiders]
        overlap = inradius + places.base.inradius - length(self.circles[0][hiders] - places.at)
        return np.asarray((overlap > inradius / 2 + EPSILON) & (np.abs(feet - places.feet) < places.height))

    @cached_property
    def sizes(self) -> Floats:
        """The inradius of each body's base, and the heights of its feet and head. Features' feet are infinite."""
        bodies = [(each.stance.base.inradius, each.stance.feet[0], each.stance.heads[0]) for each in self.bodies]
        return np.array([*[(0, np.inf, np.inf)] * self.first_body, *bodies], dtype=float).reshape(-1, 3).T

"""A shot as its firers see it, for the shot's card. Nothing in it is worked out until somebody looks."""

from collections.abc import Callable
from typing import NamedTuple

from engine.play.rulings import Ruling
from engine.table.sight.eye_view import EyeView


class Sightline(NamedTuple):
    """One figure's sight of another."""

    firer: str
    target: str
    verdict: Ruling
    reasons: tuple[str, ...]
    eye_view: Callable[[], EyeView]


class Look(NamedTuple):
    sightlines: tuple[Sightline, ...]
    """The one that the verdict rests on, and then those of any other firers."""
    is_a_close_call: Callable[[], bool]
    """Tells whether sight or cover is in doubt on the first. Doubt about range is no reason to look."""
    ruling: Ruling | None = None
    is_barred: bool = False
    """Whether the rules refuse the shot whatever is seen, so that looking settles nothing."""

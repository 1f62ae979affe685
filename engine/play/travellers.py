"""A character as it passes between one game's campaign and another's."""

from engine.play.marks import Frozen


class Armament(Frozen):
    name: str
    range: float
    """0 for one that is only for close combat."""
    shots: int
    damage: int
    traits: tuple[str, ...]
    """Each game takes those that it knows."""
    is_limited: bool = False


class Traveller(Frozen):
    name: str
    campaign: str
    speed: float
    reactions: float
    combat_skill: float
    toughness: float
    savvy: float
    is_military: bool
    weapons: tuple[Armament, ...]
    miniature: str | None = None

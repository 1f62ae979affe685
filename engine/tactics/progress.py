"""Where a battle has got to. These are the state's own values, beside those of the figures and units."""

from typing import Any, Literal

from engine.play.marks import Frozen
from engine.play.state import State
from engine.table.pieces import Side

Stage = Literal["setup", "muster", "deploy", "opening", "phases", "closing"]
Mission = Literal[
    "Engagement", "Vital Ground", "Hold the Field", "Recon in Force", "Break Point", "Search and Retrieve"
]
Reinforcements = Literal["limited", "strong", "unrestricted"]

STORY_POINTS = 3


class Progress(Frozen):
    round: int = 0
    stage: Stage = "setup"
    muster: dict[str, Any] | None = None
    """The forces that were asked for."""
    groups: tuple[tuple[str, ...], ...] = ()
    """The units that are still to deploy."""
    species: str = "Human"
    """Of the enemy's reinforcements."""
    reinforcements: Reinforcements | None = None
    mission: Mission | None = None
    clock: int = 0
    wind: int | None = None
    searches: int = 0
    carried_off: Side | None = None

    first: Side = "player"
    side: Side = "player"
    """Whose phase it is."""
    has_a_free_pick: bool = True
    dice: tuple[int, ...] | None = None
    """Those of the phase that are still to assign, once they are rolled."""
    activations: int = 0
    has_handed_over: bool = False
    just_delayed: str | None = None
    active: tuple[str, ...] = ()
    """The unit that is acting, and those that go with it."""
    is_committed: bool = False
    """It has moved, and can no longer choose again."""
    is_a_bonus: bool = False
    has_been_heroic: bool = False

    story_points: int = STORY_POINTS
    stops_at_dice: bool = False
    pending: dict[str, Any] | None = None
    """A test or hazard that the player has called for."""

    result: Literal["player", "enemy", "draw"] | None = None
    verdict: tuple[str, ...] = ()

    @staticmethod
    def of(state: State) -> "Progress":
        return Progress.model_validate(state.values)

"""The values that belong to the battle as a whole, such as its round, phase and result."""

from typing import Literal

from engine.five_parsecs.figures.profile import Profile, Sheet
from engine.five_parsecs.muster.forces import Muster
from engine.five_parsecs.options import Options
from engine.play.facts import Set
from engine.play.fields import checked_fields
from engine.play.kept_dice import KeepsDice
from engine.play.state import State
from engine.table.pieces import Figure, Side

Phase = Literal["setup", "muster", "deploy", "opening", "quick", "enemy", "slow", "ranks", "morale"]
Result = Literal["player", "enemy", "draw"]


class Progress(KeepsDice):
    round: int = 0
    phase: Phase = "setup"
    muster: Muster | None = None
    """The forces that are waiting to be set up."""
    mission: str | None = None
    """The name of the campaign and the turn that the battle belongs to."""
    feasts: int = 0
    """The number of failed morale dice that the crew may still ignore."""
    friend: Sheet | None = None
    """The sheet of an old friend who has turned up before."""
    opposition: str | None = None
    enemy_morale: int | None = None
    is_tough: bool = False

    failures: dict[Side, int] = {"player": 0, "enemy": 0}
    tested: tuple[Side, ...] = ()
    """The sides that have rolled for morale this round."""
    breaking: tuple[Side, ...] = ()
    spared: tuple[Side, ...] = ()
    """The sides that have used their communicator to avoid a morale die."""

    initiative: Side = "player"
    rank: int = 0
    queue: tuple[Side, ...] = ()
    """The sides that are still to act at this rank of Reactions, in a battle between two crews."""

    first_blood: str | None = None
    leader_slayers: tuple[str, ...] = ()
    dying_blows: tuple[str, ...] = ()
    """The figures that caused a casualty in the Brawl in which they fell."""
    result: Result | None = None
    ending: Literal["wiped out", "fled", "withdrew"] | None = None
    aftermath: tuple[str, ...] = ()
    is_settled: bool = False


def fallen(state: State, side: Side) -> list[tuple[Figure, Profile]]:
    """List a side's casualties in the order in which they fell."""
    removed = ((figure, Profile.of(figure)) for figure in state.removed if figure.side == side)
    return [(figure, profile) for figure, profile in removed if profile.fell is not None]


def spend_star(state: State, star: str, text: str = "") -> Set:
    return Set(table=True, values={"options": state.table.options | checked_fields({star: False}, Options)}, text=text)

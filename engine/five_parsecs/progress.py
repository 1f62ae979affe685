"""Where a battle has got to. These are the state's own values, beside those of the figures."""

from typing import Any, Literal

from engine.five_parsecs.figures.profile import Profile
from engine.play.facts import Set
from engine.play.kept_dice import KeepsDice
from engine.play.state import State
from engine.table.pieces import Figure, Side

Phase = Literal["setup", "muster", "deploy", "opening", "quick", "enemy", "slow", "ranks", "morale"]
SIDES: tuple[Side, ...] = "player", "enemy"


class Progress(KeepsDice):
    round: int = 0
    phase: Phase = "setup"
    muster: dict[str, Any] | None = None
    """The quick battle that was asked for."""
    mission: str | None = None
    """The campaign and turn that it belongs to."""
    feasts: int = 0
    """How many failed morale dice the crew may yet ignore."""
    friend: dict[str, Any] | None = None
    """The sheet of an old friend who has turned up before."""
    opposition: str | None = None
    enemy_morale: int | None = None
    is_tough: bool = False

    failures: dict[Side, int] = {"player": 0, "enemy": 0}
    tested: tuple[Side, ...] = ()
    """Who has rolled for morale this round."""
    breaking: tuple[Side, ...] = ()
    spared: tuple[Side, ...] = ()
    """Who has had the good of a communicator."""

    initiative: Side = "player"
    rank: int = 0
    queue: tuple[Side, ...] = ()
    """Between two crews: who is still to act at this rank of Reactions."""

    first_blood: str | None = None
    leader_slayers: tuple[str, ...] = ()
    dying_blows: tuple[str, ...] = ()
    """Those who made a kill in the Brawl in which they fell."""
    result: Literal["player", "enemy", "draw"] | None = None
    ending: Literal["wiped out", "fled", "withdrew"] | None = None
    aftermath: tuple[str, ...] = ()
    is_settled: bool = False


def fallen(state: State, side: Side) -> list[tuple[Figure, Profile]]:
    """Its casualties, in the order of their falling."""
    removed = ((figure, Profile.of(figure)) for figure in state.removed if figure.side == side)
    return [(figure, profile) for figure, profile in removed if profile.fell is not None]


def spend_star(state: State, star: str, text: str = "") -> Set:
    return Set(table=True, values={"options": state.table.options | {star: False}}, text=text)

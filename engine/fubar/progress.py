"""Where a battle has got to. These are the state's own values, beside those of the figures and units."""

from typing import Literal

from engine.fubar.troops.units import Colour
from engine.squads.ending import Outcome

Stage = Literal["setup", "muster", "deploy", "initiative", "close combat", "activations", "closing"]


class Progress(Outcome):
    round: int = 0
    stage: Stage = "setup"
    to_roll: tuple[Colour, ...] = ()
    names: dict[Colour, str] = {}
    """Of the armies that were picked or rolled."""
    is_small: bool = False
    """Blue's is of 15 mm miniatures."""
    strengths: dict[Colour, int] = {}
    """In points, as they began."""
    to_deploy: tuple[Colour, ...] = ()
    order: tuple[Colour, ...] = ()
    """Of this turn's initiative, beginning with the army that has it now."""
    active: tuple[str, ...] = ()
    """The unit that is acting, and then any commander who waits for it to finish a Push."""

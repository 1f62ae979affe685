"""The state of a battle, apart from that of its figures and units."""

from typing import Literal

from engine.fubar.troops.units import Colour
from engine.squads.ending import Outcome

Stage = Literal["setup", "muster", "deploy", "initiative", "close combat", "activations", "closing"]


class Progress(Outcome):
    round: int = 0
    stage: Stage = "setup"
    has_call_signs: bool = False
    """Whether new units get call signs. A battle that was saved without them must play on as it was logged."""
    to_roll: tuple[Colour, ...] = ()
    names: dict[Colour, str] = {}
    """The names of the armies that were picked or rolled."""
    is_small: bool = False
    """Whether Blue's army is of 15 mm miniatures."""
    strengths: dict[Colour, int] = {}
    """Each army's points at the start of the battle."""
    to_deploy: tuple[Colour, ...] = ()
    order: tuple[Colour, ...] = ()
    """This turn's order of initiative, beginning with the army that has it now."""
    active: tuple[str, ...] = ()
    """The unit that is acting, and then any commander who waits for it to finish a Push."""

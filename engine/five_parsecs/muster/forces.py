"""The description of the two sides that a battle is to be set up with."""

from engine.five_parsecs.figures.profile import Sheet
from engine.five_parsecs.muster.oppositions import Opposition
from engine.table.records import Frozen


class Muster(Frozen):
    """The forces that a quick battle or a campaign asks for. Whatever is left out is rolled for."""

    crew: tuple[Sheet, ...] | int | None = None
    """The crew's sheets, or the number of characters to roll, or None for the figures that are on the table."""
    odd_balls: int = 0
    opposition: Opposition | None = None
    enemies: int = 0
    keeps_the_enemy: bool = False
    """Whether the enemy figures on the table stay, because they are another player's crew."""

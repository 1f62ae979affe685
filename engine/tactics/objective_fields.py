"""This game's fields of objective markers and items."""

from pydantic import Field

from engine.play.piece_fields import Flag, PieceFields
from engine.table.pieces import Side


class MarkerFields(PieceFields):
    goal: str | None = None
    """The id of the goal that it belongs to."""
    side: Side | None = None
    """The only side whose AI goes for it."""
    terrain: str | None = None
    """The id of the feature that it stands for."""
    figure: str | None = None
    """The only figure that can reach it."""
    touch: Flag = False
    """It is reached by contact, and not by coming near."""
    task: Flag = False
    """It takes a Savvy test."""
    exit: Flag = False
    """It shows where to leave the table."""
    item: Flag = False
    unsearched: Flag = False
    is_kept: Flag = False
    """It stays with its holder when the troops move on."""
    holder: Side | None = None
    ignored: Flag = False
    """The enemy has given up on it."""


class ItemFields(PieceFields):
    item: Flag = False
    cumbersome: Flag = False
    complicated: Flag = False
    fragile: Flag = False
    human_sized: Flag = Field(default=False, alias="human-sized")
    was_carried: Flag = False
    """A fragile item had a carrier when it was last checked."""
    number: int = 0
    """The score that finds it while it is hidden, or 0 if it is merely not obvious."""

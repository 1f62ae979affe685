"""The wreck that a destroyed vehicle leaves on the table."""

from engine.play.piece_fields import PieceFields
from engine.table.pieces import Table
from engine.table.terrain import Terrain


class Wreck(PieceFields):
    wreck_of: str
    """The id of the vehicle's figure."""


def wrecks(table: Table) -> dict[str, Terrain]:
    """Return the wrecks by the ids of the figures that they were."""
    return {wreck.wreck_of: piece for piece in table.terrain if (wreck := Wreck.find(piece))}

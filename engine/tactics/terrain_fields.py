"""This game's fields of terrain pieces, and of the table itself."""

from typing import Annotated, Literal

from pydantic import PlainSerializer, StrictBool

from engine.play.facts import Set
from engine.play.piece_fields import Flag, PieceFields
from engine.table.pieces import Side
from engine.table.records import Name
from engine.table.terrain import Opening


class AnyHazard(PieceFields):
    """A harmful area of any kind."""

    hazard: Name


class Mines(AnyHazard):
    hazard: Literal["mines"]
    grenade: str = "Frag grenade"
    """The weapon whose profile a mine has."""
    aerial: Flag = False
    dummy: Flag = False


class Chemical(AnyHazard):
    """A spill, or a cloud of gas."""

    hazard: Literal["chemical"]
    insidious: Flag = False
    corrosive: Flag = False


class DangerousGround(AnyHazard):
    hazard: Literal["dangerous"]
    severe: Flag = False
    corrosive: Flag = False
    natural: Flag = False


class Fog(PieceFields):
    fog: Flag = False
    """It blocks sight."""
    vented: Flag = False
    """Indoors, an anti-gas system can clear it."""


class Duration(PieceFields):
    for_a_round: Flag = False
    """It is taken away at the end of the round."""


class ShutDoor(PieceFields):
    """The token on a locked or barricaded door. Its name is the kind of lock."""

    door: Annotated[Opening, PlainSerializer(Opening.as_json)]
    """The opening that was taken out of the building."""
    building: str


class PlacedCharges(PieceFields):
    """The token for all the demolition charges on one feature."""

    charges_on: str
    charges: int = 0
    laid_by: Side | None = None
    due: int | None = None
    """The minute on the Clock at which they go off."""


class AbandonedGun(PieceFields):
    gun: Name


class VehicleAccess(PieceFields):
    vehicles: StrictBool | None = None
    """Whether vehicles can enter, if the player has overruled the usual rule."""


class Light(PieceFields):
    is_dim: StrictBool = False
    """Every target is Uncertain (page 127)."""

    def set(self, text: str = "") -> Set:
        return Set(table=True, values=self.as_json(), text=text)

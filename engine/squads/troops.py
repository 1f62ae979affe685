"""A figure in a battle, and its unit. Each game adds its own profile and markers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

import numpy as np
import shapely
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from engine.play.combatant import BaseCombatant
from engine.play.facts import Set
from engine.play.fields import checked_fields
from engine.play.model_cache import read_cached
from engine.table.arrays import Floats
from engine.table.pieces import Figure, Side, Unit
from engine.table.records import InputError, Name, normalized_word

UnitType = Literal["squad", "individual", "weapon-team", "vehicle"]
Away = Literal["aboard", "in reserve", "off-map", "on its way", "concealed"]
OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str | int | dict) else value)
Names = Annotated[tuple[Name, ...], OneOrMore, Field(max_length=500)]


def _hyphened(word: object) -> object:
    return str(normalized_word(word)).replace(" ", "-").replace("_", "-")


class SquadMarkers(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    type: Annotated[UnitType, BeforeValidator(_hyphened)] | None = None
    members: Names = ()
    """The ids of the figures that it started with, wherever they are now."""
    acted: bool = False
    transport: Name | None = None
    away: Away | None = None
    waiting: Annotated[tuple[Figure, ...], Field(max_length=500)] = ()
    """Its figures, while it is away."""

    @classmethod
    def of(cls, record: Unit) -> Self:
        try:
            return read_cached(cls, record.extras)
        except ValidationError as failure:
            error = failure.errors()[0]
            cause = f"{error['msg'][0].lower()}{error['msg'][1:]}"
            raise InputError(f"unit {record.id!r}, {error['loc'][0]}: {cause}") from None

    @classmethod
    def set(cls, unit_id: str, text: str = "", **values: Any) -> Set:
        """Return the fact that changes a unit's fields. The unit need not be on the table."""
        return Set(unit=unit_id, values=checked_fields(values, cls, Unit), text=text)


@dataclass(frozen=True, eq=False)
class SquadCombatant(BaseCombatant):
    is_a_vehicle: bool

    @property
    def unit(self) -> str:
        return self.figure.unit or self.figure.id

    def outline(self, margin: float = 0) -> shapely.Polygon:
        """Return the shape of its base where it stands, grown by the margin."""
        return self.stance.base.polygon(self.figure.at, margin)


T_co = TypeVar("T_co", bound=SquadCombatant, covariant=True)
M_co = TypeVar("M_co", bound=SquadMarkers, covariant=True)


@dataclass(frozen=True, eq=False)
class SquadOf(Generic[T_co, M_co]):
    id: str
    label: str
    side: Side
    markers: M_co
    combatants: tuple[T_co, ...]
    """Its figures, with the leading one first."""

    def __len__(self) -> int:
        return len(self.combatants)

    @property
    def lead(self) -> T_co:
        return self.combatants[0]

    @property
    def is_a_vehicle(self) -> bool:
        return self.lead.is_a_vehicle

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(np.mean([combatant.figure.at for combatant in self.combatants], axis=0))

    def set(self, text: str = "", **values: Any) -> Set:
        return self.markers.set(self.id, text, **values)


Squad = SquadOf[SquadCombatant, SquadMarkers]

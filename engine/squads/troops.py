"""A figure in a battle, and its unit. Each game adds its own profile and markers."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Any, Generic, Literal, Self, TypeVar, cast

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from engine.play.facts import Set
from engine.table.arrays import Floats
from engine.table.pieces import Figure, Side, Unit
from engine.table.records import InputError, Name, plain_word
from engine.table.stances import Stances

UnitType = Literal["squad", "individual", "weapon-team", "vehicle"]
Away = Literal["aboard", "in reserve", "off-map", "on its way", "concealed"]
OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str | int | dict) else value)
Names = Annotated[tuple[Name, ...], OneOrMore, Field(max_length=500)]


def _hyphened(word: object) -> object:
    return str(plain_word(word)).replace(" ", "-").replace("_", "-")


class SquadMarkers(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    type: Annotated[UnitType, BeforeValidator(_hyphened)] | None = None
    members: Names = ()
    """The figures that it came with, wherever they are now."""
    acted: bool = False
    transport: Name | None = None
    away: Away | None = None
    waiting: Annotated[tuple[Figure, ...], Field(max_length=500)] = ()
    """Its figures, while it is away."""

    @classmethod
    def of(cls, record: Unit) -> Self:
        return cast(Self, _read(cls, record.id, json.dumps(record.extras)))


@lru_cache(maxsize=512)
def _read(model: type[SquadMarkers], unit: str, fields: str) -> SquadMarkers:
    try:
        return model.model_validate({key: value for key, value in json.loads(fields).items() if value is not None})
    except ValidationError as failure:
        error = failure.errors()[0]
        raise InputError(f"unit {unit!r}, {error['loc'][0]}: {error['msg'][0].lower()}{error['msg'][1:]}") from None


@dataclass(frozen=True, eq=False)
class Soldier:
    figure: Figure
    stance: Stances
    index: int
    """In the table's list."""
    is_a_vehicle: bool

    @property
    def id(self) -> str:
        return self.figure.id

    @property
    def label(self) -> str:
        return self.figure.label

    @property
    def side(self) -> Side:
        return self.figure.side

    @property
    def unit(self) -> str:
        return self.figure.unit or self.figure.id

    def set(self, text: str = "", **values: Any) -> Set:
        return Set(figure=self.id, values=values, text=text)


T_co = TypeVar("T_co", bound=Soldier, covariant=True)
M_co = TypeVar("M_co", bound=SquadMarkers, covariant=True)


@dataclass(frozen=True, eq=False)
class SquadOf(Generic[T_co, M_co]):
    id: str
    label: str
    side: Side
    markers: M_co
    troopers: tuple[T_co, ...]
    """The first leads it."""

    def __len__(self) -> int:
        return len(self.troopers)

    @property
    def lead(self) -> T_co:
        return self.troopers[0]

    @property
    def is_a_vehicle(self) -> bool:
        return self.lead.is_a_vehicle

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(np.mean([trooper.figure.at for trooper in self.troopers], axis=0))

    def set(self, text: str = "", **values: Any) -> Set:
        return Set(unit=self.id, values=values, text=text)


Squad = SquadOf[Soldier, SquadMarkers]

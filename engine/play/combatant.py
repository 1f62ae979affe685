"""A figure as the rules of any game hold it while they look at one table."""

from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import BaseModel

from engine.play.facts import Set
from engine.play.fields import checked_fields
from engine.table.pieces import Figure, Side
from engine.table.stances import Stances


@dataclass(frozen=True, eq=False)
class BaseCombatant:
    profile_model: ClassVar[type[BaseModel]]
    """The model of the fields that the game adds to a figure."""

    figure: Figure
    stance: Stances
    index: int
    """Its position in the table's list of figures."""

    @property
    def id(self) -> str:
        return self.figure.id

    @property
    def label(self) -> str:
        return self.figure.label

    @property
    def side(self) -> Side:
        return self.figure.side

    def set(self, text: str = "", **values: Any) -> Set:
        return Set(figure=self.id, values=checked_fields(values, self.profile_model, Figure), text=text)

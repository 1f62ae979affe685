"""The plan that the AI has chosen for a unit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from engine.play.marks import Mark
from engine.play.ruleset import Order
from engine.play.wording import inches
from engine.squads.directions import unit_directions
from engine.squads.trips import Trip, as_ordered, longest
from engine.table.pieces import Table
from engine.tactics.firing.plans import FirePlan
from engine.tactics.marks import fire_marks
from engine.tactics.troops.units import Unit

Action = Literal["fire", "melee", "regroup", "overwatch", "none"]


@dataclass(frozen=True)
class Plan:
    unit: Unit
    action: Action
    reasons: tuple[str, ...]
    trips: tuple[Trip, ...] = ()
    target: Unit | None = None
    fire: FirePlan | None = None
    is_a_dash: bool = False
    ends_its_orders: bool = False

    @classmethod
    def firing(cls, unit: Unit, fire: FirePlan, reasons: tuple[str, ...], trips: tuple[Trip, ...] = ()) -> "Plan":
        main = fire.main_shot
        why = f"{main.target.label}: {main.sighting.why[0].lower()}{main.sighting.why[1:]}"
        return cls(unit, "fire", (*reasons, why), trips, fire.target, fire)

    def with_fire(self, fire: FirePlan) -> "Plan":
        """Return the same move with other fire, or with none if that has no shots."""
        if fire.at_the_target:
            return replace(self, target=fire.target, fire=fire)
        return replace(self, action="none", target=None, fire=None)

    @property
    def _deed(self) -> str:
        target = self.target.label if self.target else ""
        phrases = {
            "fire": f"fires at {target}",
            "melee": f"assaults {target}",
            "regroup": "regroups",
            "overwatch": "goes on Overwatch",
        }
        return phrases.get(self.action, "")

    @property
    def summary(self) -> str:
        haste = "moves out" if self.unit.is_a_vehicle else "dashes"
        move = "turns" if self.trips else ""
        if distance := longest(self.trips):
            move = f"{haste if self.is_a_dash else 'moves'} {inches(distance)}"
        deeds = " and ".join(filter(None, [move, self._deed]))
        return f"{self.unit.label} {deeds or 'holds its position'}."

    def directions(self, table: Table) -> str:
        return unit_directions(table, self.unit, self.trips, self._deed) if self.trips else self.summary

    @cached_property
    def fire_marks(self) -> tuple[Mark, ...]:
        return tuple(fire_marks(self.fire)) if self.fire else ()

    def as_order(self, table: Table) -> Order:
        return Order(
            actor=self.unit.id,
            action=self.action,
            target=self.target.id if self.target else None,
            weapon=self.fire.main_shot.arm.name if self.fire else None,
            moves=as_ordered(self.unit, self.trips),
            summary=self.summary,
            directions=self.directions(table),
            reasons=self.reasons,
        )

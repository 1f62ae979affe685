"""A unit's orders for some of its actions, from a player or the AI (Activation)."""

from dataclasses import dataclass, field, replace
from typing import Literal

from engine.fubar.battlefield import Battlefield, Rulings
from engine.fubar.firing.plans import FirePlan, WeaponTargets
from engine.fubar.marks import fire_marks
from engine.fubar.troops.units import Markers
from engine.play.marks import Mark
from engine.play.wording import inches, listed
from engine.squads.directions import unit_directions
from engine.squads.trips import Trip, facts_of, longest

Action = Literal[
    "move", "charge", "sneak", "guard", "hide", "aim", "shoot", "retreat", "embark", "disembark",
    "reload", "repair", "breach", "leap", "climb", "descend",
    "push", "rally", "hurry", "focus", "feat", "done",
]  # fmt: skip

COSTS: dict[Action, int] = {
    **dict.fromkeys(("move", "charge", "guard", "aim", "shoot", "retreat", "reload", "repair", "breach"), 1),
    **dict.fromkeys(("sneak", "hide", "embark", "disembark", "done"), 2),
}
MOVE: tuple[Action, ...] = ("move",)
MOVES: tuple[Action, ...] = "move", "charge", "sneak", "hide"
ACTION_PHRASES: dict[Action, str] = {
    "charge": "charges {target}",
    "hide": "hides",
    "guard": "goes On Guard",
    "aim": "aims",
    "shoot": "fires at {target}",
    "retreat": "breaks away",
    "embark": "boards {target}",
    "disembark": "gets out",
    "reload": "reloads",
    "repair": "works on {target}",
    "push": "pushes {target}",
    "rally": "rallies {target}",
    "climb": "takes off",
}


@dataclass(frozen=True)
class Orders:
    unit: str
    actions: tuple[Action, ...]
    trips: tuple[Trip, ...] = ()
    target: str | None = None
    weapon_targets: WeaponTargets = field(default_factory=dict)
    reasons: tuple[str, ...] = ()
    rulings: Rulings = field(default_factory=dict)

    @property
    def key(self) -> str:
        return "+".join(self.actions) + (f":{self.target}" if self.target else "")

    @property
    def cost(self) -> int:
        return sum(COSTS.get(action, 0) for action in self.actions)

    @property
    def moves(self) -> int:
        """The number of its actions that include a move."""
        return sum(action in MOVES for action in self.actions)

    def fire_plan(self, field: Battlefield) -> FirePlan | None:
        """Plan the unit's fire from where it will be after its move."""
        if "shoot" not in self.actions:
            return None
        aim = [Markers.set(self.unit, aiming=True)] if "aim" in self.actions else []
        after = field.after([*facts_of(self.trips), *aim]).ruled(self.rulings)
        unit, target = after.still_in_play([self.unit, self.target or ""])
        return FirePlan(after, unit, target, self.weapon_targets)

    def with_fire(self, plan: FirePlan) -> "Orders":
        """Return the orders with the target and the rulings of that plan."""
        return replace(self, target=plan.target.id, rulings=plan.field.rulings)

    def marks(self, field: Battlefield) -> tuple[Mark, ...]:
        return tuple(fire_marks(plan)) if (plan := self.fire_plan(field)) else ()

    def summary(self, field: Battlefield) -> str:
        distance = longest(self.trips)
        is_plain = self.trips and not {"sneak", "charge"} & {*self.actions}
        phrases = [f"moves {inches(distance)}" if distance else "turns"] if is_plain else []
        phrases += self._deeds(field, sneak=f"sneaks {inches(distance)}")
        return f"{field.unit(self.unit).label} {listed(phrases) or 'holds its position'}."

    def directions(self, field: Battlefield) -> str:
        if not self.trips:
            return self.summary(field)
        return unit_directions(
            field.table, field.unit(self.unit), self.trips, listed(self._deeds(field, sneak="sneaks"))
        )

    def _deeds(self, field: Battlefield, sneak: str) -> list[str]:
        """Put each action but a plain move into words."""
        plan = self.fire_plan(field)
        targets = [*field.still_in_play([self.target or ""]), *(shot.target for shot in (plan.shots if plan else ()))]
        target = listed(list(dict.fromkeys(each.label for each in targets)))
        known = ACTION_PHRASES | {"sneak": sneak}
        if self.rulings and plan and not plan.shots:
            known["shoot"] = "holds its fire"
        return [known[each].format(target=target) for each in self.actions if each in known]

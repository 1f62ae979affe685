"""The game as the application sees it."""

from collections.abc import Collection

from engine.five_parsecs.activation import enemy_activation, waiting_enemies
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.inspection import controls, inspect
from engine.five_parsecs.measuring import Shot
from engine.five_parsecs.orders import plan_activation
from engine.five_parsecs.profile import Profile
from engine.play.asks import Procedure
from engine.play.facts import Fact, Set
from engine.play.game import Now
from engine.play.ruleset import Control, Inspection, Measurement, Order, Upcoming
from engine.play.state import State
from engine.table.pieces import Figure, Miniature, Table
from engine.table.records import InputError


class FiveParsecs:
    name = "five-parsecs"
    title = "Five Parsecs From Home"
    fields: Collection[str] = frozenset(Profile.model_fields)

    def check(self, figure: Miniature) -> None:
        Profile.of(figure)

    def badges(self, figure: Figure) -> tuple[str, ...]:
        profile = Profile.of(figure)
        return (f"Stun {profile.stun}",) * (profile.stun > 0) + ("moved",) * profile.moved + ("acted",) * profile.acted

    def controls(self, figure: Figure) -> tuple[Control, ...]:
        return tuple(controls(figure))

    def measure(self, table: Table, source: str, target: str, weapon: str | None) -> Measurement:
        field = Battlefield(table)
        firer = field.fighter(source)
        if firer is field.fighter(target):
            raise InputError(f"{source!r} cannot be measured against itself")
        return Shot(field, firer, field.fighter(target), firer.profile.weapon(weapon)).measurement()

    def inspect(self, table: Table, figure: str, weapon: str | None) -> Inspection:
        field = Battlefield(table)
        return inspect(field, field.fighter(figure), weapon)

    def order(self, table: Table, actor: str | None) -> Procedure[Order]:
        plan = yield from plan_activation(table, actor)
        return plan.as_order()

    def after_moving(self, figure: Figure) -> tuple[Fact, ...]:
        return (Set(figure=figure.id, values={"moved": True}),) if figure.side == "player" else ()

    def upcoming(self, state: State) -> Upcoming:
        if not any(figure.side == "enemy" for figure in state.table.figures):
            return Upcoming(is_possible=False, text="No enemy is on the table.")
        if waiting := len(waiting_enemies(state)):
            return Upcoming(is_possible=True, text=f"{waiting} {'enemies' if waiting > 1 else 'enemy'} still to act.")
        return Upcoming(is_possible=True, text=f"Every enemy has acted. This starts round {state.values['round'] + 1}.")

    def next_step(self, now: Now) -> Procedure[None]:
        return enemy_activation(now)

"""Plans an AI figure's whole activation: who acts, the move and the attack."""

from dataclasses import dataclass

from engine.five_parsecs.ai.attacks import AttackPlan, choose_attack
from engine.five_parsecs.ai.behaviours import choose_move
from engine.five_parsecs.battlefield import DASH, Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import figure_fields
from engine.placing.directions import directions, way_to
from engine.placing.route_words import route_words
from engine.play.asks import Procedure
from engine.play.dice import break_tie
from engine.play.facts import Fact, Move, Set
from engine.play.marks import Ghost, Mark, Trail
from engine.play.ruleset import Order, OrderedMove
from engine.play.state import State
from engine.play.wording import inches, listed
from engine.table.arrays import length
from engine.table.pieces import Figure, Table
from engine.table.records import InputError
from engine.table.routes import Route


@dataclass(frozen=True)
class Plan:
    """An AI figure's move and attack, with the reasons for them."""

    actor: Figure
    route: Route | None
    move_phrase: str
    move_reasons: tuple[str, ...]
    attack: AttackPlan
    table_after: Table
    """The table after the move and before the attack."""

    @property
    def summary(self) -> str:
        return f"{self.actor.label} {self.move_phrase} and {self.attack.phrase}."

    @property
    def directions(self) -> str:
        if self.route is None:
            return self.summary
        way = way_to(self.table_after, [self.actor], [self.route.path[-1]])
        return directions(
            self.actor.label, way, self.attack.phrase if self.attack.attack or self.attack.holds_fire else ""
        )

    @property
    def reasons(self) -> tuple[str, ...]:
        return (*self.move_reasons, *self.attack.reasons)

    @property
    def marks(self) -> tuple[Mark, ...]:
        if self.route is None:
            return self.attack.marks
        trail = Trail.along(self.route.path, label=f"uses {inches(self.route.total)}")
        return trail, Ghost(figure=self.actor.id, at=self.route.path[-1][:2]), *self.attack.marks

    def as_order(self) -> Order:
        moves, attack = [], self.attack.attack
        if self.route:
            xs, ys, heights = zip(*self.route.path, strict=True)
            path = tuple(zip(xs, ys, strict=True))
            cost, heading = round(self.route.total, 2), self.actor.heading
            moves.append(OrderedMove(figure=self.actor.id, path=path, heights=heights, cost=cost, heading=heading))
        return Order(
            actor=self.actor.id,
            action=attack.action if attack else "none",
            target=attack.target.id if attack else None,
            weapon=self.attack.weapon,
            moves=tuple(moves),
            summary=self.summary,
            directions=self.directions,
            reasons=self.reasons,
        )


def plan_activation(table: Table, actor_id: str | None) -> Procedure[Plan]:
    field = Battlefield(table)
    actor, why = (field.combatant(actor_id), ()) if actor_id else (yield from _next_to_act(field))
    choice = choose_move(field, actor)
    route, phrase, reasons = choice.route, "stays put", (*why, *choice.reasons)
    if route:
        way = listed(route_words(field.scene, route, actor.stance.base.reach))
        walked = float(length(route.at[1:] - route.at[:-1]).sum())
        phrase = f"moves {inches(walked)} {way}".strip()
        if route.total - walked >= 0.1:
            reasons += (f"With the terrain on the way, the move costs {inches(route.total)}.",)
        if route.total > field.speed(actor) + 0.01:
            reasons += (f'It has no gun, so it Dashes: {DASH}" more than its Speed.',)
        field = Battlefield(State(table).after(move_facts(actor.id, route)).table)
    attack = yield from choose_attack(field, field.combatant(actor.id))
    return Plan(actor.figure, route, phrase, reasons, attack, field.table)


def move_facts(figure: str, route: Route, text: str = "") -> list[Fact]:
    return [
        Move(figure=figure, path=route.path, cost=round(route.total, 3), text=text),
        Set(figure=figure, values=figure_fields(moved=True)),
    ]


def _next_to_act(field: Battlefield) -> Procedure[tuple[Combatant, tuple[str, ...]]]:
    """Pick the waiting enemy nearest the player's edge (page 9). If all have acted, pick the next round's first."""
    enemies, waiting = field.side("enemy"), field.waiting("enemy")
    if not enemies:
        raise InputError("no enemy figure is on the table")
    new_round = () if waiting else ("Every enemy has acted, so this is the first order of the next round.",)
    waiting = waiting or enemies
    front = min(enemy.figure.at[1] for enemy in waiting)
    level = [enemy for enemy in waiting if enemy.figure.at[1] - front < 0.005]
    actor = yield from break_tie(level, "actor", "Which enemy acts next")
    tie = ", and wins the tie on a die" if len(level) > 1 else ""
    why = "the last enemy still to act" if len(waiting) == 1 else f"the nearest to your edge of those still to act{tie}"
    return actor, (*new_round, f"{actor.label} is {why}.")

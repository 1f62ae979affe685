"""The overlays that look ahead without changing the battle."""

from engine.fubar.ai.place_ratings import exposure
from engine.fubar.ai.planning import orders_for
from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.odds import odds_of
from engine.fubar.firing.plans import FirePlan, fire_plans
from engine.fubar.marks import fire_marks
from engine.fubar.moving.player_moves import MOVEMENT
from engine.fubar.turns.morale import recover
from engine.fubar.turns.move_preview import MovePreview
from engine.play.marks import Mark
from engine.play.ruleset import Overlay
from engine.play.state import State
from engine.play.wording import counted
from engine.squads.marks import zone
from engine.squads.pending_moves import trial_move
from engine.squads.previews import MAX_VOLLEYS, unit_threats
from engine.squads.trips import facts_of
from engine.squads.wording import weapons_in_words
from engine.table.pieces import Table
from engine.table.records import Position

HIDDEN = Overlay(title="Declare first", lines=("Ranges are hidden, as the options have it.",), marks=())


def as_if_activated(table: Table, unit_id: str) -> State:
    state = State(table)
    unit = Battlefield.on(table).unit(unit_id)
    was_pinned = unit.markers.was_pinned or 2 * unit.down >= unit.strength
    return state.after([unit.set(was_pinned=was_pinned), *recover(lambda: state, unit_id)])


def preview(table: Table) -> Overlay:
    """Show each enemy unit's orders if it activates, from where those before it would end. No attack is resolved."""
    field = Battlefield.on(table)
    if field.options.declare_first:
        return HIDDEN
    lines: list[str] = []
    marks: list[Mark] = []
    for enemy in [each for each in field.enemies_of_blue if not each.has_acted] or field.enemies_of_blue:
        state = as_if_activated(field.table, enemy.id)
        field = Battlefield.on(state.table)
        orders = orders_for(state, field.unit_of(enemy.lead))
        lines.append(orders.summary(field))
        marks += [*zone(enemy, orders.trips), *orders.marks(field)]
        field = field.after(facts_of(orders.trips))
    return Overlay(title="What the house AI would do now", lines=tuple(lines), marks=tuple(marks))


def threats(table: Table) -> Overlay:
    if (field := Battlefield.on(table)).options.declare_first:
        return HIDDEN
    return unit_threats(field, field.enemies_of_blue, lambda each: each.longest_range, exposure)


def what_if(table: Table, figure: str, place: Position) -> Overlay:
    """Show the cost of moving a figure's unit to a place, and the fire both ways from there."""
    if Battlefield.on(table).options.declare_first:
        return HIDDEN
    field, trips = trial_move(MOVEMENT, table, figure, place)
    unit = field.unit_with(figure)
    move = MovePreview(field, unit, trips)
    after, moved = move.after, move.moved
    own = fire_plans(after, moved)[:MAX_VOLLEYS] if move.moves < unit.markers.actions else []
    incoming = (FirePlan(after, each, moved, may_split=False) for each in after.enemies(moved))
    worst = sorted((plan for plan in incoming if plan.shots), key=lambda plan: -plan.worth)[:MAX_VOLLEYS]
    remark = f" {move.hint}" if any(trip.is_slowed for trip in move.trips) else ""
    return move.overlay(
        f", which is {counted(move.moves, 'action')}.{remark}",
        [f"It could fire at {plan.target.label} with {_weapons(plan)}. {odds_of(plan)}." for plan in own],
        [
            f"{plan.unit.label}{', On Guard,' if plan.unit.markers.on_guard else ''} could fire at it "
            f"with {_weapons(plan)}. {odds_of(plan)}."
            for plan in worst
        ],
        [mark for plan in (*own, *worst) for mark in fire_marks(plan)],
    )


def _weapons(plan: FirePlan) -> str:
    return weapons_in_words((shot.weapon.name, shot.weapon.shots > 0) for shot in plan.at_the_target)

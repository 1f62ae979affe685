"""The overlays that look ahead without changing the battle."""

from functools import partial

from engine.play.asks import Placement
from engine.play.dice import dry_run, run_with_seeded_dice
from engine.play.marks import Mark
from engine.play.ruleset import Overlay
from engine.play.wording import inches
from engine.squads.marks import zone
from engine.squads.pending_moves import pending_move_to
from engine.squads.previews import MAX_VOLLEYS, NO_THREAT
from engine.squads.trips import facts_of, longest
from engine.squads.wording import weapons_in_words
from engine.table.pieces import Table
from engine.table.records import Position
from engine.tactics.ai.orders import plan_for
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.measuring import nearest_pair, shot_at
from engine.tactics.firing.plans import FireOptions, FirePlan
from engine.tactics.marks import fire_marks
from engine.tactics.moving.player_moves import MOVEMENT
from engine.tactics.tablet.inspection import line
from engine.tactics.tablet.maps import threat_map
from engine.tactics.turns.move_preview import MovePreview


def preview(table: Table) -> Overlay:
    """Show each enemy unit's plan, nearest your edge first, from where those before it would end.

    No attack is resolved.
    """
    field = Battlefield.on(table)
    enemies = sorted(
        (each for each in field.units("enemy") if not each.markers.crewless),
        key=lambda each: field.depth(each, "player"),
    )
    lines: list[str] = []
    marks: list[Mark] = []
    for unit in [each for each in enemies if not each.has_acted] or enemies:
        plan = run_with_seeded_dice(dry_run(partial(plan_for, unit=unit), field.table), seed=0)
        field = field.after(facts_of(plan.trips))
        lines.append(plan.summary)
        marks += [*zone(unit, plan.trips), *plan.fire_marks]
    return Overlay(title="What the enemy would do now", lines=tuple(lines), marks=tuple(marks))


def threats(table: Table) -> Overlay:
    lines = (
        "Red is in the open to some enemy unit where it stands now, and amber in cover from all who can fire there.",
    )
    return Overlay(title="Where the enemy can fire", lines=lines, marks=(threat_map(Battlefield.on(table)),))


def what_if(table: Table, figure: str, place: Position) -> Overlay:
    """Show the cost of moving a figure's unit to a place, and the fire both ways from there."""
    field, pending = pending_move_to(MOVEMENT, table, Placement(figure=figure, at=place))
    unit = field.unit_of(field.combatant(figure))
    move = MovePreview(field, unit, pending.trips(field), FireOptions())
    after, moved = move.after, move.moved
    incoming = [
        shot_at(after, *nearest_pair(after, each.combatants, moved.combatants), None) for each in after.enemies(moved)
    ]
    incoming = sorted((shot for shot in incoming if not shot.refusal), key=lambda shot: -shot.expected)[:MAX_VOLLEYS]
    lines = [
        f"Getting there takes {inches(longest(move.trips))}{'' if move.may_act else ', and leaves no action'}.",
        *move.warnings(),
        *(
            f"It could fire at {plan.target.label} with {_weapons(plan)}, for about {plan.worth:.1f} KP."
            for plan in move.plans
        ),
        *(
            f"{after.unit_of(shot.firer).label} would need {shot.to_hit}+ with {shot.arm.name}. {shot.sighting.why}"
            for shot in incoming
        ),
        *([] if incoming else [NO_THREAT]),
    ]
    return move.overlay(lines, [*(mark for plan in move.plans for mark in fire_marks(plan)), *map(line, incoming)])


def _weapons(plan: FirePlan) -> str:
    return weapons_in_words((each.shot.arm.name, each.shot.arm.is_limited) for each in plan.at_the_target)

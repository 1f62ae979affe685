"""The overlays that look ahead without changing the battle."""

from functools import partial

from engine.play.dice import dry_run, run_with_seeded_dice
from engine.play.marks import Mark
from engine.play.ruleset import Overlay
from engine.squads.marks import zone
from engine.squads.pending_moves import trial_move
from engine.squads.previews import MAX_VOLLEYS, unit_threats
from engine.squads.trips import facts_of
from engine.squads.wording import weapons_in_words
from engine.table.pieces import Table
from engine.table.records import Position
from engine.tactics.ai.orders import plan_for
from engine.tactics.ai.place_ratings import exposure
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.measuring import nearest_pair, shot_at
from engine.tactics.firing.plans import FireOptions, FirePlan
from engine.tactics.marks import fire_marks
from engine.tactics.moving.player_moves import MOVEMENT
from engine.tactics.tablet.inspection import line
from engine.tactics.troops.combatant import Combatant
from engine.tactics.turns.move_preview import MovePreview


def preview(table: Table) -> Overlay:
    """Show each enemy unit's plan, nearest your edge first, from where those before it would end.

    No attack is resolved.
    """
    field = Battlefield.on(table)
    crewed = [each for each in field.units("enemy") if not each.markers.crewless]
    enemies = sorted(crewed, key=lambda each: field.depth(each, "player"))
    lines: list[str] = []
    marks: list[Mark] = []
    for unit in [each for each in enemies if not each.has_acted] or enemies:
        plan = run_with_seeded_dice(dry_run(partial(plan_for, unit=unit), field.table), seed=0)
        field = field.after(facts_of(plan.trips))
        lines.append(plan.summary)
        marks += [*zone(unit, plan.trips), *plan.fire_marks]
    return Overlay(title="What the enemy would do now", lines=tuple(lines), marks=tuple(marks))


def threats(table: Table) -> Overlay:
    def range_of(combatant: Combatant) -> float:
        return field.far(max((arm.weapon.range for arm in combatant.profile.guns), default=0))

    field = Battlefield.on(table)
    return unit_threats(field, field.units("enemy"), range_of, exposure)


def what_if(table: Table, figure: str, place: Position) -> Overlay:
    """Show the cost of moving a figure's unit to a place, and the fire both ways from there."""
    field, trips = trial_move(MOVEMENT, table, figure, place)
    move = MovePreview(field, field.unit_with(figure), trips, FireOptions())
    after, moved = move.after, move.moved
    pairs = (nearest_pair(after, each.combatants, moved.combatants) for each in after.enemies(moved))
    shots = (shot_at(after, *pair, None) for pair in pairs)
    worst = sorted((shot for shot in shots if not shot.refusal), key=lambda shot: -shot.expected)[:MAX_VOLLEYS]
    return move.overlay(
        "." if move.may_act else ", and leaves no action.",
        [
            f"It could fire at {each.target.label} with {_weapons(each)}, for about {each.worth:.1f} Kill Points."
            for each in move.plans
        ],
        [
            f"{after.unit_of(shot.firer).label} would need {shot.to_hit}+ with {shot.arm.name}. {shot.sighting.why}"
            for shot in worst
        ],
        [*(mark for plan in move.plans for mark in fire_marks(plan)), *map(line, worst)],
    )


def _weapons(plan: FirePlan) -> str:
    return weapons_in_words((each.shot.arm.name, each.shot.arm.is_limited) for each in plan.at_the_target)

"""Builds the overlays for the enemy's next moves, and for what a move would lead to."""

from collections.abc import Iterable, Iterator, Sequence

from engine.five_parsecs.ai.attacks import best_gun
from engine.five_parsecs.ai.orders import plan_activation
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import figure_fields
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.firing.shot import Shot
from engine.five_parsecs.tablet.maps import sight_map
from engine.five_parsecs.turns.movement import infer_movement
from engine.play.dice import run_with_seeded_dice
from engine.play.facts import Fact, Move, Set
from engine.play.marks import Ghost, Mark, Trail
from engine.play.ruleset import Overlay
from engine.play.state import State
from engine.table.pieces import Table
from engine.table.records import Position

MAX_SHOTS = 6


def preview(table: Table) -> Overlay:
    """Show each enemy's plan in acting order, with the earlier moves counted as made. No attack is resolved."""
    enemies = sorted(Battlefield(table).side("enemy"), key=lambda enemy: enemy.figure.at[1])
    lines: list[str] = []
    marks: list[Mark] = []
    for enemy in [enemy for enemy in enemies if not enemy.profile.acted] or enemies:
        if enemy.profile.paralysed:
            lines.append(f"{enemy.label} cannot act.")
            continue
        plan = run_with_seeded_dice(plan_activation(table, enemy.id), seed=0)
        table = State(plan.table_after).after([Set(figure=enemy.id, values=figure_fields(moved=False))]).table
        lines.append(plan.summary)
        marks += [mark.model_copy(update={"label": ""}) if isinstance(mark, Trail) else mark for mark in plan.marks]
    return Overlay(title="What the enemy would do now", lines=tuple(lines), marks=tuple(marks))


def what_if(table: Table, figure: str, place: Position) -> Overlay:
    """Describe the move to a place, and the shots both ways from there.

    A place that it could not fire from this turn is judged as it would be in a later one. As in a real activation,
    the odds are those of its ordinary guns. A weapon that gets used up has a line of its own, for its best target.
    """
    rested = State(table).after([Set(figure=figure, values=figure_fields(moved=False, rushed=False, attacked_with=[]))])
    before = Battlefield(rested.table)
    mover = before.combatant(figure)
    movement = infer_movement(before, mover, place)
    is_later = bool(movement.warnings or movement.forbids_firing or movement.drop or mover.may_only_move_or_attack)
    arrival: list[Fact] = [Move(figure=figure, path=(place,)), mover.set(moved=not is_later, on_the_move=True)]
    field = Battlefield(rested.after(arrival).table)
    combatant = field.combatant(figure)
    guns = combatant.profile.guns
    ordinary = _deadliest(_shots(field, combatant, [gun for gun in guns if not gun.uses]))
    limited = _deadliest(_shots(field, combatant, [gun for gun in guns if gun.uses]))
    outgoing = [*ordinary, *limited[:1]]
    incoming = _deadliest(
        shot for other in field.opponents(combatant) for shot in _shots(field, other, other.profile.guns, [combatant])
    )
    it = "In a later turn it" if is_later else "It"
    lines = [
        f"Getting there takes {movement.cost_text}.",
        *movement.warnings,
        *([f"{it} hits {shot.target.label} {_odds(shot)}." for shot in outgoing] or ["It has no shot."]),
        *([f"{shot.firer.label} hits it {_odds(shot)}." for shot in incoming] or ["No enemy can shoot at it there."]),
    ]
    marks = (
        sight_map(field, combatant),
        movement.trail,
        Ghost(figure=figure, at=place[:2]),
        *(shot.line() for shot in ordinary or outgoing),
    )
    return Overlay(title=f"If {combatant.label} stood here", lines=tuple(lines), marks=marks)


def _odds(shot: Shot) -> str:
    weapon = shot.roll.weapon
    supply = " (limited supply)" if weapon.uses else ""
    return f"on {shot.to_hit}+ with the {weapon.name}{supply}: {shot.odds}"


def _deadliest(shots: Iterable[Shot]) -> list[Shot]:
    return sorted(shots, key=lambda shot: -shot.chances[1])[:MAX_SHOTS]


def _shots(
    field: Battlefield, firer: Combatant, guns: Sequence[Weapon], among: list[Combatant] | None = None
) -> Iterator[Shot]:
    for target, by_gun in numbers_to_hit(field, firer, guns, among).items():
        yield Shot(field, firer, target, best_gun(by_gun))

"""The lines of fire that FUBAR draws on the table."""

from collections.abc import Iterator

from engine.fubar.firing.plans import FirePlan
from engine.play.marks import Line
from engine.play.wording import counted
from engine.squads.marks import line_of_fire
from engine.table.grouping import grouped


def fire_marks(plan: FirePlan) -> Iterator[Line]:
    """Yield a line to each unit under fire."""
    for shots in grouped(plan.shots, lambda shot: shot.target.id):
        best = max(shots, key=lambda shot: shot.worth)
        victim = plan.field.nearest(best.target, plan.unit)
        numbers = " or ".join(f"{number}+" for number in sorted({max(shot.to_hit, 1) for shot in shots}))
        dice, is_chosen = counted(sum(shot.dice for shot in shots), "die", "dice"), best.target.id == plan.target.id
        yield line_of_fire(best.firer, victim, best.cover, label=numbers, detail=dice, chosen=is_chosen)

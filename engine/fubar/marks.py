"""The lines of fire that FUBAR draws on the table."""

from collections.abc import Iterator

from engine.fubar.firing.plans import FirePlan
from engine.play.marks import Line
from engine.play.wording import counted
from engine.table.grouping import grouped


def fire_marks(plan: FirePlan) -> Iterator[Line]:
    """Yield a line to each unit under fire."""
    for shots in grouped(plan.shots, lambda shot: shot.target.id):
        best = max(shots, key=lambda shot: shot.worth)
        victim = plan.field.nearest(best.target, plan.unit)
        yield Line(
            role="cover" if best.cover else "open",
            start=best.firer.figure.at,
            end=victim.figure.at,
            target=victim.id,
            label="/".join(f"{number}+" for number in sorted({max(shot.to_hit, 1) for shot in shots})),
            detail=counted(sum(shot.dice for shot in shots), "die", "dice"),
            chosen=best.target.id == plan.target.id,
        )

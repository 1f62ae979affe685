"""What the firers of a volley see, and what a player's ruling does to it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from engine.play.facts import Fact
from engine.play.looks import Look, Sightline
from engine.play.marks import Mark
from engine.play.rulings import Ruling, verdict_of
from engine.squads.declaring import DeclaredVolleyOf
from engine.tactics.battlefield import Battlefield, Rulings
from engine.tactics.firing.measuring import is_sight_in_doubt, nearest_pair, reasons
from engine.tactics.firing.plans import FirePlan, best_plan
from engine.tactics.firing.shot import Shot
from engine.tactics.firing.targeting import target_group
from engine.tactics.marks import fire_marks
from engine.tactics.troops.combatant import Combatant

Pair = tuple[Combatant, Combatant]


class DeclaredVolley(DeclaredVolleyOf[FirePlan]):
    @property
    def has_shots(self) -> bool:
        return bool(self.plan.at_the_target)

    @staticmethod
    def look_at(plan: FirePlan) -> Look:
        pairs = _pairs(plan)
        firer, target = next(iter(pairs))
        ruling = plan.fire_options.rulings.get((firer.id, target.id))
        sightlines = tuple(_sightline(plan.field, *pair, shot) for pair, shot in pairs.items())
        return Look(sightlines, lambda: not ruling and is_sight_in_doubt(plan.field, firer, target), ruling)

    def _marks(self) -> Iterable[Mark]:
        return fire_marks(self.plan)

    def _planned_again(self, ruling: Ruling) -> FirePlan:
        field = Battlefield.on(self.plan.field.table)
        unit, target = field.unit(self.plan.unit.id), field.unit(self.plan.target.id)
        options = replace(
            self.plan.fire_options, rulings=_with_ruling(FirePlan(field, unit, target), self.plan, ruling)
        )
        best = None if options.is_on_overwatch else best_plan(field, unit, target.id, options)
        return best or FirePlan(field, unit, target, options)

    def _taken_back(self) -> Iterator[Fact]:
        field = self.plan.field
        targets = field.still_in_play(dict.fromkeys(firing.unit for firing in self.plan.firings))
        for unit in (each for target in targets for each in target_group(field, target)):
            yield unit.set(attacked_by=list(unit.markers.attacked_by))


def look_between(field: Battlefield, firer: Combatant, target: Combatant) -> Look:
    firer, target = nearest_pair(field, [firer], [target])
    return Look((_sightline(field, firer, target),), partial(is_sight_in_doubt, field, firer, target))


def _sightline(field: Battlefield, firer: Combatant, target: Combatant, shot: Shot | None = None) -> Sightline:
    sighting = field.sighting(firer, target)
    why = tuple(reasons(shot)) if shot else (sighting.why,)
    return Sightline(firer.label, target.label, verdict_of(sighting.sight, sighting.cover), why, sighting.eye_view)


def _pairs(plan: FirePlan) -> dict[Pair, Shot | None]:
    """Pair each firer with the figure that it would hit first, or else with the nearest. The best shot comes first."""
    field, shots = plan.field, dict[Pair, Shot | None]()
    for firing in sorted(plan.at_the_target, key=lambda each: -each.worth):
        if not firing.is_indirect:
            shots.setdefault((firing.shot.firer, firing.shot.target), firing.shot)
    idle = (each for each in plan.unit.combatants if not any(firer is each for firer, _ in shots))
    others = [nearest_pair(field, [each], plan.target.combatants) for each in idle]
    others.sort(key=lambda pair: (not field.sighting(*pair).sight, field.sighting(*pair).range))
    return shots | dict.fromkeys(others)


def _with_ruling(unruled: FirePlan, plan: FirePlan, ruling: Ruling) -> Rulings:
    """Add a ruling on a whole volley to those that it has.

    A firer that plainly sees nothing gains no shot by it, unless that is so of them all.
    """
    field = unruled.field
    targets = [each for unit in target_group(field, unruled.target) for each in unit.combatants]
    field.survey(unruled.unit.combatants, targets)
    pairs = list(product(unruled.unit.combatants, targets))
    others = {
        ids: old
        for ids, old in plan.fire_options.rulings.items()
        if field.has(ids[1]) and field.combatant(ids[1]) not in targets
    }
    if ruling != "blocked":
        shown = list(_pairs(unruled))
        doubtful = [pair for pair in shown if not field.sighting(*pair).sight and is_sight_in_doubt(field, *pair)]
        pairs = [*(pair for pair in pairs if field.sighting(*pair).sight), *doubtful] or shown
    return others | {(firer.id, target.id): ruling for firer, target in pairs}

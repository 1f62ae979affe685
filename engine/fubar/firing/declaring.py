"""What the firers of a volley see, and what a player's ruling does to it."""

from collections.abc import Iterable, Iterator
from functools import partial

from engine.fubar.battlefield import Battlefield, Rulings
from engine.fubar.firing.measuring import is_sight_in_doubt, reasons, sightings_in_doubt
from engine.fubar.firing.plans import FirePlan, fire_plans
from engine.fubar.firing.shot import Shot
from engine.fubar.ground.grades import SOFT
from engine.fubar.ground.sightings import UnitSighting
from engine.fubar.marks import fire_marks
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.play.facts import Fact
from engine.play.looks import Look, Sightline
from engine.play.marks import Mark
from engine.play.rulings import Ruling, verdict_of
from engine.squads.declaring import DeclaredVolleyOf


class DeclaredVolley(DeclaredVolleyOf[FirePlan]):
    @property
    def has_shots(self) -> bool:
        return bool(self.plan.shots)

    @staticmethod
    def look_at(plan: FirePlan) -> Look:
        field, target, shots = plan.field, plan.target, dict[Combatant, Shot | None]()
        # Where ranges are secret, so is who has a shot.
        for shot in () if field.options.declare_first else sorted(plan.at_the_target, key=lambda each: -each.worth):
            shots.setdefault(shot.firer, shot)
        idle = (each for each in plan.unit.combatants if each not in shots)
        shots |= dict.fromkeys(sorted(idle, key=lambda each: -field.sighting(each, target).seen))
        sightlines = tuple(_sightline(field, firer, target, shot) for firer, shot in shots.items())
        return look_between(field, next(iter(shots)), target)._replace(sightlines=sightlines)

    def _marks(self) -> Iterable[Mark]:
        return fire_marks(self.plan)

    def _planned_again(self, ruling: Ruling) -> FirePlan:
        plan, unruled = self.plan, Battlefield.on(self.plan.field.table)
        others = {ids: old for ids, old in plan.field.rulings.items() if ids[1] != plan.target.id}
        field = unruled.ruled(
            {**others, **_ruled(unruled, unruled.unit(plan.unit.id), unruled.unit(plan.target.id), ruling)}
        )
        again = plan.on(field)
        if again.at_the_target or not plan.may_split:
            return again
        return next(iter(fire_plans(field, again.unit, keeps_moving=plan.keeps_moving)), again)

    def _taken_back(self) -> Iterator[Fact]:
        markers = self.plan.unit.markers
        yield self.plan.unit.set(on_guard=markers.on_guard, aiming=markers.aiming, extra_dice=markers.extra_dice)
        for firer in dict.fromkeys(shot.firer for shot in self.plan.shots):
            yield firer.set(**firer.profile.model_dump(mode="json", include={"fired", "unloaded", "sighted"}))


def look_between(field: Battlefield, firer: Combatant, target: Unit) -> Look:
    ruling = field.sighting(firer, target).ruling
    is_in_doubt = partial(is_sight_in_doubt, field, firer, target)
    return Look((_sightline(field, firer, target),), lambda: not ruling and is_in_doubt(), ruling)


def _sightline(field: Battlefield, firer: Combatant, target: Unit, shot: Shot | None = None) -> Sightline:
    sighting = field.sighting(firer, target)
    why = tuple(reasons(shot)) if shot else (sighting.why,)
    verdict = verdict_of(sighting.sight, sighting.cover)
    return Sightline(firer.label, target.label, verdict, why, sighting.typical.eye_view)


def _ruled(field: Battlefield, unit: Unit, target: Unit, ruling: Ruling) -> Rulings:
    """Rule on a whole volley. A firer that plainly sees nothing gains no shot by it, unless that is so of them all.

    Cover is of the grade that was found, or else of the grade that was in doubt, or else soft.
    """
    if ruling == "blocked":
        return {(each.id, target.id): (ruling, field.sighting(each, target).cover) for each in unit.combatants}
    possible = {
        each: [field.sighting(each, target), *sightings_in_doubt(field, each, target.combatants)]
        for each in unit.combatants
    }
    seeing = [firer for firer, sightings in possible.items() if any(each.sight for each in sightings)]

    def cover(sightings: list[UnitSighting]) -> int:
        return next((each.cover for each in sightings if each.cover), SOFT) if ruling == "in cover" else 0

    return {(each.id, target.id): (ruling, cover(possible[each])) for each in seeing or unit.combatants}

"""Spotting Uncertain and Hidden units (page 39)."""

from engine.play.asks import Procedure
from engine.play.game import Now
from engine.play.wording import faces
from engine.table.arrays import HAIR
from engine.tactics.battlefield import Battlefield
from engine.tactics.rolling import roll
from engine.tactics.troops.units import Unit


def unclear(field: Battlefield, unit: Unit) -> list[Unit]:
    """Those in its sight that take an Observation test."""
    enemies = [] if unit.markers.away else field.enemies(unit)
    return [each for each in enemies if (each.markers.skulking or each.markers.uncertain) and field.sees(unit, each)]


def observe(now: Now, unit_id: str) -> Procedure[None]:
    """What it spots holds until it next acts."""
    field = Battlefield.of(now)
    unit = field.get(unit_id)
    if unit is None or not (targets := unclear(field, unit)):
        return
    trained = field.training(unit) * (not unit.is_a_vehicle or unit.lead.is_exposed)
    bonus, spotted = trained + unit.score("observation") + unit.has("keen senses"), dict(unit.markers.spotted)
    for batch in [[each] for each in targets] if field.options.observe_per_target else [targets]:
        dice = yield from roll(now, "observation", f"{unit.label}'s Observation test.", unit.lead, 2)
        verdicts = []
        for target in batch:
            distance = field.apart(unit, target) - HAIR
            if distance <= field.far(max(dice) + bonus):
                spotted[target.id] = "seen"
            elif distance <= field.far(sum(dice) + bonus):
                spotted.setdefault(target.id, "glimpsed")
            if target.id in spotted and target.markers.uncertain:
                yield target.set(uncertain=False)
            verdicts.append(f"{target.label} is {spotted.get(target.id, 'not spotted')}")
        yield unit.set(f"{unit.label} observes with {faces(dice)}: {'; '.join(verdicts)}.", spotted=spotted)

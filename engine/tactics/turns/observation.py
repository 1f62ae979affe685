"""The spotting of Uncertain, Hidden and concealed units (pages 39, 121 and 127)."""

from typing import NamedTuple

from engine.play.asks import Dice, Procedure, Roll
from engine.play.game import Now
from engine.play.sides import other
from engine.play.state import State
from engine.play.wording import faces
from engine.table.arrays import EPSILON
from engine.table.features import Feature
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.concealment import concealed, reveal
from engine.tactics.firing.targeting import is_in_the_dark
from engine.tactics.ground.spots import gap_to_feature, sees_feature
from engine.tactics.rolling import roll
from engine.tactics.troops.units import Unit

SECRET_TEST = "secret observation"


class SpottingRange(NamedTuple):
    """How far a test spots each kind of target."""

    hidden: float
    uncertain: float
    dice: Dice


def targets_to_spot(field: Battlefield, unit: Unit) -> list[Unit]:
    """Return the enemies in a unit's sight that take an Observation test to spot."""
    return [
        each
        for each in field.enemies_if_present(unit)
        if (each.is_hidden or each.markers.uncertain or is_in_the_dark(field, each)) and field.sees(unit, each)
    ]


def _bonus(field: Battlefield, unit: Unit) -> int:
    trained = field.training(unit) if not unit.is_a_vehicle or unit.lead.is_exposed else 0
    return trained + unit.score("observation") + unit.has("keen senses")


def observation(now: Now, unit: Unit) -> Procedure[SpottingRange]:
    field = Battlefield.of(now)
    dice = yield from roll(now, "observation", f"{unit.label}'s Observation test.", unit.lead, 2)
    return SpottingRange(field.far(max(dice) + _bonus(field, unit)), field.far(sum(dice) + _bonus(field, unit)), dice)


def _suspect_features(state: State, field: Battlefield, unit: Unit) -> list[Feature]:
    """Return every feature that a test could reach while anyone is concealed, so that a roll gives no place away."""
    if unit.markers.away or not concealed(state, other(unit.side)):
        return []
    reach = field.far(6 + _bonus(field, unit)) + EPSILON
    near = (each for each in field.land.features if gap_to_feature(unit.combatants, each) <= reach)
    return [each for each in near if sees_feature(field, unit.combatants, each)]


def observe(now: Now, unit_id: str) -> Procedure[None]:
    """Roll a unit's Observation tests. What it spots holds until it next acts."""
    field = Battlefield.of(now)
    unit = field.get(unit_id)
    if unit is None:
        return
    targets, features = targets_to_spot(field, unit), _suspect_features(now(), field, unit)
    spotted = dict(unit.markers.spotted)
    if features and not targets and unit.side == "player":
        yield from _observe_in_secret(now, unit, features)
        return
    batches = [[each] for each in targets] if field.options.observe_per_target and targets else [targets]
    for batch in batches if targets or features else ():
        reach, verdicts = (yield from observation(now, unit)), []
        for target in batch:
            distance = field.apart(unit, target) - EPSILON
            if distance <= reach.hidden:
                spotted[target.id] = "seen"
            elif distance <= reach.uncertain:
                spotted.setdefault(target.id, "glimpsed")
            if target.id in spotted and target.markers.uncertain:
                yield target.set(uncertain=False)
            verdicts.append(f"{target.label} is {spotted.get(target.id, 'not spotted')}")
        outcome = f": {'; '.join(verdicts)}" if verdicts else ""
        yield unit.set(f"{unit.label} observes with {faces(reach.dice)}{outcome}.", spotted=spotted)
        yield from _reveal_within(now, unit, features, reach.hidden)
        features = []


def _observe_in_secret(now: Now, unit: Unit, features: list[Feature]) -> Procedure[None]:
    """Test against features alone, without a word to the player. To ask would tell them that somebody is concealed."""
    field = Battlefield.of(now)
    dice = yield from Roll(key=SECRET_TEST, prompt=f"{unit.label}'s Observation test.", count=2)
    yield from _reveal_within(now, unit, features, field.far(max(dice) + _bonus(field, unit)))


def _reveal_within(now: Now, unit: Unit, features: list[Feature], distance: float) -> Procedure[None]:
    reached = [each.piece.id for each in features if gap_to_feature(unit.combatants, each) <= distance + EPSILON]
    for hider, hideout in concealed(now(), other(unit.side)):
        if hideout.piece.id in reached:
            yield from reveal(now, hider, hideout, f"{unit.label} spots somebody.")

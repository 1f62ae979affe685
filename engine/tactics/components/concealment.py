"""Concealed units (pages 118 and 121). Each waits off the table, and only its hideout is noted."""

from collections.abc import Iterator

from engine.play.asks import Choose, Option, Procedure
from engine.play.dice import break_tie
from engine.play.facts import Fact
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.marks import Area
from engine.play.state import State
from engine.squads.arrivals import ask_to_place, come_on, leave_the_table
from engine.table.features import Feature
from engine.table.pieces import Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import SECRETS, Call
from engine.tactics.ground.contact import occupies, placement_in
from engine.tactics.ground.spots import feature_named, gap_to_feature, sees_feature, troops
from engine.tactics.progress import Progress
from engine.tactics.scenarios.areas import deployment_area
from engine.tactics.scenarios.markers import nearest_to
from engine.tactics.troops.units import Markers, Unit

AMBUSH_RANGE = 18
"""The AI reveals a unit that sees an enemy within this many inches."""
LAST_AMBUSH_ROUND = 4
"""The AI reveals its remaining units in this round."""
CHOICE_OF_HIDEOUTS = 3


def concealed(state: State, side: Side | None = None) -> list[tuple[Unit, Feature]]:
    field, hideouts = Battlefield.on(state.table), Progress.of(state).hideouts
    units = (each for each in field.forces(side) if each.markers.away == "concealed" and each.id in hideouts)
    return [(each, feature) for each in units if (feature := feature_named(field, hideouts[each.id]))]


def is_hidden_by_the_ai(field: Battlefield, unit: str | None) -> bool:
    """Say whether the unit is a concealed enemy that no player commands."""
    return field.markers.get(unit or "", Markers()).is_secret and not field.is_commanded("enemy")


def without_a_hideout(state: State) -> list[Unit]:
    """Return the concealed units that have no hideout yet, or whose hideout is gone."""
    hidden, units = [unit.id for unit, _ in concealed(state)], Battlefield.on(state.table).forces()
    return [each for each in units if each.markers.away == "concealed" and each.id not in hidden]


def conceal(state: State, unit: Unit, feature: Feature) -> Iterator[Fact]:
    if not unit.markers.away:
        yield from leave_the_table(unit, "concealed", "")
    yield unit.set(away="concealed", is_secret=unit.side == "enemy")
    yield Progress.set(hideouts=Progress.of(state).hideouts | {unit.id: feature.piece.id})


def hideouts_for(state: State, side: Side) -> list[Feature]:
    """Return the features in a side's deployment area, or failing those the nearest woods and buildings."""
    area = deployment_area(state, side)
    features = nearest_to(Battlefield.on(state.table), area)
    inside = [each for each in features if each.footprint.shape.intersects(area)]
    near = (each for each in features if each.footprint.shape.distance(area) < state.table.size[1] / 3)
    return inside or [each for each in near if each.kind in ("area", "interior")][:CHOICE_OF_HIDEOUTS]


def find_a_hideout(now: Now, unit: Unit) -> Procedure[None]:
    """Ask where a unit is concealed, or pick at random for the enemy."""
    features = hideouts_for(now(), unit.side)
    if not features or unit.id in Progress.of(now()).hideouts:
        yield unit.set(f"{unit.label} has nowhere to hide, and is in reserve.", away="in reserve", is_secret=False)
        return
    if unit.side == "enemy":
        feature = yield from break_tie(features, "hideout", "Where it hides")
    else:
        options = tuple(
            Option(key=str(number), label=each.piece.label, rank="plain" if number else "main")
            for number, each in enumerate(features)
        )
        marks = tuple(Area.of(each.footprint.shape, "ghost", each.piece.label) for each in features)
        ask = Choose(key="hideout", prompt=f"Where is {unit.label} concealed?", marks=marks, options=options)
        feature = features[int((yield from ask))]
    yield from conceal(now(), unit, feature)


def reveal(now: Now, unit: Unit, feature: Feature, why: str) -> Procedure[None]:
    yield unit.set(is_secret=False)
    (point, score), text = placement_in(feature), f"{why} {unit.label} is at the {feature.piece.label}.".strip()
    yield from come_on(Battlefield.of(now), unit, point, text, score)
    yield from ask_to_place(f"Put {unit.label} on the table, where shown.")


def reveal_in_entered_features(now: Now, unit_id: str) -> Procedure[None]:
    """Reveal the opponents who are concealed in a feature that the unit has entered."""
    for hider, feature in concealed(now()):
        unit = Battlefield.of(now).get(unit_id)
        if unit and unit.side != hider.side and not unit.markers.away and occupies(unit, feature):
            yield from reveal(now, hider, feature, f"{unit.label} runs into somebody.")


def spring_ambushes(now: Now) -> Procedure[None]:
    field = Battlefield.of(now)
    reach = field.far(AMBUSH_RANGE)
    for unit, feature in [] if field.is_commanded("enemy") else concealed(now(), "enemy"):
        targets = [each for each in troops(field, "player") if gap_to_feature([each], feature) <= reach]
        if Progress.of(now()).round >= LAST_AMBUSH_ROUND or sees_feature(field, targets, feature):
            yield from reveal(now, unit, feature, "An ambush.")


class Conceal(Call):
    title, group, button = "Conceal a unit", SECRETS, "Conceal"
    unit: str = form_field("", "Unit")
    feature: str = form_field("", "In")

    @classmethod
    def choices(cls, state: State) -> dict[str, dict[str, str]]:
        field = Battlefield.on(state.table)
        hiders = [unit.id for unit, _ in concealed(state) if not is_hidden_by_the_ai(field, unit.id)]
        free = (each for each in field.forces() if each.id in hiders or each.markers.away in (None, "in reserve"))
        return super().choices(state) | {"unit": {each.id: each.label for each in free if not each.is_a_vehicle}}

    def run(self, now: Now) -> Procedure[None]:
        field = Battlefield.of(now)
        if (unit := field.get(self.unit)) and (feature := feature_named(field, self.feature)):
            yield from conceal(now(), unit, feature)


class BringOut(Call):
    title, group, button = "Bring out a concealed unit", SECRETS, "Place it"
    unit: str = form_field("", "Unit")

    @classmethod
    def choices(cls, state: State) -> dict[str, dict[str, str]]:
        is_commanded = Battlefield.on(state.table).is_commanded
        return {"unit": {unit.id: unit.label for unit, _ in concealed(state) if is_commanded(unit.side)}}

    def run(self, now: Now) -> Procedure[None]:
        for unit, feature in (each for each in concealed(now()) if each[0].id == self.unit):
            yield from reveal(now, unit, feature, "")

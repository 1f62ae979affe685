"""The 13 secondary objectives (pages 82 and 83)."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.sides import other
from engine.table.arrays import EPSILON
from engine.table.pieces import Figure
from engine.tactics.battlefield import Battlefield
from engine.tactics.ground.contact import BESIDE
from engine.tactics.muster.fielded_units import lost, units_fielded
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6
from engine.tactics.scenarios.goal_rules import CANDIDATE_SITES, GoalRules, Moment, characters, name_of
from engine.tactics.scenarios.markers import is_on, middle_of, nearest_to, taken_away
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.profile import Profile
from engine.tactics.troops.units import Unit
from engine.tactics.turns.actions import SpecialAction, able_figures
from engine.tactics.turns.leaving import is_at_an_edge

CONFRONTED = 6


class ReachLocation(GoalRules):
    def begin(self) -> Procedure[str | None]:
        if not (character := (yield from self.assign(characters(self.own)))):
            return None
        yield self.mark("Reach", site := (yield from self.site()), figure=character.id, touch=True)
        return f"{character.label} must reach {name_of(site)}."

    def is_done(self, moment: Moment) -> bool:
        return self.is_reached()


class LeaveBattle(GoalRules):
    def begin(self) -> Procedure[str | None]:
        if character := (yield from self.assign(characters(self.own))):
            yield self.mark_the_way_out(character.side, character.id)
        return f"{character.label} must leave the table, by any edge." if character else None

    def is_done(self, moment: Moment) -> bool:
        return bool(self._escaped and is_at_an_edge(self.field.table, self._escaped))

    def has_failed(self) -> bool:
        return bool(self._escaped) or super().has_failed()

    @property
    def _escaped(self) -> Figure | None:
        gone = (each for each in self.now().removed if each.id == self.goal.figure)
        return next((each for each in gone if Profile.of(each).got_away), None)


class HoldFast(GoalRules):
    def begin(self) -> Procedure[str | None]:
        character = yield from self.assign(characters(self.own))
        return f"{character.label} must be on the table at the end." if character else None

    def is_done(self, moment: Moment) -> bool:
        return moment == "end" and self.field.has(str(self.goal.figure))


class TargetGoal(GoalRules):
    """A goal with an enemy target.

    If the enemy arrives during play, any new unit may be the target, and the goal's `count` is how many have come.
    """

    order: ClassVar[str]

    def candidates(self, units: Sequence[Unit]) -> Sequence[Combatant | Unit]:
        return characters(units)

    def begin(self) -> Procedure[str | None]:
        if self.goal.side == "player" and Progress.of(self.now()).reinforcements:
            return self.order.format("an enemy who is yet to be known")
        if target := (yield from self.any_of(self.candidates(self.enemies))):
            yield self.update(target=target.id)
        return self.order.format(target.label) if target else None

    def advance(self, moment: Moment) -> Procedure[None]:
        while not (goal := self.goal).target and (
            arrivals := list(units_fielded(self.now(), other(goal.side)))[goal.count :]
        ):
            yield self.update(count=goal.count + 1)
            name = self.field.label_of(arrivals[0])
            die = yield from d6(self.now, "target", f"{name} is the target on {goal.count + 1} or less.")
            yield Note(text=f"A {die}: {name} is {'the' if die <= goal.count + 1 else 'not the'} target.")
            if die <= goal.count + 1 and (unit := self.field.get(arrivals[0])):
                target = next(iter(self.candidates([unit])), unit.lead)
                yield self.update(words := self.order.format(target.label), words=words, target=target.id)


class KillTarget(TargetGoal):
    order = "Kill {}."

    def is_done(self, moment: Moment) -> bool:
        return bool(self.fallen(self.goal.target))


class KillUnit(TargetGoal):
    order = "Destroy {}."

    def candidates(self, units: Sequence[Unit]) -> Sequence[Combatant | Unit]:
        return units

    def is_done(self, moment: Moment) -> bool:
        return self.goal.target in lost(self.now(), other(self.goal.side), is_over=False)


class KillConfirmed(TargetGoal):
    order = "Kill {}, and reach the body with infantry."

    def advance(self, moment: Moment) -> Procedure[None]:
        yield from super().advance(moment)
        if not self.markers and (body := self.fallen(self.goal.target)):
            yield self.mark("Confirm the kill", body.at, touch=True)

    def is_done(self, moment: Moment) -> bool:
        return self.is_reached(on_foot=True)


class Confront(TargetGoal):
    order = f'Bring a character within {CONFRONTED}" and sight of {{}}.'

    def begin(self) -> Procedure[str | None]:
        return (yield from super().begin()) if characters(self.own) else None

    def is_done(self, moment: Moment) -> bool:
        field, target = self.field, str(self.goal.target)
        if not field.has(target):
            return False
        leaders = [each for unit in self.own for each in unit.combatants if each.has("leader")]
        sightings = (field.sighting(each, field.combatant(target)) for each in (*leaders, *characters(self.own)))
        return any(each.sight and each.range <= field.far(CONFRONTED) + EPSILON for each in sightings)

    def has_failed(self) -> bool:
        return bool(self.fallen(self.goal.target))


class Interact(GoalRules):
    def begin(self) -> Procedure[str | None]:
        yield self.mark("Interact", site := (yield from self.site()), touch=True, task=True)
        return f"Reach {name_of(site)}, and pass a Savvy test there."


class Locate(GoalRules):
    def begin(self) -> Procedure[str | None]:
        yield from ()
        return "Pass a Savvy test to locate it, and then reach it with the same figure."

    def actions(self, field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
        if not self.goal.figure:
            yield from self.offer_a_test(field, unit, "Locate the objective")

    def after_passing(self, by: Combatant) -> Procedure[None]:
        yield self.mark("Reach", site := (yield from self.site()), figure=by.id, touch=True)
        yield self.update(words := f"{by.label} must reach {name_of(site)}.", words=words, figure=by.id)

    def is_done(self, moment: Moment) -> bool:
        return self.is_reached()


class Capture(GoalRules):
    """Reach a feature, and keep it clear. The goal's `count` is the round in which it was reached."""

    def begin(self) -> Procedure[str | None]:
        yield self.mark("Capture", site := (yield from self.site()), touch=True)
        return f"Reach {name_of(site)}, and end the next round with no enemy there."

    def advance(self, moment: Moment) -> Procedure[None]:
        if self.has_held_for_a_round(moment) and not self.is_clear(BESIDE):
            yield self.update(count=0)
        if not self.goal.count and self.is_reached():
            yield self.update("The feature to capture is reached.", count=self.round)

    def is_done(self, moment: Moment) -> bool:
        return self.has_held_for_a_round(moment)


class Search(GoalRules):
    """Search the marked features. The goal's `count` is how many are searched, and its `target` the right one."""

    def begin(self) -> Procedure[str | None]:
        features = nearest_to(self.field, middle_of(self.field))[:CANDIDATE_SITES]
        for number, feature in enumerate(features, 1):
            yield self.mark("Search", feature, number)
        return "Search the marked features until you find it." if features else None

    def advance(self, moment: Moment) -> Procedure[None]:
        for marker in self.markers:
            if not self.goal.target and (searchers := self.visitors(marker)):
                count = self.goal.count + 1
                die = yield from d6(self.now, "search", f"It is found on {count} or less.", searchers[0].lead)
                is_found = die <= count or len(self.markers) == 1
                text = f"{searchers[0].label} searches, rolls {die}, and finds {'it' if is_found else 'nothing'}."
                yield taken_away(self.now().table, [marker], text)
                yield self.update(count=count, target=marker.id if is_found else None)

    def is_done(self, moment: Moment) -> bool:
        return bool(self.goal.target)


class Secure(GoalRules):
    def begin(self) -> Procedure[str | None]:
        yield self.mark("Keep clear", site := (yield from self.site()))
        return f"End the battle with no enemy in {name_of(site)}."

    def is_done(self, moment: Moment) -> bool:
        intrusions = (is_on(self.field, unit, each) for unit in self.enemies for each in self.markers)
        return moment == "end" and not any(intrusions)


class Retrieve(GoalRules):
    def begin(self) -> Procedure[str | None]:
        yield self.mark("Package", site := (yield from self.site()), touch=True)
        return f"Fetch a package from {name_of(site)} with infantry, and carry it off the table."

    def advance(self, moment: Moment) -> Procedure[None]:
        for marker in self.markers if not self.goal.count else ():
            for bearer in [each for unit in self.visitors(marker) for each in able_figures(unit)][:1]:
                yield self.mark("The package", bearer.figure.at, item=True, carrier=bearer.id)
                yield self.update(f"{bearer.label} has the package.", count=1)
        carrier = next((each.carrier for each in self.markers if each.carrier), None)
        if carrier and carrier != self.goal.figure:
            yield self.update(figure=carrier)
            yield self.mark_the_way_out(self.goal.side, carrier)

    def is_done(self, moment: Moment) -> bool:
        return Progress.of(self.now()).carried_off.get(f"{self.id}-1") == self.goal.side

    def has_failed(self) -> bool:
        return all(each.id != f"{self.id}-1" for each in (*self.markers, *Progress.of(self.now()).hidden_items))


SECONDARY: dict[int, tuple[str, type[GoalRules]]] = {
    8: ("Reach Location", ReachLocation),
    14: ("Kill Target", KillTarget),
    23: ("Reach Location and Interact", Interact),
    30: ("Locate", Locate),
    37: ("Leave Battle", LeaveBattle),
    43: ("Hold Fast", HoldFast),
    49: ("Kill Unit", KillUnit),
    55: ("Kill Confirmed", KillConfirmed),
    64: ("Capture", Capture),
    71: ("Confront", Confront),
    81: ("Search", Search),
    91: ("Secure", Secure),
    100: ("Retrieve", Retrieve),
}
"""The objectives, by the highest D100 roll that gives each."""

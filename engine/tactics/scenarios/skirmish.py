"""The Skirmish: a few figures who fight alone, and its seven objectives (pages 74 and 75)."""

from collections.abc import Iterable, Iterator

from engine.play.asks import Procedure
from engine.play.facts import Fact
from engine.play.sides import other
from engine.play.wording import listed
from engine.table.arrays import EPSILON
from engine.table.features import Feature
from engine.table.pieces import Figure
from engine.table.records import Point
from engine.tactics.ground.spots import feature_named
from engine.tactics.progress import Progress
from engine.tactics.scenarios.areas import edge_of
from engine.tactics.scenarios.goal_rules import GoalRules, Moment, name_of
from engine.tactics.scenarios.markers import IN_CONTACT, holder, middle_of, nearest_to, taken_away
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.profile import Profile
from engine.tactics.troops.units import Markers, Unit

KILLS, ROUNDS_TO_SURVIVE = 2, 3
INHERITED_MARKERS = {"type", "away", "acted", "roster", "deployment", "entry", "due", "is_secret"}
SITES_USED = {"Capture": 1, "Scout": 2}


def split_into_individuals(unit: Unit) -> Iterator[Fact]:
    """Make each figure of a squad a unit of its own. The first keeps the squad's id and points."""
    for number, combatant in enumerate(unit.combatants if len(unit) > 1 else ()):
        key = combatant.id if number and combatant.id != unit.id else unit.id
        kept = unit.markers.model_dump(mode="json", include=INHERITED_MARKERS)
        record = kept | {"side": unit.side, "name": combatant.label, "members": [combatant.id]}
        record |= {"squad": unit.id} if number else {}
        if unit.markers.away:
            record["waiting"] = [combatant.figure.as_json() | {"unit": key}]
        yield Markers.set(key, "", **record)
        if not unit.markers.away:
            yield combatant.set(unit=key)


class SkirmishGoal(GoalRules):
    def next_site(self, beyond: int = 0) -> Feature | Point:
        """Return the feature nearest the middle that no other objective has used."""
        field, goals = self.field, Progress.of(self.now()).goals
        if given := feature_named(field, None if beyond else self.goal.place):
            return given
        used = beyond + sum(SITES_USED.get(each.label, 0) for each in goals if each.id != self.id)
        (width, depth), features = field.table.size, nearest_to(field, middle_of(field))[used:]
        return features[0] if features else (width * (0.2 + 0.15 * (used % 5)), depth / 2)

    def can_kill(self, count: int) -> bool:
        are_coming = self.goal.side == "player" and bool(Progress.of(self.now()).reinforcements)
        return are_coming or sum(map(len, self.field.forces(other(self.goal.side)))) >= count

    def any_figure(self, units: Iterable[Unit]) -> Procedure[Combatant | None]:
        return self.any_of([combatant for unit in units for combatant in unit.combatants])


class KillTarget(SkirmishGoal):
    def begin(self) -> Procedure[str | None]:
        if target := (yield from self.any_figure(self.enemies)):
            yield self.update(target=target.id)
        return f"Kill {target.label}." if target else None

    def is_done(self, moment: Moment) -> bool:
        return bool(self.fallen(self.goal.target))


class ScoreKills(SkirmishGoal):
    def begin(self) -> Procedure[str | None]:
        if hunter := (yield from self.any_figure(self.own if self.can_kill(KILLS) else ())):
            yield self.update(figure=hunter.id, count=hunter.profile.kills)
        return f"{hunter.label} must kill {KILLS} enemies." if hunter else None

    def is_done(self, moment: Moment) -> bool:
        state, goal = self.now(), self.goal
        kills = (Profile.of(each).kills for each in (*state.table.figures, *state.removed) if each.id == goal.figure)
        return next(kills, 0) - goal.count >= KILLS


class KillConfirmed(SkirmishGoal):
    def begin(self) -> Procedure[str | None]:
        yield self.update(count=len(self._dead))
        return "Reach the place where the next enemy falls." if self.can_kill(1) else None

    def advance(self, moment: Moment) -> Procedure[None]:
        for body in () if self.markers else self._dead[self.goal.count :][:1]:
            yield self.mark("Confirm the kill", body.at, touch=True)

    def is_done(self, moment: Moment) -> bool:
        return self.is_reached()

    @property
    def _dead(self) -> list[Figure]:
        side = self.goal.side
        return [each for each in self.now().removed if each.side != side and not each.stowed]


class StayAlive(SkirmishGoal):
    def begin(self) -> Procedure[str | None]:
        survivor = yield from self.assign([each for unit in self.own for each in unit.combatants])
        last_round = self.goal.round + ROUNDS_TO_SURVIVE
        return f"{survivor.label} must survive to the end of round {last_round}." if survivor else None

    def is_done(self, moment: Moment) -> bool:
        goal = self.goal
        has_lasted = moment == "round" and self.round >= goal.round + ROUNDS_TO_SURVIVE
        is_unopposed = moment == "end" and not self.field.forces(other(goal.side))
        return (has_lasted or is_unopposed) and not self.fallen(goal.figure)


class Capture(SkirmishGoal):
    """Hold a feature for two rounds. The goal's `count` is the round at whose end it was first held."""

    def begin(self) -> Procedure[str | None]:
        yield self.mark("Capture", site := self.next_site())
        is_solid = isinstance(site, Feature) and site.kind not in ("area", "field", "interior")
        return f"End two rounds running {'at' if is_solid else 'in'} {name_of(site)}, with no enemy there."

    def advance(self, moment: Moment) -> Procedure[None]:
        if moment == "round":
            is_held = any(holder(self.field, each) == self.goal.side for each in self.markers)
            since = (self.goal.count or self.round) if is_held else 0
            yield self.update("Capture: hold it for one more round." if since == self.round else "", count=since)

    def is_done(self, moment: Moment) -> bool:
        return self.has_held_for_a_round(moment)


class Scout(SkirmishGoal):
    def begin(self) -> Procedure[str | None]:
        sites = self.next_site(), self.next_site(1)
        for number, site in enumerate(sites, 1):
            yield self.mark("Scout", site, number, touch=True)
        return f"Reach {listed([name_of(each) for each in sites])}."

    def advance(self, moment: Moment) -> Procedure[None]:
        for marker in filter(self.visitors, self.markers):
            yield taken_away(self.now().table, [marker], "A feature is scouted.")
            yield self.update(count=self.goal.count + 1)

    def is_done(self, moment: Moment) -> bool:
        return self.goal.count >= 2


class SneakThrough(SkirmishGoal):
    def begin(self) -> Procedure[str | None]:
        yield self.mark_the_way_out(other(self.goal.side))
        return "Take a figure off the far edge of the table."

    def is_done(self, moment: Moment) -> bool:
        state, side = self.now(), self.goal.side
        gone = (each for each in state.removed if each.side == side and Profile.of(each).got_away)
        edge = edge_of(state.table, other(side))
        return any(abs(each.at[1] - edge) <= IN_CONTACT + each.base.reach + EPSILON for each in gone)


SKIRMISH: dict[int, tuple[str, type[GoalRules]]] = {
    20: ("Kill Target", KillTarget),
    30: ("Score Kills", ScoreKills),
    50: ("Kill Confirmed", KillConfirmed),
    60: ("Stay Alive", StayAlive),
    75: ("Capture", Capture),
    90: ("Scout", Scout),
    100: ("Sneak Through", SneakThrough),
}
"""The objectives, by the highest D100 roll that gives each."""

"""Goals that the scenario components give: securing an area, and blowing something up (pages 122 and 130)."""

from typing import ClassVar

from engine.play.asks import Procedure
from engine.table.features import Feature
from engine.tactics.ground.spots import feature_named
from engine.tactics.scenarios.goal_rules import GoalRules, Moment, characters, name_of
from engine.tactics.scenarios.markers import HOLDING_RANGE
from engine.tactics.troops.units import Unit


class SecureAnArea(GoalRules):
    condition: ClassVar[str] = ""

    def begin(self) -> Procedure[str | None]:
        yield self.mark("Secure", site := (yield from self.site()))
        return f'End a round with infantry in {name_of(site)}, and no enemy within {HOLDING_RANGE}"{self.condition}.'

    def garrison(self) -> list[Unit]:
        """Return the infantry in the area, or none if an enemy is near."""
        if not self.is_clear(HOLDING_RANGE):
            return []
        return [unit for each in self.markers for unit in self.visitors(each, on_foot=True)]

    def is_done(self, moment: Moment) -> bool:
        return moment == "round" and bool(self.garrison())


class ReportIn(SecureAnArea):
    """Keep an area secure for another round. The goal's `count` is the round in which it was secured."""

    condition = ", and keep it so for a round more to report in"

    def advance(self, moment: Moment) -> Procedure[None]:
        if moment == "round":
            yield self.update(count=(self.goal.count or self.round) if self.garrison() else 0)

    def is_done(self, moment: Moment) -> bool:
        return self.has_held_for_a_round(moment) and any(not each.is_cut_off for each in self.garrison())


class Confirm(SecureAnArea):
    condition = ", with a character there"

    def garrison(self) -> list[Unit]:
        return [each for each in super().garrison() if characters([each]) or each.includes("leader")]


class Demolish(GoalRules):
    def begin(self) -> Procedure[str | None]:
        site = yield from self.site()
        if not isinstance(site, Feature):
            return None
        yield self.mark("Demolish", site)
        yield self.update(place=site.piece.id)
        return f"Blow up {name_of(site)}."

    def is_done(self, moment: Moment) -> bool:
        return feature_named(self.field, self.goal.place) is None


OTHERS: dict[str, type[GoalRules]] = {
    "Secure an area": SecureAnArea,
    "Secure an area, and report in": ReportIn,
    "Secure an area, with a character": Confirm,
    "Demolish a feature": Demolish,
}

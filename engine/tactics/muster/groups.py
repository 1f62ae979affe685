"""The order of deployment in each scenario (pages 74 to 80)."""

from itertools import chain, zip_longest

from engine.play.asks import Procedure
from engine.play.dice import break_tie
from engine.play.game import Now
from engine.play.sides import SIDES, other
from engine.table.grouping import grouped
from engine.table.pieces import Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.progress import Progress
from engine.tactics.scenarios.scenario import Kind
from engine.tactics.troops.units import Markers

Group = list[str]
WITHOUT_PLATOONS = 3


def order_the_deployment(now: Now) -> Procedure[None]:
    field, kind = Battlefield.of(now), Progress.of(now()).scenario.kind
    teams = {side: _teams(field, side) for side in SIDES}
    if kind == "Evolving Objective":
        yield Progress.set(stage="deploy", groups=[list(chain(*each)) for each in teams.values() if each])
        return
    if kind == "Skirmish" and len(teams["player"]) != len(teams["enemy"]):
        first = max(SIDES, key=lambda side: len(teams[side]))
    else:
        first = yield from break_tie(SIDES, "deploy", "Who deploys first")
    turns = zip_longest(*(_groups(field, teams[side], kind) for side in (first, other(first))))
    spare = len(teams[first]) - len(teams[other(first)]) if kind == "Skirmish" and teams[other(first)] else 0
    groups = [group for turn in turns for group in turn if group]
    yield Progress.set(stage="deploy", groups=groups, spare_moves={other(first): spare})


def _teams(field: Battlefield, side: Side) -> list[Group]:
    """List a side's waiting units as groups that deploy together, with a transport just before its squad."""
    in_reserve = (each for each in field.forces(side) if each.markers.away == "in reserve")
    waiting = [each for each in in_reserve if each.markers.deployment == "conventional"]
    carriers = {each.markers.transport for each in waiting}
    return [[*filter(None, [each.markers.transport]), each.id] for each in waiting if each.id not in carriers]


def _groups(field: Battlefield, teams: list[Group], kind: Kind) -> list[Group]:
    """Split a side into its turns of deployment. A Skirmish goes by squads against the AI, and otherwise by figures."""

    def markers(team: Group) -> Markers:
        return field.markers[team[-1]]

    if kind == "Skirmish":
        batches = list(grouped(teams, lambda team: markers(team).squad or team[-1]))
        if field.is_commanded("enemy"):
            batches = [[team] for squad in batches for team in squad]
    elif kind == "Grand Battle":
        batches = list(grouped(teams, lambda team: markers(team).platoon))
        if len(batches) < 2:
            batches = [teams[start : start + WITHOUT_PLATOONS] for start in range(0, len(teams), WITHOUT_PLATOONS)]
    else:
        batches = [teams[0::2], teams[1::2]]
    return [list(chain(*batch)) for batch in batches]

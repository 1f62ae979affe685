"""The house scenario, which is ours: the book has none."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from engine.fubar.armies.points import worth_of
from engine.fubar.battlefield import Battlefield
from engine.fubar.progress import Progress
from engine.fubar.troops.units import SIDE_OF, Colour, Unit
from engine.play.asks import Procedure
from engine.play.facts import Fact, Set
from engine.play.game import Now
from engine.play.shading import ORDINARY_FIGURE
from engine.play.wording import listed, percent
from engine.table.arrays import Floats
from engine.table.grouping import grouped
from engine.table.headings import heading_towards
from engine.table.pieces import Objective, Table
from engine.table.resting import resting_place
from engine.table.stances import spot_at

DEPTH = 6
HOLDS_WITHIN = 3
MARKERS = {"West": 0.2, "Centre": 0.5, "East": 0.8}
CORNER = 8
"""The gap between the zones of two enemies on neighbouring edges."""

Team = tuple[Colour, ...]


class Edge(NamedTuple):
    """An army's own stretch of a table edge."""

    start: Floats
    end: Floats
    inwards: Floats

    @property
    def zone(self) -> shapely.Polygon:
        deep = DEPTH * self.inwards
        return shapely.Polygon([self.start, self.end, self.end + deep, self.start + deep])

    @property
    def heading(self) -> float:
        return heading_towards((0, 0), self.inwards.tolist())

    def depth_of(self, points: Floats) -> Floats:
        return np.asarray((points - self.start) @ self.inwards)


def edge_of(field: Battlefield, army: Colour) -> Edge:
    """Return an army's edge, which is near for Blue and far for Red.

    Green and Gold share those edges, or take the left and right when every army is for itself.
    """
    (width, depth), armies = field.table.size, Counter(SIDE_OF[each] for each in field.armies)
    is_near, is_second = SIDE_OF[army] == "player", army in ("Green", "Gold")
    has_four_edges = field.options.free_for_all
    if has_four_edges and is_second:
        x, trim = 0 if is_near else width, min(CORNER, depth / 3)
        return Edge(np.array([x, trim]), np.array([x, depth - trim]), np.array([1.0 if is_near else -1, 0]))
    if has_four_edges:
        left = min(CORNER, width / 3) if max(armies.values(), default=0) > 1 else 0
        right = width - left
    elif armies[SIDE_OF[army]] > 1:
        left, right = (width / 2, width) if is_second else (0, width / 2)
    else:
        left, right = 0, width
    y = 0 if is_near else depth
    return Edge(np.array([left, y]), np.array([right, y]), np.array([0, 1.0 if is_near else -1]))


def place_the_objectives(table: Table) -> Iterator[Fact]:
    """Place three objectives, unless the players have placed their own.

    They are closer together when armies may deploy on the flanks.
    """
    if not table.objectives:
        bare, (width, depth) = table.model_copy(update={"figures": ()}), table.size
        spread = 0.5 if Battlefield.on(table).options.free_for_all else 1
        columns = {name: (0.5 + (share - 0.5) * spread) * width for name, share in MARKERS.items()}
        places = {name: resting_place(bare, ORDINARY_FIGURE, (x, depth / 2), 0) for name, x in columns.items()}
        markers = (Objective(id=name.lower(), name=name, at=place[:2]) for name, place in places.items())
        yield Set.objectives(markers, 'The house scenario: three objectives, each held from within 3".')


def can_hold(unit: Unit) -> bool:
    return not (unit.markers.away or unit.markers.retreating or unit.is_airborne)


def gap_to(unit: Unit, objective: Objective) -> float:
    spot = spot_at(objective.at)
    return min(float(each.stance.gap_to(spot)[0]) for each in unit.combatants)


def units_at(field: Battlefield, objective: Objective) -> list[Unit]:
    return [each for each in field.units() if can_hold(each) and gap_to(each, objective) <= HOLDS_WITHIN]


def teams_of(field: Battlefield, armies: list[Colour]) -> list[Team]:
    return [tuple(team) for team in grouped(armies, lambda army: army if field.options.free_for_all else SIDE_OF[army])]


def objectives_held(field: Battlefield, team: Team) -> int:
    """Count the objectives that have a unit of the team near them, and no enemy."""
    near = ({unit.army for unit in units_at(field, each)} for each in field.table.objectives)
    return sum(bool(armies) and armies <= {*team} for armies in near)


def strength_of(field: Battlefield, army: Colour) -> int:
    return sum(worth_of(each) for unit in field.army(army) for each in unit.combatants)


def is_decided(field: Battlefield) -> bool:
    return len(teams_of(field, field.armies)) < 2


def tally_in_words(field: Battlefield, progress: Progress) -> str:
    teams = teams_of(field, [*progress.strengths])
    return f"Objectives: {', '.join(f'{listed(team)} {objectives_held(field, team)}' for team in teams)}"


def judge_the_battle(now: Now) -> Procedure[None]:
    """End the battle.

    The last team left wins, or else the one with most objectives, or else the one with the largest share of its points
    left.
    """
    field, progress = Battlefield.of(now), Progress.of(now())
    teams = teams_of(field, list(dict.fromkeys([*progress.strengths, *field.armies])))
    left = {team: sum(strength_of(field, each) for each in team) for team in teams}
    at_first = {team: sum(progress.strengths.get(each, 0) for each in team) for team in teams}
    shares = {team: left[team] / max(at_first[team], left[team], 1) for team in teams}
    scores = {
        team: (any(map(field.army, team)), objectives_held(field, team), round(shares[team], 6)) for team in teams
    }
    winners = [team for team in teams if scores[team] == max(scores.values())]
    verdict = [
        f"{listed(winners[0])} {'wins' if len(winners[0]) == 1 else 'win'}." if len(winners) == 1 else "Nobody wins.",
        "Nobody is left to oppose it." if is_decided(field) and field.armies else f"{tally_in_words(field, progress)}.",
        f"Points left: {', '.join(f'{listed(team)} {percent(share)}' for team, share in shares.items())}.",
    ]
    result = SIDE_OF[winners[0][0]] if len(winners) == 1 else "draw"
    yield Progress.set(f"The battle is over. {verdict[0]}", result=result, verdict=verdict, active=[])

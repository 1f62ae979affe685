"""Before deployment: the two forces."""

from collections.abc import Iterator, Sequence
from typing import get_args

from engine.play.asks import Option, Procedure
from engine.play.dice import break_tie
from engine.play.facts import Fact, Set, advance
from engine.play.game import Now
from engine.play.marks import Frozen
from engine.play.sides import SIDES, other, whose
from engine.play.wording import listed
from engine.squads.arrivals import keep_only
from engine.squads.deploying import lay_out
from engine.table.pieces import Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.muster.arrivals import strengths
from engine.tactics.muster.enemy_table import force_by_count, force_by_points
from engine.tactics.muster.missions import set_the_mission
from engine.tactics.muster.recruiting import FORCES, recruit
from engine.tactics.muster.tally import enrol, roll_call
from engine.tactics.progress import Mission, Progress, Reinforcements
from engine.tactics.rolling import on_a_table

MISSIONS: tuple[Mission, ...] = get_args(Mission)
ON_THE_TABLE, BY_COUNT, BY_POINTS, ANY = "those on the table", "rolled for", "rolled for, to match your points", "any"
ARRIVING: dict[str, Reinforcements] = {f"arriving in play: {level}": level for level in get_args(Reinforcements)}
GUESSED_POINTS = 80
"""Of a unit that was put on the table by hand."""


class Muster(Frozen):
    """Each force is a ready-made one's name, or says how it is to be found."""

    yours: str
    species: str = "Human"
    theirs: str
    enemy_species: str = "Human"
    mission: Mission | None = None


def set_up(now: Now) -> Procedure[None]:
    field = Battlefield.of(now)
    can_start = all(field.units(side) for side in SIDES)
    forms = (
        Option(key="forces", label="Pick the forces", form="forces"),
        Option(key="unit", label="Add a unit", form="add-unit"),
    )
    if (yield from lay_out(field, "Set up the terrain, and pick the forces.", forms, can_start=can_start)):
        yield from begin_the_battle(now)


def begin_the_battle(now: Now) -> Procedure[None]:
    yield from enrol(Battlefield.of(now))
    if Progress.of(now()).mission is None:
        yield from set_the_mission(
            now(), MISSIONS[(yield from on_a_table(now, "objective", 6, lambda die: MISSIONS[die - 1])) - 1]
        )
    first = yield from break_tie(SIDES, "first", "Who plays first")
    yield advance(
        f"{'You go' if first == 'player' else 'The enemy goes'} first.", first=first, stage="opening", groups=[]
    )


def muster(now: Now) -> Procedure[None]:
    """New units wait off the table to be deployed."""
    wanted = Muster.model_validate(Progress.of(now()).muster)
    kept = [side for side, force in zip(SIDES, (wanted.yours, wanted.theirs), strict=True) if force == ON_THE_TABLE]
    yield from keep_only(now().table, kept)
    yield from enrol(Battlefield.of(now))
    yield advance(
        species=wanted.enemy_species,
        reinforcements=ARRIVING.get(wanted.theirs),
        mission=None,
        muster=None,
        stage="setup",
    )
    for side, force, species in zip(
        SIDES, (wanted.yours, wanted.theirs), (wanted.species, wanted.enemy_species), strict=True
    ):
        if force != ON_THE_TABLE and force not in ARRIVING:
            yield from _raise(now, side, (yield from _units(now, force, species, wanted.mission)), species)
    if wanted.mission:
        yield from set_the_mission(now(), wanted.mission)
    first = yield from break_tie(SIDES, "deploy", "Who deploys first")
    halves = {side: _halves(Battlefield.of(now), side) for side in SIDES}
    groups = [halves[side][half] for half in (0, 1) for side in (first, other(first))]
    yield advance(stage="deploy", groups=[group for group in groups if group])


def _units(now: Now, force: str, species: str, mission: Mission | None) -> Procedure[Sequence[str]]:
    sides = strengths(now(), mission not in ("Engagement", "Break Point"))
    if force == BY_COUNT:
        return (yield from force_by_count(now, sides))
    if force == BY_POINTS:
        points = sum(each.points or GUESSED_POINTS for each in roll_call(now(), "player").values())
        return (
            yield from force_by_points(
                now, sides, species, points * (1 + Battlefield.of(now).options.enemy_points / 100)
            )
        )
    return ((yield from break_tie(list(FORCES), "force", "Which force")) if force == ANY else FORCES[force]).units


def _raise(now: Now, side: Side, names: Sequence[str], species: str) -> Iterator[Fact]:
    labels = []
    for name in names:
        units = []
        for part in name.split("+"):
            units.append(recruits := recruit(now(), part, species, side))
            yield from recruits.in_reserve
        yield from [Set(unit=units[0].id, values={"transport": units[-1].id})] * (len(units) > 1)
        labels += [each.id for each in units]
    points = sum(each.points for each in roll_call(now(), side).values())
    yield advance(f"{whose(side).capitalize()} force, {points} points: {listed(labels)}.")


def _halves(field: Battlefield, side: Side) -> list[list[str]]:
    """A transport goes just before its squad."""
    waiting = [each for each in field.forces(side) if each.markers.away]
    carriers = {each.markers.transport for each in waiting}
    teams = [[*filter(None, [each.markers.transport]), each.id] for each in waiting if each.id not in carriers]
    return [[unit for team in teams[half::2] for unit in team] for half in (0, 1)]

"""The choice of the two forces before deployment."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from engine.play.asks import Option, Procedure
from engine.play.dice import break_tie
from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.sides import SIDES, whose
from engine.play.wording import listed
from engine.squads.arrivals import keep_only_sides
from engine.squads.deciding import choose
from engine.squads.deploying import lay_out
from engine.table.pieces import Side
from engine.tactics.armies.designs import Enlisted
from engine.tactics.armies.kinds import FORCES
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.random_placement import place_random_components
from engine.tactics.muster.arrivals import strengths
from engine.tactics.muster.enemy_table import force_by_count, force_by_points
from engine.tactics.muster.fielded_units import record_placed_units, units_fielded
from engine.tactics.muster.groups import order_the_deployment
from engine.tactics.muster.recruiting import recruit, waiting
from engine.tactics.progress import Muster, Progress, Reinforcements
from engine.tactics.scenarios.sequence import after_deployment, before_deployment
from engine.tactics.scenarios.skirmish import split_into_individuals
from engine.tactics.support.calling import grant_scenario_support
from engine.tactics.troops.units import Deployment, Markers

ON_THE_TABLE, BY_COUNT, BY_POINTS, ANY = "those on the table", "rolled for", "rolled for, to match your points", "any"
ARRIVING: dict[str, Reinforcements] = {f"arriving in play: {level}": level for level in get_args(Reinforcements)}
GUESSED_POINTS = 80
"""The points that are assumed for a unit that was put on the table by hand."""
LATE = 10


def set_up(now: Now) -> Procedure[None]:
    field = Battlefield.of(now)
    can_start = all(field.units(side) for side in SIDES)
    forms = (
        Option(key="forces", label="Pick the forces", form="forces"),
        Option(key="unit", label="Add a unit", form="add-unit"),
        Option(key="army", label="Build an army", form="armies"),
    )
    if (yield from lay_out(field, "Set up the terrain, and pick the forces.", forms, can_start=can_start)):
        yield from begin_the_battle(now)
        yield Progress.set(has_call_signs=True)


def begin_the_battle(now: Now) -> Procedure[None]:
    yield from record_placed_units(Battlefield.of(now))
    first = yield from _who_goes_first(now)
    yield from after_deployment(now)
    yield from place_random_components(now)
    yield from grant_scenario_support(now)
    who = "You go" if first == "player" else "The enemy goes"
    yield Progress.set(f"{who} first.", first=first, stage="opening", groups=[])


def _who_goes_first(now: Now) -> Procedure[Side]:
    progress = Progress.of(now())
    is_settled = progress.scenario.kind == "Evolving Objective"
    if progress.advantages.get("Battle Initiative"):
        ways = {"keep": "Keep it for another battle", "player": "" if is_settled else "Go first", "enemy": "Go second"}
        reply = yield from choose("battle initiative", "Do you use Battle Initiative?", ways, "keep")
        if reply != "keep":
            yield progress.spend("Battle Initiative")
            return "player" if reply == "player" else "enemy"
    return "player" if is_settled else (yield from break_tie(SIDES, "first", "Who plays first"))


def muster(now: Now) -> Procedure[None]:
    """Create both forces, whose new units wait off the table to be deployed."""
    wanted = Progress.of(now()).muster
    assert wanted
    forces = dict(zip(SIDES, (wanted.yours, wanted.theirs), strict=True))
    yield from keep_only_sides(now().table, [side for side, force in forces.items() if force == ON_THE_TABLE])
    yield from record_placed_units(Battlefield.of(now))
    arriving = ARRIVING.get(wanted.theirs) if isinstance(wanted.theirs, str) else None
    fresh: dict[str, Any] = {
        "mission": None,
        "goals": (),
        "support": wanted.support,
        "hideouts": {},
        "muster": None,
        "stage": "setup",
    }
    yield Progress.set(scenario=wanted.scenario, species=wanted.enemy_species, reinforcements=arriving, **fresh)
    for side, force in forces.items():
        if force != ON_THE_TABLE and not (arriving and side == "enemy"):
            units = (yield from _rolled_force(now, force)) if isinstance(force, str) else force
            yield from _recruit_force(now, side, units, wanted)
    for unit in Battlefield.of(now).forces() if wanted.scenario.kind == "Skirmish" else ():
        yield from split_into_individuals(unit)
    yield from before_deployment(now)
    yield from order_the_deployment(now)


def _rolled_force(now: Now, force: str) -> Procedure[Sequence[Enlisted]]:
    progress = Progress.of(now())
    sides, species = strengths(now(), progress.scenario.mission not in ("Engagement", "Break Point")), progress.species
    if force == BY_COUNT:
        names = yield from force_by_count(now, sides)
    elif force == BY_POINTS:
        fielded = units_fielded(now(), "player").values()
        points = sum(each.points or (0 if each.squad else GUESSED_POINTS) for each in fielded)
        budget = points * (1 + Battlefield.of(now).options.enemy_points / 100)
        names = yield from force_by_points(now, sides, species, budget)
    else:
        allowed = [each for each in FORCES if sides.allows(each.units)]
        names = list((yield from break_tie(allowed, "force", "Which force")).units)
    return [Enlisted.named(name, species) for name in names]


def _recruit_force(now: Now, side: Side, units: Sequence[Enlisted], wanted: Muster) -> Iterator[Fact]:
    """Create a side's units, and announce them. The enemy's concealed units are not announced."""
    known = []
    for number, unit in enumerate(units, 1):
        is_late = wanted.scenario.reserves.startswith("a third") and number % 3 == 0
        method: Deployment = "reserve" if is_late else unit.design.deployment
        parts, is_secret = [], method == "concealed" and side == "enemy"
        for part in unit.parts:
            new_unit = recruit(now(), part.design, side, wanted.miniatures, is_weakened=part.is_weakened)
            yield from waiting(new_unit, method, due=LATE if is_late else 0, platoon=unit.platoon, roster=part.roster)
            parts.append(new_unit)
        if len(parts) > 1:
            yield Markers.set(parts[0].id, transport=parts[-1].id)
        known += [] if is_secret else [(parts, unit.points)]
    names = listed([each.label for parts, _ in known for each in parts])
    total = sum(points for _, points in known)
    yield Progress.set(f"{whose(side).capitalize()} force, {total} points: {names}." if known else "")

"""The choice of armies before deployment."""

from collections import Counter
from collections.abc import Iterator

from engine.fubar.armies.catalogue import READY_MADE, ArmyCatalogue, Library
from engine.fubar.armies.designs import Army
from engine.fubar.armies.rosters import ROSTERS
from engine.fubar.battlefield import Battlefield
from engine.fubar.muster.recruiting import raise_an_army
from engine.fubar.muster.scenario import is_decided, place_the_objectives, strength_of
from engine.fubar.progress import Progress
from engine.fubar.troops.units import SIDE_OF, Colour
from engine.play.asks import Option, Procedure
from engine.play.dice import break_tie
from engine.play.facts import Fact
from engine.play.game import Now
from engine.squads.deploying import lay_out

BOOK = ArmyCatalogue(Library())
FORMS = (
    Option(key="forces", label="Pick the armies", form="forces"),
    Option(key="build", label="Build an army", form="armies"),
    Option(key="unit", label="Add a unit", form="add-unit"),
)
NEAR_ENOUGH = 1.05
SQUADS_FIRST = 3
"""How much likelier a squad is to be rolled than any other unit."""
MAX_ROLLED = 20
DEFAULT_POINTS = 300


def set_up(now: Now) -> Procedure[None]:
    field = Battlefield.of(now)
    if (yield from lay_out(field, "Set up the terrain, and pick the armies.", FORMS, can_start=not is_decided(field))):
        yield from begin_the_battle(Battlefield.of(now))


def begin_the_battle(field: Battlefield) -> Iterator[Fact]:
    yield from place_the_objectives(field.table)
    for unit in field.forces():
        members = [each.id for each in unit.combatants if not each.profile.home]
        yield unit.set(on_guard=not unit.markers.away, members=members)
    strengths = {army: strength_of(field, army) for army in field.armies}
    yield Progress.set("Every unit is On Guard.", stage="initiative", strengths=strengths, to_deploy=[])


def muster(now: Now) -> Procedure[None]:
    """Roll for the armies that were not picked. Blue's is any ready-made one, and the others match its points."""
    for colour in Progress.of(now()).to_roll:
        if colour == "Blue":
            army = yield from break_tie(list(READY_MADE.values()), "army", "Which army")
        else:
            points = _points_for(Battlefield.of(now), colour)
            army = yield from _matching_army(points, is_small=Progress.of(now()).is_small)
        yield from raise_an_army(now(), BOOK, army, colour)
    yield from place_the_objectives(now().table)
    field = Battlefield.of(now)
    waiting = [army for army in field.armies if any(each.markers.away == "in reserve" for each in field.army(army))]
    first = waiting.index((yield from break_tie(waiting, "deploy", "Who deploys first"))) if waiting else 0
    yield Progress.set(stage="deploy", to_roll=[], to_deploy=waiting[first:] + waiting[:first])


def _points_for(field: Battlefield, colour: Colour) -> float:
    more = field.options.enemy_points if SIDE_OF[colour] == "enemy" else 0
    return (strength_of(field, "Blue") or DEFAULT_POINTS) * (1 + more / 100)


def _matching_army(points: float, *, is_small: bool) -> Procedure[Army]:
    """Roll an army of about those points from one roster, of the same scale if one is affordable.

    It starts with the cheapest squad, and only squads may repeat.
    """
    affordable = [each for each in ROSTERS if min(map(BOOK.points, each.lineups())) <= points * NEAR_ENOUGH]
    in_scale = [each for each in affordable if each.is_small == is_small]
    roster = yield from break_tie(in_scale or affordable or ROSTERS[:1], "roster", "Which roster")
    squads = list(roster.lineups())
    others = [key for key, each in roster.designs().items() if each.stands_alone]
    units = [min(squads, key=BOOK.points)]
    while len(units) < MAX_ROLLED:
        characters = Counter(BOOK.figures_in(each)[0].role == "character" for each in units)
        may_add_a_character = 3 * characters[True] < characters[False]
        wanted = (each for each in others if may_add_a_character or BOOK.designs[each].role != "character")
        offered = [*squads * SQUADS_FIRST, *(each for each in wanted if each not in units)]
        if not (fitting := [each for each in offered if BOOK.points(*units, each) <= points * NEAR_ENOUGH]):
            break
        units.append((yield from break_tie(fitting, "unit", "Which unit")))
    return roster.army(roster.name, tuple(units))

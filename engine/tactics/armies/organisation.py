"""The limits of platoons and companies, each with its reason (pages 134 to 136)."""

from collections.abc import Iterator, Sequence

from engine.play.wording import counted, listed
from engine.tactics.armies.designs import Enlisted
from engine.tactics.armies.kinds import Element
from engine.tactics.armies.library import Army, Library

MAX_SPECIES = 2


def objections(library: Library, army: Army) -> Iterator[str]:
    """Yield the reasons why an army is not legal for a pick-up game."""
    units, everyone = [library.enlisted(name, army.species) for name in army.units], list(library.muster(army))
    if army.limit and (excess := sum(each.points for each in everyone) - army.limit) > 0:
        yield f"It is {counted(excess, 'point')} over its {army.limit}."
    for unit in everyone:
        yield from (f"{unit.design.label}: {fault}." for fault in unit.faults())
    if army.organisation == "free-form":
        return
    if army.organisation == "company":
        yield from _of_a_company(library, army, units)
    else:
        yield from of_a_platoon(army, units)
    species = list(dict.fromkeys(each.design.species for each in everyone if each.design.template.type != "vehicle"))
    if len(species) > MAX_SPECIES:
        yield f"An army mixes two species at most, and this has {listed(species)}."
    for design in (each.design for each in everyone):
        if design.added or design.removed:
            yield f"{design.label} has weapons that its list does not."
        if design.deployment != "conventional":
            yield f"{design.label}'s deployment is for scenarios only."


def of_a_platoon(army: Army, units: Sequence[Enlisted]) -> Iterator[str]:
    yield from (_of_armor if army.organisation == "armored platoon" else _of_infantry)(army.species, units)


def _of_element(units: Sequence[Enlisted], *elements: Element) -> list[Enlisted]:
    return [each for each in units if each.design.template.element in elements]


def _of_other_species(units: Sequence[Enlisted], species: str) -> list[Enlisted]:
    return [each for each in units if each.design.species != species]


def _of_infantry(species: str, units: Sequence[Enlisted]) -> Iterator[str]:
    """Check an infantry platoon. A squad's own transport does not count as a support."""
    leaders = len(_of_element(units, "character"))
    auxiliaries = len(_of_other_species(_of_element(units, "troop"), species))
    troops, specialists = len(_of_element(units, "troop")) - auxiliaries, len(_of_element(units, "specialist"))
    supports = len(_of_element(units, "vehicle", "weapon team")) + auxiliaries
    if not 1 <= leaders <= 2:
        yield f"A platoon has one or two characters, and this has {leaders}."
    if not 2 <= troops <= 4:
        yield f"A platoon has two to four squads of its own species, and this has {troops}."
    if supports > (most := min(max(troops - 1, 0), 3)):
        yield f"With {counted(troops, 'squad')} it can have {counted(most, 'support')}, and has {supports}."
    if specialists > troops // 2:
        yield f"It can have one specialist for two squads, and has {specialists} for {troops}."
    for each in _of_other_species(_of_element(units, "character", "specialist", "weapon team", "vehicle"), species):
        yield f"{each.label} is {each.design.species}, and only a squad can be of another species."
    yield from (f"{each.label} has no place in a platoon." for each in _of_element(units, "creature"))


def _of_armor(species: str, units: Sequence[Enlisted]) -> Iterator[str]:
    """Check an armored platoon. Its first vehicle is its leader."""
    vehicles, squads = _of_element(units, "vehicle"), _of_element(units, "troop")
    troops = vehicles[1:]
    if not 2 <= len(troops) <= 5:
        yield f"An armored platoon has a leader and two to five more vehicles, and this has {len(vehicles)} in all."
    if len({each.design.kind for each in troops[:3]}) > 1:
        yield "The first three vehicles after the leader must be of one type."
    if len(squads) > (most := min(max(len(troops) - 1, 0), 4)):
        yield f"It can have {counted(most, 'squad')} in support, and has {len(squads)}."
    yield from (f"{each.label} needs a transport." for each in squads if not each.carrier)
    yield from (f"{each.label} is of another species." for each in _of_other_species([*vehicles, *squads], species))
    others = (each for each in units if each not in (*vehicles, *squads))
    yield from (f"{each.label} has no place in an armored platoon." for each in others)


def _of_a_company(library: Library, company: Army, units: Sequence[Enlisted]) -> Iterator[str]:
    count, leaders = len(company.platoons), _of_element(units, "character")
    if not 2 <= count <= 4:
        yield f"A company has two to four platoons, and this has {count}."
    for platoon in (library.armies[name] for name in dict.fromkeys(company.platoons)):
        own = [library.enlisted(name, platoon.species) for name in platoon.units]
        yield from (f"{platoon.name}: {reason}" for reason in of_a_platoon(platoon, own))
    for what, some in {"character": leaders, "support": _of_element(units, "troop", "weapon team", "vehicle")}.items():
        if len(some) > count:
            yield f"It can add one {what} for each platoon, and adds {len(some)}."
    if len(_of_other_species(leaders, company.species)) > 1:
        yield "Only one of its own characters can be of another species."
    if len(_of_element(units, "vehicle")) > 1:
        yield "Only one of its own supports can be a vehicle."
    yield from (f"{each.label} belongs in a platoon." for each in _of_element(units, "specialist", "creature"))

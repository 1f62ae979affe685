"""The comparison of an army with its rosters' typical organisation, which the book gives as advice."""

from collections import Counter
from collections.abc import Iterator

from engine.fubar.armies.catalogue import ArmyCatalogue
from engine.fubar.armies.designs import Army
from engine.fubar.armies.rosters import PLATOONS, ROSTERS, Organisation, Roster
from engine.play.wording import counted


def remarks(catalogue: ArmyCatalogue, army: Army) -> Iterator[str]:
    units = Counter(catalogue.units_in(army))
    for roster in ROSTERS:
        if roster.organisation and any(key.startswith(roster.key("")) for key in units):
            yield f"{roster.name}: {_verdict(roster, roster.organisation, units)}."


def _verdict(roster: Roster, typical: Organisation, units: Counter[str]) -> str:
    squads = sum(units[roster.key(name)] for name in roster.squads if name not in typical.extras)
    platoons = units[roster.key(typical.platoon_leader)]
    if not platoons or squads != platoons * typical.squads:
        has = f"{counted(squads, 'squad')} and {counted(platoons, 'leader')}"
        return f"a typical platoon is {typical.squads} squads and a platoon leader, and this has {has}"
    if platoons == 1:
        return "a typical platoon"
    if platoons not in PLATOONS:
        return f"{platoons} platoons, where a company has {PLATOONS[0]} to {PLATOONS[-1]}"
    if missing := [name for name in typical.headquarters if not units[roster.key(name)]]:
        return f"{platoons} platoons, which a {missing[0].lower()} would make a company"
    return f"a typical company of {platoons} platoons"

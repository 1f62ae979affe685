"""Makes an item from the name that a player typed."""

import re
from collections.abc import Iterator, Mapping

from engine.five_parsecs.campaign.records import MAX_FITTINGS, Character, InventoryItem
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.tables import GOODS
from engine.five_parsecs.figures.items import ITEMS
from engine.five_parsecs.figures.spellings import OTHER_NAMES
from engine.five_parsecs.figures.weapons import FITTINGS, WEAPONS, Weapon
from engine.play.catalogue import Catalogue, NamedEntry

RULEBOOK_ITEMS: Catalogue[NamedEntry] = Catalogue("item", [*WEAPONS, *ITEMS, *FITTINGS, *GOODS], OTHER_NAMES)


def names_in(text: str) -> Iterator[str]:
    """Split a typed list into its items. "Rifle + assault blade" is two, as the blade is a weapon and no fitting."""
    for entry in filter(None, map(str.strip, re.split(r"[,;\n]", text))):
        first, *rest = map(str.strip, entry.split("+"))
        if rest and all(each in RULEBOOK_ITEMS for each in (first, *rest)):
            yield " + ".join([first, *(each for each in rest if each in FITTINGS)])
            yield from (each for each in rest if each not in FITTINGS)
        else:
            yield entry


def add_by_name(
    campaign: CrewCampaign, name: str, holder: Character | None, own_weapons: Mapping[str, Weapon]
) -> InventoryItem:
    """Add the item that is so called, such as "Rifle + seeker sight". An unknown name is kept as it was typed."""
    own = Catalogue("weapon", own_weapons.values())
    bare, fittings = without_fittings(name)
    if name in own or not (bare in own or bare in WEAPONS):
        bare, fittings = name, ()
    known = own.get(bare) or RULEBOOK_ITEMS.get(bare)
    return campaign.add(known.name if known else name, holder, own_weapon=own.get(bare), fittings=fittings)


def without_fittings(name: str) -> tuple[str, tuple[str, ...]]:
    """Split a name such as "rifle + seeker sight" into the weapon's and its fittings'. Any other is left whole."""
    bare, *fittings = name.split("+")
    if len(fittings) <= MAX_FITTINGS and all(each in FITTINGS for each in fittings):
        return bare.strip(), tuple(FITTINGS[each].name for each in fittings)
    return name, ()

"""Call signs, by which units can be told apart by eye and by ear: birds for the player, and beasts for the enemy."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from engine.table.pieces import Side, Table

CALL_SIGNS: dict[Side, tuple[str, ...]] = {
    "player": (
        "Albatross", "Buzzard", "Condor", "Dove", "Eagle", "Falcon", "Goshawk", "Heron", "Ibis", "Jay", "Kestrel",
        "Lark", "Magpie", "Nightjar", "Osprey", "Pelican", "Quail", "Raven", "Starling", "Toucan", "Wren",
    ),
    "enemy": (
        "Asp", "Bison", "Cobra", "Dingo", "Elk", "Ferret", "Grizzly", "Hyena", "Iguana", "Jackal", "Kodiak",
        "Leopard", "Mammoth", "Ocelot", "Panther", "Rhino", "Scorpion", "Tusker", "Viper", "Wolf", "Zebra",
    ),
}  # fmt: skip
COMMANDERS = "Abara", "Brandt", "Castillo", "Drummond", "Ferris", "Hale", "Ishikawa", "Mercer", "Okoro", "Quinn", "Voss"


def call_sign(table: Table, side: Side) -> str | None:
    """Pick a call sign for a new unit, or return None if its side has used them all."""
    return _unlike(CALL_SIGNS[side], (unit.name for unit in table.units if unit.name), table)


def commander(table: Table, forces: Iterable[str]) -> str | None:
    """Pick someone to name a new force after, given the names of the other forces."""
    return _unlike(COMMANDERS, (name.replace("'", " ") for name in forces), table)


def _unlike(words: Sequence[str], names: Iterable[str], table: Table) -> str | None:
    """Pick a word that is in none of the names, and if possible one with an initial that they have not used.

    The terrain decides among those, so that names vary from table to table and take none of the battle's dice.
    """
    used = {word for name in names for word in name.split()}
    initials = {word[0] for word in used if word.istitle()}
    seed = " ".join(f"{along:.1f}" for piece in table.terrain for along in piece.pose[0])
    free = (word for word in words if word not in used)
    return min(free, key=lambda word: (word[0] in initials, blake2b(f"{seed}/{word}".encode()).digest()), default=None)

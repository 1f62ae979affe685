"""Makes up names for a campaign's people, places and groups."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import product
from typing import NamedTuple

GIVEN_NAMES = (
    "Anka", "Bastian", "Cleo", "Dario", "Edda", "Farid", "Greta", "Hiro", "Imani", "Jonas", "Kira", "Lazlo", "Mina",
    "Nico", "Odile", "Pavel", "Quill", "Rosa", "Soren", "Tamsin", "Ulric", "Vera", "Wendell", "Xia", "Yusuf", "Zora",
)  # fmt: skip
FAMILY_NAMES = (
    "Achebe", "Brisco", "Calloway", "Dunmore", "Eklund", "Falk", "Garrick", "Huang", "Ivanek", "Jarrow", "Kovac",
    "Lindqvist", "Moreau", "Nakata", "Ortega", "Pike", "Rahman", "Stroud", "Tolliver", "Umber", "Varga", "Whitlock",
)  # fmt: skip


class Names(NamedTuple):
    """The names that are made by putting one word of each list into a pattern."""

    pattern: str
    words: tuple[tuple[str, ...], ...]

    def pick(self, taken: Iterable[str], seed: str) -> str:
        """Pick the name that is least like those taken. The seed decides among equals, so no dice are rolled.

        Once every name is taken, it has a number after it.
        """
        taken = set(taken)
        used, initials = " ".join(taken), {name.removeprefix("The ")[:1] for name in taken}

        def likeness(words: tuple[str, ...]) -> tuple[bool, int, bool, bytes]:
            name = self.pattern.format(*words)
            order = blake2b(f"{seed}/{name}".encode(errors="replace"), digest_size=8).digest()
            return name in taken, sum(word in used for word in words), words[0][0] in initials, order

        name = first = self.pattern.format(*min(product(*self.words), key=likeness))
        number = 1
        while name in taken:
            name = f"{first} {(number := number + 1)}"
        return name


PEOPLE = Names("{} {}", (GIVEN_NAMES, FAMILY_NAMES))
OFFICERS = Names("{}", (FAMILY_NAMES,))
UNITS = Names(
    "{}",
    ((
        "Arrow", "Bastion", "Comet", "Dagger", "Echo", "Fury", "Gauntlet", "Hammer", "Javelin", "Keystone", "Lancer",
        "Mace", "Nomad", "Onyx", "Pilgrim", "Rapier", "Sabre", "Tempest", "Vanguard", "Warden", "Zenith",
    ),),
)  # fmt: skip
DROIDS = Names("{}-{}", (("Bolt", "Cog", "Dial", "Fuse", "Gauge", "Latch", "Rivet", "Tack"), tuple("23456789")))
WORLDS = Names(
    "{}{}",
    (
        ("Ald", "Bren", "Cass", "Dor", "Esk", "Gal", "Hesp", "Kor", "Lum", "Myr", "Nov", "Oss", "Tal", "Vesh", "Zan"),
        ("ara", "eth", "ion", "ossa", "una", "ix", "ora", "antis", "ium", "ave"),
    ),
)
BANDS = Names(
    "The {} {}",
    (
        ("Ashen", "Broken", "Crimson", "Dusk", "Grey", "Hollow", "Iron", "Last", "Neon", "Pale", "Silent", "Void"),
        ("Blades", "Circle", "Claws", "Eyes", "Fangs", "Hand", "Host", "Masks", "Pack", "Shadows", "Spur", "Tide"),
    ),
)
OPERATIONS = Names(
    "Operation {}",
    (("Anvil", "Backdraft", "Crossbow", "Daybreak", "Ember", "Firebreak", "Granite", "Harvest", "Lantern", "Monsoon"),),
)

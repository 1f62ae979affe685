"""Loads gear, gadgets, personal items, artifacts and odd-ball species, each with its effects."""

from collections.abc import Mapping
from typing import Literal

from engine.five_parsecs.figures.spellings import OTHER_NAMES
from engine.play.catalogue import Catalogue, NamedEntry, entries_of, read_data

Effect = Literal[
    # Added to the profile
    "reactions",
    "speed",
    "combat_skill",
    "toughness",
    "tech",
    "speed_when_alone",
    "toughness_when_still",
    # Seeing and firing
    "sight_depth",
    "visibility",
    "night_sight",
    "second_pistol",
    "harder_to_hit_afar",
    "only_sixes_hit_afar",
    "harder_to_hit_moving",
    "jams_within",
    # Brawling
    "rerolls_melee_ones",
    "easier_to_strike",
    "fires_at_attackers",
    # Being hit
    "dodges_on",
    "deflects_on",
    "blast_shield",
    "ignores_a_damage_roll",
    "ignores_a_casualty",
    "stunned_instead",
    "never_stunned",
    "shrugs_stun_on",
    # Moving
    "jumps",
    "hovers",
    "falls_safely",
    "must_close_within",
    "rooted_when_stunned",
    # Nerve and wits
    "spares_a_morale_die",
    "resists_poison",
    # Afterwards
    "skips_injury",
    "eases_injury",
    "escapes_death",
    "heals_slowly",
    "is_repaired",
    "xp_for_a_kill",
    "gains_no_xp",
    "recruits_a_casualty",
    # In a campaign
    "needs_no_pay",
    "eats_double_on",
    "starts_rich",
    "finds_patrons",
    "trades_twice",
    "explores_twice",
    "cannot_seek_patrons",
    "cannot_track",
    "cannot_explore",
    "never_gains_speed",
]
Use = Literal[
    "boost", "displace", "raise a wall", "distract", "call a friend", "paralyse", "stop time", "cut", "fling", "take"
]


class Item(NamedEntry):
    summary: str
    effects: Mapping[Effect, float] = {}
    """The amount of each effect, with 1 for one that is only on or off. The effects end when the item is spent."""
    once: bool = False
    """Whether one use spends it for the rest of the battle."""
    single_use: bool = False
    """Whether one use also removes it from a campaign."""
    implanted: bool = False
    use: Use | None = None
    """The action that its bearer can choose to take with it."""
    once_used: Mapping[Effect, float] = {}


_DATA = read_data(__package__, "items.toml")
ITEMS = Catalogue("item", entries_of(Item, _DATA["items"]), OTHER_NAMES)
SPECIES = Catalogue("species", entries_of(Item, _DATA["species"]), OTHER_NAMES)

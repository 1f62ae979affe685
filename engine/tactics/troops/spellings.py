"""Names that the book gives in more than one way, each with the one that is used here."""

WEAPON_NAMES = {
    "Rifle": "Military rifle",
    "Handgun": "Service pistol",
    "Military laser": "Infantry laser",
    **{kind: f"{kind} grenade" for kind in ("Frag", "Penetrator", "Jinx", "Fog", "Cling-fire", "Shock")},
}

_NICKNAMES = {
    "Erekish": "Precursors",
    "Serian": "Engineers",
    "Keltrin": "Skulkers",
    "Ystrik": "Manipulators",
    "Krag": "Dwarves",
}
SPECIES_NAMES = {
    **{nickname: name for name, nickname in _NICKNAMES.items()},
    **{f"{name} ({nickname})": name for name, nickname in _NICKNAMES.items()},
    **{f"The {name}": name for name in ("Soulless", "Converted", "Horde", "Swift")},
    **{f"Brute Lizard, {size}": f"{size} Brute Lizard" for size in ("Large", "Huge", "Massive")},
    "Clones (The Many)": "Clone",
    "The Many": "Clone",
    "Souless": "Soulless",
    "Krog": "Krorg",
}

VEHICLE_NAMES = {
    "Armoured Car": "Armored car",
    "APC - Grav": "Grav APC",
    "IFV - Grav": "Grav IFV",
    "Light tank - Grav": "Grav light tank",
    "Medium tank - Grav": "Grav medium tank",
    "Medium - Grav": "Grav medium tank",
}

RANK_NAMES = {"Worker": "civilian", "Standard": "military", "Minor": "sergeant", "Sergeant/Minor": "sergeant"}

ABILITY_NAMES = {
    "Dislike of Physical Combat": "dislikes combat",
    "Environment suit": "enviro-suit",
    "Experience Eye": "experienced eye",
    "Fearsome": "fear",
    "Very Big": "fear",
}

"""Maps the book's other spellings of a name to the one that is used here."""

OTHER_NAMES = {
    # Page 28
    "Combat Armour": "combat armor",
    "Assault attachment": "assault blade",
    "Sonic wave emitter": "sonic emitter",
    # Page 41
    "Quality food and booze": "fine food and drink",
    # Page 53
    "Refined blue alien": "blue alien",
    "Proud alien warrior": "alien warrior",
    "Hulking space brute": "space brute",
    "Humanoid sapient insect": "sapient insect",
    "Diminutive space merchant": "space merchant",
    "Space cat person": "space cat",
    "Vaguely psychic space lizard": "space lizard",
    "Renegade super soldier": "super soldier",
}

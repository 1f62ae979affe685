"""How good each terrain piece is as cover (Cover and Terrain)."""

from engine.table.records import InputError, plain_word, suggestion
from engine.table.terrain import Terrain

GRADES = {"none": 0, "soft": 1, "moderate": 2, "hard": 3}
SOFT, MODERATE, HARD = 1, 2, 3
USUAL = {"area": "soft", "individual": "soft", "linear": "moderate", "block": "moderate", "interior": "moderate"}


def grade_of(piece: Terrain) -> str:
    """A field is never cover."""
    word = str(plain_word(piece.extras.get("cover") or USUAL.get(piece.kind, "none")))[:80]
    if word not in GRADES:
        raise InputError(f"terrain {piece.id!r}, cover: {word!r} is not known; {suggestion(word, GRADES)}")
    return word if piece.kind in USUAL and not piece.marker else "none"


def modifier_of(piece: Terrain) -> int:
    return GRADES[grade_of(piece)]

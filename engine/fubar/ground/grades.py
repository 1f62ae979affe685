"""The grade of cover that each terrain piece gives (Cover and Terrain)."""

from engine.table.terrain import Grade, Kind, Terrain

SOFT, MODERATE, HARD = 1, 2, 3
GRADES: dict[Grade, int] = {"none": 0, "soft": SOFT, "moderate": MODERATE, "hard": HARD}
DEFAULT_GRADES: dict[Kind, Grade] = {
    "area": "soft",
    "individual": "soft",
    "linear": "moderate",
    "block": "moderate",
    "interior": "moderate",
}


def grade_of(piece: Terrain) -> Grade:
    """Return a piece's own grade of cover, or its kind's. A field is never cover."""
    return piece.cover or DEFAULT_GRADES[piece.kind] if piece.kind in DEFAULT_GRADES and not piece.marker else "none"


def modifier_of(piece: Terrain) -> int:
    return GRADES[grade_of(piece)]

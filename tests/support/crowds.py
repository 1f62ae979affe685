"""Tables on which there is too little room for the labels."""

import math
import random

from tests.support.tables import crew, foe, random_table, table_of

RANKS = "Quartermaster", "Wing Commander", "Żołnierz Łączności", "Illicit lieutenant"


def crowded_table(seed, spread):
    """Sixty long-named figures, as near as will fit to a square that reaches `spread` inches from the middle."""
    rng, places = random.Random(seed), []
    while len(places) < 60:
        at = [min(max(18 + rng.uniform(-spread, spread), 0.6), 35.4) for _ in "xy"]
        if all(math.dist(at, other) > 1.05 for other in places):
            places.append(at)
        else:
            spread += 0.002
    figures = [
        (crew, foe)[number % 2](f"f{number}", *at, name=f"{rng.choice(RANKS)} Wolfeschlegel {number}", stun=number % 3)
        for number, at in enumerate(places)
    ]
    terrain = [
        piece.as_json() for piece in random_table(seed, size=36).terrain if piece.kind in ("area", "field", "linear")
    ]
    objectives = [{"id": "relic", "name": "The reliquary of the saint", "at": [18, 18]}]
    return table_of(*terrain, *figures, objectives=objectives)

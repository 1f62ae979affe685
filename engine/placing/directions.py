"""Says where a figure or unit goes, so that a player can put it there without looking at the screen.

Every way of saying a place near a landmark means one spot. The one that is chosen best balances how near that spot is
to the real place against how much there is to take in.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from engine.placing.compass import BEARINGS, VECTORS, bearing_of
from engine.placing.landmarks import Landmark, NamedPiece, named_pieces, standing_landmarks
from engine.placing.spoken_names import in_words
from engine.table.arrays import Floats
from engine.table.features import SAME_LEVEL
from engine.table.pieces import Figure, Table
from engine.table.records import Position
from engine.table.scene import scene_of
from engine.table.shapes import CONTACT

WIDEST_GAP = 3
"""The most inches between a base and the landmark that it is placed by."""
FIGURE_MISS, UNIT_MISS = 0.6, 1.8
"""The furthest that the spot which is said may be from a figure's place, or from the middle of a unit."""
BESIDE_COST, INCH_COST, DIAGONAL_COST = 0.2, 0.15, 0.15
"""What "left of", each inch of a gap and a diagonal cost a listener, as shares of that miss."""
CONTACT_COST = -1
"""A figure that ends in contact with another is told by that one."""
ACROSS = -0.4
"""A bearing whose cosine with the way out of a piece is less than this leads back across the piece."""


class Saying(NamedTuple):
    words: str
    spot: Floats
    cost: float


def directions(who: str, way: str, deeds: str) -> str:
    """Put an order together, as in "Raider: five inches, to the door of the ruin. Fires at Juno."."""
    return f"{who}: {way}. {deeds[0].upper()}{deeds[1:]}." if deeds else f"{who}: {way}."


def way_to(table: Table, movers: Sequence[Figure], ends: Sequence[Position]) -> str:
    """Say how far the figures go in a straight line, and where to. Several are told by their middle."""
    end, height = np.mean(ends, axis=0)[:2], min(z for _, _, z in ends)
    step = end - np.mean([each.at for each in movers], axis=0)
    whole = round(float(np.hypot(*step)))
    if not whole and len(movers) > 1:
        return "a new formation, on the same spot"
    distance = _inches(whole) if whole else "a touch"
    pieces = named_pieces(scene_of(table.terrain))
    holder = _holder(pieces, end, height)
    nearby = [each for each in pieces if each.shape.distance(shapely.Point(end)) <= WIDEST_GAP + movers[0].base.reach]
    landmarks = [landmark for each in ([holder] if holder else nearby) for landmark in each.landmarks]
    landmarks += standing_landmarks(table, {each.id for each in movers})
    body = shapely.get_coordinates(movers[0].base.polygon((0, 0)))
    most = FIGURE_MISS if len(movers) == 1 and movers[0].base.is_round else UNIT_MISS
    scored = [
        (miss / most + saying.cost, saying.words)
        for landmark in landmarks
        for saying in _sayings(landmark, holder, body, end)
        if (miss := float(np.hypot(*(saying.spot - end)))) <= most and _holder(nearby, saying.spot, height) is holder
    ]
    entering = [_entering(holder, height)] if holder else []
    if scored and whole:
        return ", ".join([distance, *entering, min(scored)[1]])
    return ", ".join([f"{distance} {bearing_of(step).way}", *entering])


def _holder(pieces: Sequence[NamedPiece], at: Floats, height: float) -> NamedPiece | None:
    """Find the piece that a figure there is in or on: the highest, and then the smallest."""
    under = [
        each
        for each in pieces
        if each.piece.elevation <= height + SAME_LEVEL and shapely.contains_xy(each.shape, at[0], at[1])
    ]
    return max(under, key=lambda each: (each.piece.elevation, -each.shape.area), default=None)


def _entering(holder: NamedPiece, height: float) -> str:
    piece = holder.piece
    if piece.kind != "interior":
        return f"{'into' if piece.kind in ('area', 'field') else 'onto'} {holder.name}"
    if piece.roof and height >= piece.top - SAME_LEVEL:
        return f"onto the roof of {holder.name}"
    storey = piece.storey_at(height - piece.elevation)
    floors = f"{in_words(storey)} {'floor' if storey == 1 else 'floors'} up in"
    return f"{floors if storey else 'into'} {holder.name}"


def _sayings(landmark: Landmark, holder: NamedPiece | None, body: Floats, end: Floats) -> Iterator[Saying]:
    """Yield the ways to tell a place by one landmark. `body` is the outline of the base, about its middle."""
    is_within = holder is not None and landmark.owner == holder.name
    name, step = landmark.owner, landmark.inwards if is_within else landmark.outwards
    if landmark.part:
        name = f"its {landmark.part}" if is_within else f"the {landmark.part} of {name}"
    if not landmark.radius:
        reach = (body @ step).max() / np.hypot(*step) if step.any() else 0
        lead_in = "to" if not is_within else "in" if landmark.part == "middle" else "at"
        yield Saying(f"{lead_in} {name}", landmark.at + reach * step, 0)

    index = int(np.argmax(VECTORS @ (end - landmark.at)))
    bearing, vector = BEARINGS[index], VECTORS[index]
    clear = landmark.radius + (body @ vector).max()
    room = float(np.hypot(*(end - landmark.at)) - clear)
    # "Just" puts a base against the landmark, and against a figure that starts a fight.
    is_in_contact = landmark.is_a_figure and room < CONTACT
    gap = max(round(room), 1 if landmark.is_a_figure and not is_in_contact else 0)
    if gap > WIDEST_GAP or vector @ step < ACROSS:
        return
    cost = BESIDE_COST + gap * INCH_COST + (DIAGONAL_COST if index % 2 else 0)
    if not is_within and landmark.part in (f"{bearing.part} side", f"{bearing.part} edge"):
        name, cost = landmark.owner, cost - BESIDE_COST
    how_far = f"ending {_inches(gap)}" if gap else "just" if holder else "to just"
    spot = landmark.at + vector * (clear + gap)
    yield Saying(f"{how_far} {bearing.beside} {name}", spot, CONTACT_COST if is_in_contact else cost)


def _inches(number: int) -> str:
    return f"{in_words(number)} {'inch' if number == 1 else 'inches'}"

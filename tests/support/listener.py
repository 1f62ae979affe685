"""A hand that hears an order and looks at the table. It shares no geometry with the code that words the order."""

import math
import re

import shapely

from tests.support.tables import RADIUS

NUMBERS = {"just": 0, "one inch": 1, "two inches": 2, "three inches": 3}
RANKS = ["first", "second", "third", "fourth", "fifth"]
WORDS = {"left": -1, "right": 1, "near": -1j, "far": 1j, "this side": -1j, "beyond": 1j}
PLACE = r"(?:(?:near|far) )?(?:(?:left|right) )?"
BESIDE = (
    rf"({'|'.join(NUMBERS)}) ((?:beyond|this side) and (?:left|right) of|left of|right of|this side of|beyond) (.+)"
)


def way(words):
    total = sum(step for word, step in WORDS.items() if word in words)
    return total / abs(total)


def along(point, direction):
    return (point / direction).real


def points(piece):
    return [complex(*each) for each in piece.outline]


def middle(piece):
    return sum(points(piece)) / len(piece.outline)


def covers(piece, point):
    return shapely.Polygon(piece.outline).contains(shapely.Point(point.real, point.imag))


def find(table, name):
    """The piece that is called "the wall", "the far wall" or "the second wall from the left"."""
    if ranked := re.fullmatch(rf"the ({'|'.join(RANKS)}) (.+) from (.+)", name):
        rank, noun, start = ranked.groups()
        alike = [each for each in table.terrain if each.name == noun]
        return sorted(alike, key=lambda each: along(middle(each), 1j if start == "you" else 1))[RANKS.index(rank)]
    place, noun = re.fullmatch(rf"the ({PLACE})(.+)", name).groups()
    alike = [each for each in table.terrain if each.name == noun]
    if not place:
        (only,) = alike
        return only
    return max(alike, key=lambda each: along(middle(each), way(place)))


def part_of(piece, part):
    """The point of a piece that is called "left corner", say."""
    place, noun = re.fullmatch(rf"({PLACE})(\w+)", part).groups()
    corners, centre = points(piece), middle(piece)
    if noun == "middle":
        return centre
    if noun == "edge":
        point = centre
        while covers(piece, point):
            point += 0.02 * way(place)
        return point
    sides = sorted(zip(corners, corners[1:] + corners[:1], strict=True), key=lambda side: abs(side[0] - side[1]))
    if piece.kind == "linear":
        sides = sides[:2] if noun == "end" else sides[2:]
    if noun in ("door", "window"):
        sides = [(complex(*each.start), complex(*each.end)) for each in piece.openings if each.kind == noun]
    if noun == "corner":
        return max(corners, key=lambda each: along(each, way(place)))
    spots = [(one + two) / 2 for one, two in sides]
    return max(spots, key=lambda each: along((each - centre) / abs(each - centre), way(place)) if place else 0)


def touching(piece, point, is_inside):
    """Where a base stands against that point of the outline: the nearest spot that has room, and the roomiest."""
    edge = shapely.Polygon(piece.outline).exterior
    for reach in (RADIUS, 1.2 * RADIUS, 1.45 * RADIUS):
        ring = [point + reach * complex(math.cos(turn / 10), math.sin(turn / 10)) for turn in range(63)]
        room = {each: edge.distance(shapely.Point(each.real, each.imag)) for each in ring}
        room = {each: gap for each, gap in room.items() if covers(piece, each) == is_inside}
        if roomy := [each for each, gap in room.items() if gap > 0.98 * RADIUS]:
            return sum(roomy) / len(roomy)
    return max(room, key=room.get)


def look_for(table, name, holder, side=""):
    """The point that is named, the radius of what stands there, and the piece on whose outline it lies."""
    for figure in table.figures:
        if figure.label == name:
            return complex(*figure.at), RADIUS, None
    if part := re.fullmatch(r"its (.+)|the (.+?) of (the .+)", name):
        piece = holder if part[1] else find(table, part[3])
        words = part[1] or part[2]
        return part_of(piece, words), 0, None if words == "middle" else piece
    piece = find(table, name)
    if piece.kind != "individual":
        return part_of(piece, f"{side} {'side' if len(piece.outline) == 4 else 'edge'}"), 0, piece
    return middle(piece), abs(points(piece)[0] - middle(piece)), None


def follow(table, directions):
    """Where the hand puts a 25 mm base, or None if the order does not end by a landmark."""
    _, *clauses = directions.partition(": ")[2].partition(".")[0].split(", ")
    entered = clauses and re.fullmatch("(?:into|onto) (.+)", clauses[0])
    holder = find(table, entered[1]) if entered else None
    if len(clauses) == (1 if holder else 0):
        return None
    spot = re.sub("^(to|at|in|ending) ", "", clauses[-1])
    if beside := re.fullmatch(BESIDE, spot):
        side = beside[2].replace("this side", "near").replace("beyond", "far").replace(" and", "").removesuffix(" of")
        point, radius, _ = look_for(table, beside[3], holder, side)
        point += way(beside[2]) * (radius + NUMBERS[beside[1]] + RADIUS)
    else:
        point, _, piece = look_for(table, spot, holder)
        if piece:
            point = touching(piece, point, piece is holder)
    return point.real, point.imag

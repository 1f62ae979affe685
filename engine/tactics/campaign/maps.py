"""The map of an operation: making one, and what borders what (pages 93 to 95, and 100)."""

import math
from itertools import count, product
from random import Random

from engine.campaign.names import Names
from engine.table.pieces import Side
from engine.tactics.campaign.records import Operation, Region, Special
from engine.tactics.campaign.war import War

FIRST_NAMES = (
    "Amber", "Ash", "Black", "Cinder", "Cold", "Copper", "Dust", "Far", "Flint", "Glass", "High", "Iron", "Long", "Low",
    "Pale", "Red", "Rust", "Salt", "Slate", "Storm", "Thorn", "White",
)  # fmt: skip
LAST_NAMES = (
    "Basin", "Bluff", "Coast", "Delta", "Downs", "Fens", "Flats", "Ford", "Gap", "Heath", "Marsh", "Mesa", "Moor",
    "Pass", "Reach", "Ridge", "Vale", "Wastes", "Wood",
)  # fmt: skip
REGIONS = Names("{} {}", (FIRST_NAMES, LAST_NAMES))
OWN_SPECIALS: tuple[Special, ...] = "Urban", "Critical", "Defensible"
NEUTRAL_SPECIALS: tuple[Special, ...] = "Resource", "Inhospitable"
DEFENSE = 2
MIN_NEUTRAL_REGIONS = 3
Cell = tuple[int, int]


def touching(cell: Cell) -> list[Cell]:
    column, row = cell
    slants = ((column + row % 2 - back, row + rise) for back in (0, 1) for rise in (-1, 1))
    return [(column - 1, row), (column + 1, row), *slants]


def neighbours(war: War, region: Region) -> list[Region]:
    cells = touching((region.column, region.row))
    others = (each for each in war.regions.values() if each.operation == region.operation and each.id != region.id)
    return [each for each in others if (each.column, each.row) in cells or region.is_linked_to(each)]


def is_supplied(war: War, region: Region, side: Side) -> bool:
    """Say whether a region is in that side's territory, or next to it."""
    return any(each.holder == side for each in (region, *neighbours(war, region)))


def frontier(war: War, operation: Operation, side: Side) -> list[Region]:
    """Return the regions that a side can attack. A side that borders none can attack anywhere."""
    open_ = [each for each in war.regions_of(operation) if each.holder != side and not each.is_a_zone]
    return [each for each in open_ if is_supplied(war, each, side)] or open_


def are_connected(war: War, one: Region, two: Region, side: Side) -> bool:
    """Say whether two regions are joined through that side's territory."""
    reached, edge = {one.id}, [one]
    while edge:
        region = edge.pop()
        for each in (each for each in neighbours(war, region) if each.id not in reached):
            if each.id == two.id and side in (region.holder, two.holder):
                return True
            if each.holder == side:
                reached.add(each.id)
                edge.append(each)
    return False


def make_special(region: Region, special: Special) -> None:
    region.special, region.defense = special, DEFENSE if special == "Defensible" else 0


def draw_a_map(war: War, operation: Operation, seed: int) -> None:
    """Make a map with the player's regions in the south, the enemy's in the north, and neutral ones between."""
    rng, cohesion = Random(seed), operation.cohesion
    cells = _map_cells(max(war.terms.regions, sum(cohesion.values()) + MIN_NEUTRAL_REGIONS), rng)
    regions = [
        Region(id=war.new_id("region"), name=name, operation=operation.id, column=column, row=row)
        for name, (column, row) in zip(_new_names(war, len(cells), rng), cells, strict=True)
    ]
    war.regions |= {each.id: each for each in regions}
    lands: dict[Side | None, list[Region]] = {
        "player": regions[: cohesion["player"]],
        None: regions[cohesion["player"] : len(regions) - cohesion["enemy"]],
        "enemy": regions[len(regions) - cohesion["enemy"] :],
    }
    for side, land in lands.items():
        for region in land:
            region.holder = side
        specials = (OWN_SPECIALS if side else NEUTRAL_SPECIALS) if war.terms.special_regions else ()
        for region, special in zip(rng.sample(land, len(land)), specials, strict=False):
            make_special(region, special)


def _new_names(war: War, number: int, rng: Random) -> list[str]:
    taken = [each.name for each in war.regions.values()]
    if not war.makes_up_names:
        free = [name for first, last in product(FIRST_NAMES, LAST_NAMES) if (name := f"{first} {last}") not in taken]
        return rng.sample(free, number)
    seed = str(rng.random())
    for _ in range(number):
        taken.append(REGIONS.pick(taken, seed))
    return taken[-number:]


def _map_cells(size: int, rng: Random) -> list[Cell]:
    """Lay out cells from the south, in rows of uneven length that each overlap the one before."""
    width, cells = math.ceil(math.sqrt(size)) + 1, list[Cell]()
    for row in count():
        first, last = rng.randint(0, 1), width - rng.randint(0, 1)
        columns = sorted(range(first, last), key=lambda column: abs(column - (width - 1) / 2))
        cells += [(column, row) for column in columns[: size - len(cells)]]
        if len(cells) == size:
            break
    return cells

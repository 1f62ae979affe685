import math
from itertools import pairwise

import pytest
import shapely

from engine.five_parsecs.ruleset import FiveParsecs
from engine.play.dice import run_with_seeded_dice
from engine.table.records import InputError
from tests.support.tables import RADIUS, box, crew, foe, footprint, opening, piece, random_table, table_of

RULES = FiveParsecs()


class Turn:
    """An order, and the table once it has been carried out."""

    def __init__(self, table, actor="thug", seed=1):
        self.order = order = run_with_seeded_dice(RULES.order(table, actor), seed)
        self.table, self.path, self.cost = table, [], 0
        for move in order.moves:
            self.path, self.cost = move.path, move.cost
            there = {"at": move.path[-1], "elevation": move.heights[-1]}
            self.table = table.including(table.figure(move.figure).model_copy(update=there))
        self.moved = sum(math.dist(*leg) for leg in pairwise(self.path))
        self.attack = order.action, order.target

    def seen_by(self, loop):
        return RULES.measure(self.table, loop, self.order.actor, None)

    def is_sheltered_from(self, loop):
        return self.seen_by(loop).cover or not self.seen_by(loop).sight


def turn(distance, *pieces, **thug):
    """The thug stands at (18, 32), `distance` due north of vex."""
    return Turn(table_of(foe("thug", 18, 32, **thug), crew("vex", 18, 32 - distance - 2 * RADIUS), *pieces))


def near(inches):
    return pytest.approx(inches, abs=0.06)


def test_enemies_act_from_the_players_edge_back():
    table = table_of(foe("far", 5, 30), foe("done", 9, 10, acted=True), foe("next", 30, 20), crew("vex", 5, 5))
    assert Turn(table, None).order.actor == "next"


def test_a_tie_goes_to_the_die():
    table = table_of(foe("left", 5, 30), foe("right", 30, 30), crew("vex", 5, 5))
    actors = [Turn(table, None, seed).order.actor for seed in (*range(8), 0)]
    assert set(actors) == {"left", "right"}
    assert actors[0] == actors[-1]


def test_there_must_be_an_enemy():
    with pytest.raises(InputError, match="no enemy"):
        Turn(table_of(crew("vex", 5, 5)), None)


@pytest.mark.parametrize(
    ("pieces", "thug", "target"),
    [
        pytest.param([crew("bo", 30, 32)], {}, "vex", id="the nearer of equals"),
        pytest.param([crew("bo", 33, 32), piece("area", box(15, 19, 21, 23))], {}, "bo", id="the easier"),
        pytest.param([crew("bo", 33, 32), piece("area", box(15, 19, 21, 23))], {"stun": 1}, "vex", id="Stunned"),
        pytest.param([crew("bo", 33, 32), foe("pal", 18, 27)], {}, "bo", id="not through a friend"),
        pytest.param([crew("bo", 28 + 2 * RADIUS, 32, fired=True)], {}, "bo", id="the one who fired"),
    ],
)
def test_target_choice(pieces, thug, target):
    result = turn(10, *pieces, ai="cautious", **thug)
    assert (result.attack, result.moved) == (("fire", target), 0)


def test_it_fires_the_gun_with_the_most_expected_hits():
    guns = ["rifle", "shot gun", "power claw"]
    assert [turn(distance, ai="cautious", weapons=guns).order.weapon for distance in (10, 14)] == ["shot gun", "rifle"]


@pytest.mark.parametrize("ai", ["cautious", "aggressive", "psycho", "tactical"])
def test_a_heavy_weapon_stands_and_fires_but_moves_when_out_of_range(ai):
    assert turn(9, ai=ai, weapons=["rattle gun"]).moved == 0
    assert turn(29, ai=ai, weapons=["rattle gun"]).moved == near(4)


def test_cautious_stops_a_little_inside_its_longest_shot():
    result = turn(26, ai="cautious")
    assert result.attack == ("fire", "vex")
    assert 23 < result.seen_by("vex").range < 23.7


def test_cautious_keeps_twelve_inches_away():
    result = turn(14, ai="cautious", weapons=["blast pistol"])
    assert result.order.action == "none"
    assert result.seen_by("vex").range == near(12)
    assert turn(14, ai="cautious", weapons=["hand gun"]).order.action == "fire"


def test_cautious_prefers_a_shot_from_cover():
    result = turn(26, piece("area", box(19, 27, 22, 29.5)), ai="cautious")
    assert result.order.action == "fire"
    assert result.is_sheltered_from("vex")


def test_aggressive_takes_cover_that_is_half_a_move_closer():
    beside, too_near = piece("area", box(19.5, 27, 22, 29.5)), piece("area", box(19.5, 30.8, 22, 33))
    assert turn(20, beside, ai="aggressive").is_sheltered_from("vex")
    assert turn(20, too_near, ai="aggressive").seen_by("vex").range == near(16)
    assert turn(11, beside, ai="aggressive").seen_by("vex").range == near(7)


def test_aggressive_makes_for_the_one_it_sees():
    result = turn(14, piece("linear", box(14, 25, 22, 25.3), height=3), crew("bo", 1, 32), ai="aggressive")
    assert result.seen_by("bo").range <= 17 - 2 * RADIUS - 2


@pytest.mark.parametrize(
    ("distance", "weapon", "action", "moved"),
    [(3, "rifle", "melee", 3), (5, "rifle", "fire", 4), (5, "power claw", "melee", 5), (9, "power claw", "none", 6)],
)
def test_a_psycho_charges_and_dashes_only_without_a_gun(distance, weapon, action, moved):
    result = turn(distance, ai="psycho", weapons=[weapon])
    assert (result.order.action, result.moved) == (action, near(moved))


def test_a_figure_in_contact_fights_where_it_stands():
    result = turn(0.05, ai="cautious")
    assert (result.attack, result.moved) == (("melee", "vex"), 0)


def test_a_charge_climbs_to_a_roof():
    result = turn(3, piece("block", box(15, 25, 21, 30.5), height=2), ai="psycho", weapons=["power claw"])
    assert (result.order.action, result.cost) == ("melee", near(5))
    assert "onto the block" in result.order.summary


def test_tactical_paces_itself_by_the_cover_ahead():
    assert turn(20, piece("area", box(14, 27, 22, 34))).moved == near(2)
    dash_for_it = turn(20, piece("area", box(20.5, 28, 22, 30)))
    assert dash_for_it.moved > 3
    assert dash_for_it.is_sheltered_from("vex")
    assert turn(20).moved == near(4)


def test_tactical_stays_near_a_friend():
    result = turn(20, foe("pal", 21, 33))
    assert result.seen_by("pal").range <= 3
    assert result.seen_by("vex").range < 18


def test_tactical_outflanks_a_wall():
    result = turn(8, piece("linear", box(16, 24, 18.4, 24.3)), speed=6)
    assert RULES.measure(result.table, "thug", "vex", None).to_hit == 3
    assert turn(5).moved == 0


def test_the_stunned_without_a_shot_retreat_to_cover():
    result = turn(15, piece("area", box(20, 32, 23, 35)), stun=1, weapons=["hand gun"], ai="psycho")
    assert result.order.action == "none"
    assert result.is_sheltered_from("vex")
    assert result.seen_by("vex").range >= 15
    assert turn(15, piece("block", box(10, 25, 26, 27)), stun=1).moved == 0


@pytest.mark.parametrize("ai", ["aggressive", "psycho", "tactical"])
def test_it_finds_its_way_out_of_a_dead_end(ai):
    house = piece("interior", box(13, 22, 23, 33), openings=[opening("door", (17, 33), (18, 33))])
    table = table_of(foe("thug", 18, 24, ai=ai), crew("vex", 18, 6), house)
    for _ in range(9):
        result = Turn(table)
        table = result.table
        if result.order.action != "none":
            break
    assert result.order.action == "fire"


def test_a_walled_in_figure_holds_and_says_why():
    result = turn(10, piece("interior", box(17.4, 31.4, 18.6, 32.6)), ai="psycho")
    assert result.moved == 0
    assert "no way" in result.order.reasons[-1]


def least_cost(table, mover, path, start_height):
    """The book's prices for a path, worked out with shapely from the centre line alone."""
    line = shapely.LineString(path)
    cost, in_difficult, climbs = line.length, 0, [0]
    for feature in table.terrain:
        shape = shapely.Polygon(feature.outline)
        if feature.difficult:
            in_difficult += line.intersection(shape).length
        elif (feature.kind == "linear" and line.intersects(shape)) or (
            feature.kind == "block" and line.crosses(shape) and not shape.contains(shapely.Point(mover.at))
        ):
            climbs.append(feature.height)
        for gap in feature.openings:
            if line.crosses(shapely.LineString([gap.start, gap.end])):
                cost += 1 if gap.kind == "door" else 2
    # It may step straight between a wall and a roof, so only the highest climb is certain.
    return cost + max(max(climbs) - start_height, 0) + max(in_difficult - 0.1, 0) // 2


def check_legal(table, result):
    mover, after = table.figure(result.order.actor), result.table.figure(result.order.actor)
    dash = 2 * (mover.extras["weapons"] == ["power claw"])
    line, base = shapely.LineString(result.path), footprint(after).buffer(-0.01)
    assert result.path[0] == pytest.approx(mover.at, abs=1e-3)
    least = least_cost(table, mover, result.path, result.order.moves[0].heights[0])
    assert least - 0.02 <= result.cost <= mover.extras["speed"] + dash
    assert shapely.box(0, 0, *table.size).contains(base)
    under = [each for each in table.terrain if each.kind == "block" and shapely.Polygon(each.outline).intersects(base)]
    assert after.elevation == max((each.height for each in under), default=0)
    for other in table.figures:
        if other is not mover:
            assert not footprint(other).intersects(base)
            assert abs((other.elevation or 0) - after.elevation) > 0.5 or footprint(other).distance(line) > 0.4
    for feature in table.terrain:
        shape = shapely.Polygon(feature.outline)
        if feature.impassable or feature.kind == "individual":
            assert shape.distance(line) > 0.4
        if feature.kind == "linear":
            assert not shape.intersects(base)
        if feature.kind == "block" and shape.intersects(base):
            assert (shape.contains(shapely.Point(after.at)), after.elevation) == (True, feature.height)
        if feature.kind == "interior":
            gaps = shapely.MultiLineString([(gap.start, gap.end) for gap in feature.openings]).buffer(0.01)
            assert not line.intersects(shape.boundary - gaps)


def test_orders_on_random_tables_are_legal_and_agree_with_measure(seed):
    table = random_table(seed)
    for figure in table.figures:
        result = Turn(table, figure.id)
        assert result.order.reasons
        if result.path:
            check_legal(table, result)
        for other in table.figures:
            if f"in cover from {other.id} " in " ".join(result.order.reasons):
                assert result.is_sheltered_from(other.id)
        if result.order.action == "fire":
            moved = result.table.figure(figure.id).model_copy(update={"moved": bool(result.path)})
            shot = RULES.measure(result.table.including(moved), figure.id, result.order.target, result.order.weapon)
            assert f"needing {shot.to_hit}+" in result.order.summary
        table = result.table


def turns_to_attack(*pieces, thug=(18, 26.5), **fields):
    table = table_of(foe("thug", *thug, **{"ai": "psycho", "weapons": ["power claw"], "speed": 2} | fields), *pieces)
    for count in range(1, 16):
        result = Turn(table)
        if result.order.action != "none":
            return count
        table = result.table
    return None


@pytest.mark.parametrize("height", [1.5, 2.2, 2.6, 2.9])
@pytest.mark.parametrize("depth", [0.25, 1])
@pytest.mark.parametrize("target_x", [18, 26])
def test_a_wall_is_crossed_in_one_move_or_walked_round(height, depth, target_x):
    assert turns_to_attack(piece("linear", box(12, 26 - depth, 24, 26), height=height), crew("vex", target_x, 18))


@pytest.mark.parametrize(
    "pieces",
    [
        pytest.param(
            [piece("linear", box(12, y, 24, y + 0.3), height=1.8, id=f"{y}") for y in (24.7, 25.7)], id="a double wall"
        ),
        pytest.param(
            [piece("field", box(x, 22, x + 17.45, 24), impassable=True, id=f"{x}") for x in (0, 18.55)],
            id="a narrow gap",
        ),
        pytest.param(
            [
                piece("block", box(12, 14, 24, 21), climbable=False),
                piece("block", box(17, 21, 19, 24), crest=[(17, 21), (19, 21)], id="stairs"),
            ],
            id="steep stairs",
        ),
        pytest.param(
            [piece("interior", box(12, 14, 24, 21), openings=[opening("window", (20.03, 21), (21.4, 21))])],
            id="a window",
        ),
        pytest.param([piece("individual", box(17.5, 25.4, 18.5, 26.4))], id="starting in a barrel"),
        pytest.param([piece("interior", box(21, 24, 24, 27)), crew("bo", 22.5, 25.5)], id="a nearer one sealed in"),
    ],
)
def test_a_charge_gets_past(pieces):
    assert turns_to_attack(*pieces, crew("vex", 18, 18))


def test_a_ladder_leads_up_an_outside_wall():
    house = piece("interior", box(12, 14, 24, 21), roof=True, ladders=[(18, 21)])
    assert turns_to_attack(house, crew("vex", 18, 18, elevation=3), speed=4) == 2


@pytest.mark.parametrize("angle", range(0, 90, 9))
def test_a_window_lets_a_charge_in_at_any_angle(angle):
    def turned(x, y):
        return shapely.affinity.rotate(shapely.Point(x, y), angle, origin=(18, 18)).coords[0]

    window = opening("window", turned(17.3, 21), turned(18.7, 21))
    house = piece("interior", [turned(*corner) for corner in box(15, 15, 21, 21)], openings=[window])
    assert turns_to_attack(house, crew("vex", *turned(19.5, 17)), thug=turned(16.1, 21.6), speed=4) <= 2


@pytest.mark.parametrize(
    ("pieces", "distance", "speed"),
    [([piece("field", box(16.8, 27.3, 19.2, 31.2), difficult=True)], 4.9, 6), ([foe("pal", 18, 29.5)], 4.6, 5)],
    ids=["through mud", "round a friend"],
)
def test_a_brawl_that_is_just_in_reach_is_reached(pieces, distance, speed):
    assert turn(distance, *pieces, ai="psycho", speed=speed).order.action == "melee"


def test_cautious_takes_cover_from_the_one_it_shoots_at():
    hidden = piece("block", box(8, 17, 14, 18), height=3), crew("bo", 10, 16)
    table = table_of(
        foe("thug", 18, 34, ai="cautious"), crew("vex", 20, 7), piece("area", box(19, 30, 23, 33)), *hidden
    )
    assert Turn(table).is_sheltered_from("vex")


def test_a_tactical_enemy_edges_along_its_cover_only_once():
    rock = piece("block", box(14, 28.5, 22, 30.7), height=6)
    first, again = (turn(26, rock, ai="tactical", on_the_move=has_moved) for has_moved in (False, True))
    assert 1.5 <= first.moved < 2 < again.moved


def test_a_cautious_enemy_that_could_only_shuffle_closer_stays_put():
    assert turn(13, piece("block", box(0, 24, 36, 25), height=6), ai="cautious").path == []


def test_a_short_step_is_taken_into_a_brawl():
    charge = turn(0.8, ai="psycho")
    assert (charge.moved, charge.attack) == (near(0.8), ("melee", "vex"))

"""Advice on a player's own move: what it says, and that following its words gains what they promise."""

import cmath
import math
import random
import re
from collections import Counter

import numpy as np
import pytest
import shapely

from tests.support import five_parsecs_battle, fubar_battle, tactics_battle
from tests.support.five_parsecs_battle import duel
from tests.support.squad_battle import loner, squad
from tests.support.tables import box, crew, foe, piece, random_table

SENTENCE = re.compile(r'([\d.]+)" (.+?) (?:for (.+) )?would (?:let \S+ fire at (\S+)|give \S+ cover from (\S+))\.')
COMPASS = {"back": -1j, "away": 1j, "left": -1, "right": 1}
SQUAD_GAMES = {"tactics": tactics_battle, "fubar": fubar_battle}
WALKS = {"five-parsecs": 4, "tactics": 4, "fubar": 6}


def words(battle):
    advice = battle.ask.advice and battle.ask.advice()
    return advice.text if advice else ""


def marked(battle):
    return [shapely.Polygon(mark.rings[0]).centroid.coords[0] for mark in battle.ask.advice().marks]


def shown(battle, figure):
    return battle.game.shown.table.figure(figure)


def started(game, *things, **fields):
    return SQUAD_GAMES[game].Battle(*things, **fields).activate("blue")


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ((10, 10.4), '1.4" back would let vex fire at thug.'),
        ((15.4, 5), '1.4" left would let vex fire at thug.'),
        ((4.6, 5), '1.4" right would let vex fire at thug.'),
        ((10, 0.6), '0.5" away from you would let vex fire at thug.'),
        ((14, 9), '1.7" diagonally back and left would let vex fire at thug.'),
        ((10, 9), ""),
        ((10, 13), ""),
    ],
)
def test_a_dash_is_told_how_far_back_its_shot_is(to, expected):
    assert words(duel(14).move("vex", *to)) == expected


def test_the_place_is_marked_and_nothing_is_logged():
    battle = duel(14).move("vex", 10, 10.4)
    log = list(battle.game.log)
    assert marked(battle) == [pytest.approx((10, 9), abs=0.01)]
    assert list(battle.game.log) == log


def test_there_is_no_advice_before_a_move_or_with_no_shot_to_gain():
    assert words(duel(14).play("vex")) == ""
    assert words(duel(14, vex={"weapons": []}).move("vex", 10, 10.4)) == ""
    assert words(duel(14, vex={"stun": 1}).move("vex", 10, 10.4)) == ""


def test_a_little_further_gains_a_shot_only_within_the_move_that_is_left():
    pistol = {"weapons": ["hand gun"]}
    assert words(duel(14.8, vex=pistol).move("vex", 10, 7)) == '1" away from you would let vex fire at thug.'
    assert words(duel(16.3, vex=pistol).move("vex", 10, 8.5)) == ""


def test_cover_is_advised_unless_it_costs_the_shot():
    wood = piece("area", box(3, 3, 7, 7))
    assert words(duel(14, wood).move("vex", 7.8, 5)) == '1" left would give vex cover from thug.'
    assert words(duel(14, piece("area", box(2, 3, 5.2, 7))).move("vex", 6.1, 5)) == ""


@pytest.mark.parametrize("game", SQUAD_GAMES)
def test_the_figures_of_a_squad_that_went_too_far_are_named(game):
    battle, y = started(game, squad("blue", 10, 5, 3), loner("red", 11, 22)), 5 + WALKS[game]
    battle.move("blue1", 10, y).move("blue2", 11.5, y + 0.8).move("blue3", 13, y + 0.6)
    assert words(battle) == '0.8" back for blue2 and blue3 would let blue fire at red.'
    assert marked(battle) == [pytest.approx(at, abs=0.01) for at in ((11.5, y), (13, y - 0.2))]


@pytest.mark.parametrize("game", SQUAD_GAMES)
def test_those_that_only_follow_are_not_named_and_a_long_list_is_cut(game):
    battle, y = started(game, squad("blue", 10, 5, 5), loner("red", 11, 22)), 5 + WALKS[game]
    assert words(battle.move("blue1", 10, y + 1)) == '1" back for blue1 would let blue fire at red.'
    assert "Fire at red" in battle.move("blue1", 10, y).labels
    for number in range(4):
        battle.move(f"blue{number + 1}", 10 + 1.5 * number, y + 1)
    battle.move("blue5", 16, y)
    assert words(battle) == '1" back for blue1, blue2 and the other 2 marked would let blue fire at red.'


@pytest.mark.parametrize(("game", "y"), [("tactics", 14), ("fubar", 13)])
def test_a_vehicle_is_told_how_far_back_its_shot_is(game, y):
    battle = started(game, SQUAD_GAMES[game].vehicle("blue", 10, 5), loner("red", 10, 26))
    battle.move("blue", 10, y, heading=0)
    assert not any(label.startswith("Fire at") for label in battle.labels)
    assert re.fullmatch(r'[\d.]+" back would let blue fire at red\.', words(battle))
    assert "Fire at red" in battle.move("blue", *marked(battle)[0], heading=0).labels


@pytest.mark.parametrize("markers", [{"hidden": True}, {"skulking": True}])
def test_a_hidden_enemy_is_neither_named_nor_sheltered_from(markers):
    def advice(**units):
        things = loner("blue", 10, 5), loner("red", 10, 22), piece("area", box(3, 3, 7, 7))
        battle = started("tactics", *things, units=units)
        return words(battle.move("blue", 10, 10)), words(battle.move("blue", 7.8, 5))

    assert advice() == ('1" back would let blue fire at red.', '1" left would give blue cover from red.')
    assert advice(red=markers) == ("", "")


@pytest.mark.parametrize(("declare_first", "expected"), [(False, '1" back would let blue fire at red.'), (True, "")])
def test_there_is_no_advice_where_nothing_may_be_measured(declare_first, expected):
    battle = started("fubar", loner("blue", 10, 5), loner("red", 10, 22), declare_first=declare_first)
    assert words(battle.move("blue", 10, 12)) == expected


def random_battle(game, seed):
    """Return a battle on a random table, and the figures to move: an individual, a vehicle or a squad of three."""
    table = random_table(seed, figures=4)
    terrain, (start, *others) = [each.as_json() for each in table.terrain], [each.at for each in table.figures]
    if game == "five-parsecs":
        foes = (foe(f"red{number}", *at) for number, at in enumerate(others))
        return five_parsecs_battle.Battle(crew("blue", *start), *foes, *terrain), ["blue"]
    foes = [loner(f"red{number}", *at) for number, at in enumerate(others)]
    if seed % 4 == 1:
        return started(game, SQUAD_GAMES[game].vehicle("blue", 33, start[1] + 3, heading=90), *foes, *terrain), ["blue"]
    if seed % 4:
        return started(game, loner("blue", *start), *foes, *terrain), ["blue"]
    return started(game, squad("blue", 33, start[1] + 5, 3), *foes, *terrain), ["blue1", "blue2", "blue3"]


def follow(battle, movers):
    """Move the figures by the words alone, and return the promised target and the enemy to have cover from."""
    distance, way, names, target, threat = SENTENCE.fullmatch(words(battle)).groups()
    heading = sum(COMPASS.get(word, 0) for word in way.split())
    step = float(distance) * heading / abs(heading)
    figures = [shown(battle, each) for each in (re.split(", | and ", names) if names else movers)]
    places = [(each.at[0] + step.real, each.at[1] + step.imag) for each in figures]
    assert np.allclose(sorted(marked(battle)), sorted(places), atol=0.02)
    for figure, place in zip(figures, places, strict=True):
        battle.move(figure.id, *place, figure.elevation)
    return target, threat


def may_fire_at(battle, target):
    chosen = battle.ask.key == "fire" and target in battle.ask.prompt
    offered = (each for each in battle.ask.options if each.rank in ("main", "plain") and not each.barred)
    return chosen or any(each.label.startswith((f"Fire at {target}", f"{target}, ")) for each in offered)


@pytest.mark.slow
@pytest.mark.parametrize("game", WALKS)
def test_following_the_words_gains_what_they_promise(game):
    rules, kept = (SQUAD_GAMES.get(game) or five_parsecs_battle).RULES, Counter()

    def is_in_the_open(table, threat):
        seen = rules.measure(table, threat, "blue", None)
        return seen.sight and not seen.cover

    for seed in range(32):
        rng, (battle, movers) = random.Random(seed), random_battle(game, seed)
        starts = [battle.at(each) for each in movers]
        for _ in range(6):
            step = cmath.rect(WALKS[game] + rng.uniform(-2.5, 1.5), rng.uniform(0, math.tau))
            if game in SQUAD_GAMES and battle["blue"].is_a_vehicle:
                step = cmath.rect(rng.uniform(5, 11), math.pi + rng.uniform(-0.4, 0.4))
            places = [(x + step.real, y + step.imag + rng.uniform(-0.2, 0.2)) for x, y in starts]
            if not all(1 < each < 35 + 10 * len(movers[1:]) for place in places for each in place):
                continue
            for figure, place in zip(movers, places, strict=True):
                battle.move(figure, *place)
            if not words(battle):
                continue
            before, warnings = battle.game.shown.table, battle.ask.warnings
            had_a_shot = any(may_fire_at(battle, f"red{number}") for number in range(3))
            target, threat = follow(battle, movers)
            if target:
                assert (had_a_shot, may_fire_at(battle, target)) == (False, True), seed
            else:
                assert [is_in_the_open(each, threat) for each in (before, battle.game.shown.table)] == [True, False]
                assert not had_a_shot or any(may_fire_at(battle, f"red{number}") for number in range(3)), seed
            assert {*battle.ask.warnings} <= {*warnings}, seed
            kept["shot" if target else "cover"] += 1
    assert min(kept["shot"], kept["cover"]) >= 3

"""The odds on show, against the real procedures run over every fall of the dice, and against icepool."""

from itertools import product

import icepool
import pytest
from icepool import d6

from engine.five_parsecs.combat.brawl import Brawl
from engine.five_parsecs.combat.volley import Volley
from engine.five_parsecs.firing.shot import Shot
from engine.play.asks import Roll
from engine.play.facts import Rolled
from tests.support.five_parsecs_battle import duel


def falls_of(roll):
    """A roll that only passes or fails is tried on either side of its number."""
    if roll.key in ("damage", "save"):
        failing = min(max(roll.needs - 1, 0), 6)
        return [((die,), count / 6) for die, count in ((failing, failing), (failing + 1, 6 - failing)) if count]
    return [(dice, 6**-roll.count) for dice in product(range(1, 7), repeat=roll.count)]


def endings(start, attack, script=(), chance=1.0):
    """Each way that the attack can go: its chance, the state after it, and all that was said."""
    if not script:
        for dice, of_dice in falls_of(attack.attempt()):
            yield from endings(start, attack, (dice,), of_dice)
        return
    state, said, dice, reply = start, [], list(script[1:]), None
    procedure = attack.resolve(lambda: state, script[0])
    while True:
        try:
            item, reply = procedure.send(reply), None
        except StopIteration:
            yield chance, state, " ".join(said)
            return
        if not isinstance(item, Roll):
            state = state.after([item])
            said.append(item.text)
        elif dice:
            reply = dice.pop(0)
        else:
            for more, of_more in falls_of(item):
                yield from endings(start, attack, (*script, more), chance * of_more)
            return


def shot_in(battle):
    field = battle.field
    return Shot(field, field.combatant("vex"), field.combatant("thug"), field.combatant("vex").profile.weapon(None))


SHOTS = {
    "a rifle": ({}, {}, {}),
    "two shots at a tough target": ({"weapons": ["shot gun"], "combat_skill": 1}, {"toughness": 5}, {}),
    "aiming": ({"weapons": ["auto rifle"]}, {}, {"aim": True}),
    "sixes that hit twice": ({"weapons": ["precursor beam pistol"]}, {"toughness": 4, "gear": ["stim-pack"]}, {}),
    "two saves": ({}, {"species": "space lizard", "gear": ["screen generator"]}, {}),
    "lives": (
        {"weapons": ["rattle gun"], "combat_skill": 2},
        {"species": "crystalline life form", "gear": ["deflector field"]},
        {},
    ),
    "a blast shield": ({"weapons": ["hand flamer"]}, {"gear": ["frag screen"]}, {}),
    "only a 6 kills": ({}, {"toughness": 9}, {}),
    "nothing kills": ({}, {"toughness": 7}, {"six_always_kills": False}),
}


@pytest.mark.parametrize(("vex", "thug", "options"), SHOTS.values(), ids=SHOTS)
def test_a_shots_odds_are_those_of_playing_it_out(vex, thug, options):
    battle = duel(8, vex=vex, thug=thug, **options)
    ends = list(endings(battle.game.state, Volley(shot_in(battle))))
    hit = sum(chance for chance, _, said in ends if "hits thug" in said)
    casualty = sum(chance for chance, state, _ in ends if not state.table.has("thug"))
    assert sum(chance for chance, *_ in ends) == pytest.approx(1)
    assert shot_in(battle).chances == pytest.approx((hit, casualty), abs=1e-12)


BRAWLS = {
    "bare hands": ({"weapons": []}, {"weapons": []}),
    "a blade against a pistol": (
        {"weapons": ["power claw"], "combat_skill": 1},
        {"weapons": ["hand cannon"], "toughness": 5},
    ),
    "re-rolls": ({"weapons": ["fine blade"]}, {"weapons": ["glare sword"], "species": "space brute"}),
}


@pytest.mark.parametrize(("vex", "thug"), BRAWLS.values(), ids=BRAWLS)
def test_a_brawls_odds_are_those_of_playing_it_out(vex, thug):
    battle = duel(0, vex=vex, thug=thug)
    field = battle.field
    brawl = Brawl(field.combatant("vex"), field.combatant("thug"))
    ends = list(endings(battle.game.state, brawl))
    for name in ("vex", "thug"):
        hit = sum(chance for chance, _, said in ends if f"{name} takes" in said)
        casualty = sum(chance for chance, state, _ in ends if not state.table.has(name))
        assert brawl.chances(field.combatant(name)) == pytest.approx((hit, casualty), abs=1e-12)


def kills(damage, toughness):
    return d6.map(lambda die: int(die == 6 or die + damage >= toughness))


@pytest.mark.parametrize(("weapon", "shots", "damage"), [("rifle", 1, 0), ("shot gun", 2, 1), ("rattle gun", 3, 0)])
@pytest.mark.parametrize(("distance", "target_number"), [(5, 3), (9, 5)])
@pytest.mark.parametrize(("skill", "toughness"), [(0, 3), (1, 5), (2, 8), (-2, 1)])
def test_shots_agree_with_icepool(weapon, shots, damage, distance, target_number, skill, toughness):
    hits = shots @ d6.map(lambda die: int(die + skill >= target_number))
    shot = shot_in(duel(distance, vex={"weapons": [weapon], "combat_skill": skill}, thug={"toughness": toughness}))
    expected = [float(each.probability(">", 0)) for each in (hits, hits @ kills(damage, toughness))]
    assert shot.chances == pytest.approx(expected, abs=1e-12)


def test_the_shard_gun_agrees_with_icepool():
    one = icepool.Die([0, 0, 0, 0, 1, 1 + icepool.Again], again_depth=14, again_end=0)
    shot = shot_in(duel(9, vex={"weapons": ["shard gun"]}, thug={"toughness": 5}))
    assert shot.chances[1] == pytest.approx(float(((2 @ one) @ kills(1, 5)).probability(">", 0)), abs=1e-9)


@pytest.mark.parametrize("skill", [-1, 0, 1, 3])
def test_brawls_agree_with_icepool(skill):
    """A claw (+1, Damage 2) against a rifle (-1)."""
    hits = icepool.map(lambda mine, theirs: (mine + skill + 1 >= theirs - 1) + (mine == 6) + (theirs == 1), d6, d6)
    field = duel(0, vex={"weapons": ["power claw"], "combat_skill": skill}, thug={"toughness": 5}).field
    expected = [float(each.probability(">", 0)) for each in (hits, hits @ kills(2, 5))]
    thug = field.combatant("thug")
    assert Brawl(field.combatant("vex"), thug).chances(thug) == pytest.approx(expected, abs=1e-12)


def test_the_odds_are_shown_before_the_roll_and_the_roll_is_logged_with_its_number():
    battle = duel(8).play("vex")
    assert (battle.ask.hint, battle.ask.needs) == ("33% hit, 22% casualty", 5)
    battle.play(4)
    assert Rolled(key="fire", figure="vex", sides=6, needs=5, dice=(4,)) in battle.game.log[-2].facts

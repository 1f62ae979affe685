"""Runs problem-solving tests (page 16), for the player's own scenarios."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.damage import stun, take_hit
from engine.five_parsecs.combat.random_moves import move_at_random
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.turns.activations import OTHER_ACTION, FigureAction
from engine.five_parsecs.turns.picking_points import BACK
from engine.play.asks import Choose, Menu, Option, Procedure
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.game import Now

EASY, HARD = 3, 5
RATINGS = range(2, 8)


class Test(NamedTuple):
    target: int = 0
    bonus: int = 0
    rival: Combatant | None = None


def problem_solving_actions(combatant: Combatant) -> Iterator[FigureAction]:
    if combatant.may_fight:
        yield FigureAction("Take a test", partial(_take_a_test, combatant.id), "In place of attacking")
    if combatant.may_move:
        yield FigureAction("Move at random", partial(_move_at_random, combatant.id), '1D6", in place of moving')


def _move_at_random(figure: str, now: Now) -> Procedure[None]:
    yield Battlefield.of(now).combatant(figure).set(moved=True)
    yield from move_at_random(now, figure)


def _take_a_test(figure: str, now: Now) -> Procedure[None]:
    field = Battlefield.of(now)
    taker = field.combatant(figure)
    switches = {"Risky": False} | ({"Against poison": False} if taker.profile.effect("resists_poison") else {})
    tests = _tests(field, taker)
    prompt = f"What test does {taker.label} take?"
    while True:
        toggles = (Option(key=name, label=name, chosen=is_on) for name, is_on in switches.items())
        reply = yield from Choose(key="test", prompt=prompt, figure=figure, options=(*toggles, *tests.options, BACK))
        if reply not in switches:
            break
        switches[reply] = not switches[reply]
    if reply not in tests:
        return
    target, bonus, rival = tests[reply]
    if switches.get("Against poison"):
        bonus += int(taker.profile.effect("resists_poison"))
    yield taker.set(attacked_with=[OTHER_ACTION])
    needs = None if rival else target - bonus
    dice = {taker: (yield from one_die("test", f"{taker.label}'s test.", taker.figure, needs))}
    score = dice[taker] + bonus
    if rival:
        dice[rival] = yield from one_die("test", f"{rival.label}'s test.", rival.figure)
        winner = taker if score > dice[rival] else rival
        verdict = "a tie" if score == dice[rival] else f"{winner.label} wins"
        yield Note(
            text=f"{taker.label} rolls {dice[taker]} to score {score}, and {rival.label} {dice[rival]}: {verdict}."
        )
    else:
        verdict = "passes" if score >= target else "fails"
        yield Note(text=f"{taker.label} rolls {dice[taker]} to score {score} against {target}, and {verdict}.")
    for fumbler in (combatant for combatant, die in dice.items() if die == 1):
        yield from stun(now, fumbler.id)
        if switches["Risky"]:
            yield from take_hit(now, fumbler.id, 0, "mishap")


def _tests(field: Battlefield, taker: Combatant) -> Menu[Test]:
    menu: Menu[Test] = Menu()
    menu.add(Test(EASY), "easy", f"Easy, {EASY}+")
    menu.add(Test(HARD), "hard", f"Hard, {HARD}+")
    for rating in RATINGS:
        menu.add(Test(rating, taker.score("tech")), f"wits {rating}", f"Wits {rating}")
    for other in field.opponents(taker):
        menu.add(Test(rival=other), f"against:{other.id}", f"Opposed by {other.label}", rank="more", figure=other.id)
    return menu

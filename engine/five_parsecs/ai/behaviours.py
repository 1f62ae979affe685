"""How each kind of enemy moves (page 12, and page 9 for the Stunned).

A behaviour looks at the table before the move, and gives a route, or none, with its reasons.
"""

from collections.abc import Callable

import numpy as np

from engine.five_parsecs.ai.outlook import EXPOSED, HIDDEN, WATCHED, Outlook
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import Temper
from engine.five_parsecs.figures.weapons import Weapon
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.placing.candidates import STAY, Choice, Measure, Score
from engine.table.arrays import HAIR, Bools

NEAR = 12
EDGING = 0.25
"""How far inside 12" a Cautious figure will step so that a 12" gun can reach."""
WORTH_MOVING = 0.5
BOUND = 0.3
"""Of its Speed."""


def choose_move(field: Battlefield, actor: Combatant) -> Choice:
    opponents, profile = field.opponents(actor), actor.profile
    if not opponents:
        return _stay("No opponent is on the table.")
    if field.in_contact(actor):
        return _stay("A figure in base contact with an opponent cannot move away.")
    if not actor.may_move:
        return _stay(f"It has already {'moved' if profile.moved else 'attacked'}.")
    if profile.stun:
        return _stunned(field, actor, opponents[0])
    stands = field.options.all_heavies_stand or profile.ai in ("aggressive", "psycho")
    if stands and _can_fire(field, actor, tuple(gun for gun in profile.guns if gun.is_heavy)):
        return _stay("A figure with a Heavy weapon stands still when it has a shot.")
    return BEHAVIOURS[profile.ai](field, actor, opponents[0])


def choose_follow_up(field: Battlefield, actor: Combatant, allowance: float) -> Choice | None:
    """After winning a Brawl: on towards the next opponent, or for the warier types into cover."""
    opponents = field.opponents(actor)
    if not opponents:
        return None
    outlook = Outlook(field, actor, opponents[0], allowance)
    if actor.profile.ai in ("aggressive", "psycho"):
        return _press_on(outlook, outlook.out_of_contact)
    return outlook.best(outlook.out_of_contact, outlook.cover_scores)


def _stunned(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    if _can_fire(field, actor, actor.profile.guns):
        return _stay("A Stunned figure stays put and fires at the nearest target.")
    if actor.profile.effect("rooted_when_stunned"):
        return _stay("It cannot move while it is Stunned.")
    if not any(field.view(other, actor.stance).sight[0] for other in field.opponents(actor)):
        return _stay("It is Stunned and has no shot, so it stays out of sight.")
    outlook = Outlook(field, actor, nearest)
    distance = outlook.ranges.min(axis=0)
    no_nearer = (outlook.ranges[0] >= outlook.ranges[0, STAY] - HAIR) & (distance >= distance[STAY] - HAIR)
    hidden = Score(outlook.shelter.then(lambda shelter: shelter == HIDDEN), f"{nearest.label} cannot see it there.")
    away = Measure(len(distance), lambda rows: np.where(outlook.shelter[rows] == EXPOSED, distance[rows], 0))
    retreat = Score(away, "No cover is in reach, so it backs away.")
    choice = outlook.best(no_nearer, [*outlook.cover_scores, hidden, retreat])
    return _because("It is Stunned and has no shot, so it makes for cover and comes no nearer.", choice)


def _cautious(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    if _can_fire(field, actor, actor.profile.guns):
        return _stay("Cautious: it has a shot, so it stays where it is.")
    outlook = Outlook(field, actor, nearest)

    def no_closer_than(limit: float) -> Bools:
        return np.asarray((outlook.ranges >= np.minimum(limit, outlook.ranges[:, :1]) - HAIR).all(axis=0))

    def shot_from(allowed: Bools) -> Choice | None:
        longest = Score(outlook.shot_range, "That is the longest shot that it can find.")
        return outlook.best(outlook.has_shot.among(allowed), [*outlook.cover_scores, longest])

    wary = no_closer_than(NEAR)
    may_edge_in = max((gun.range for gun in actor.profile.guns), default=0) == NEAR
    if choice := shot_from(no_closer_than(NEAR - EDGING) if may_edge_in else wary):
        return _because("Cautious: it moves to find a line of fire.", choice)
    forward = outlook.in_cover.among(wary & _is_a_bound(outlook))
    if choice := outlook.best(forward, [*outlook.cover_scores, Score(outlook.advance)]):
        return _because("Cautious: with no shot in reach, it advances under cover.", choice)
    if choice := _press_on(outlook, wary & (outlook.cost >= WORTH_MOVING)):
        return _because(f'Cautious: it finds no shot or cover ahead, and advances no closer than {NEAR}".', choice)
    return _stay(f'Cautious: it has no shot, and will not come closer than {NEAR}" to find one.')


def _aggressive(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    if actor.range_to(nearest) <= NEAR + HAIR:
        return _charge(field, actor, f'Aggressive: {nearest.label} is within {NEAR}", so it charges.')
    visible = (other for other in field.opponents(actor) if field.view(actor, other.stance).sight[0])
    quarry = next(visible, None)
    if quarry is None:
        return _charge(field, actor, f"Aggressive: it sees nobody, so it rushes the nearest, {nearest.label}.")
    outlook = Outlook(field, actor, quarry)
    rule = f"Aggressive: it sees {quarry.label}, so it advances, by at least half a move."
    forward = outlook.in_cover.among(outlook.out_of_contact & (outlook.advance >= outlook.speed / 2 - HAIR))
    shot = Score(outlook.has_shot, "It has a shot from there.")
    if choice := outlook.best(forward, [outlook.cover_scores[0], shot, Score(outlook.advance)]):
        return _because(rule, choice)
    return _because(
        f"Aggressive: it sees {quarry.label}, and with no cover ahead it goes at full speed.", _press_on(outlook)
    )


def _psycho(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    return _charge(field, actor, f"Psycho: it rushes the nearest opponent, {nearest.label}.")


def _tactical(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    is_near = actor.range_to(nearest) <= NEAR + HAIR
    if is_near and not actor.profile.guns:
        return _charge(field, actor, f'Tactical: it is within {NEAR}" and has no gun, so it closes to Brawl.')
    outlook = Outlook(field, actor, nearest)
    return _outflank(outlook) if is_near else _bound_forward(outlook)


def _bound_forward(outlook: Outlook) -> Choice:
    bounds = outlook.out_of_contact & _is_a_bound(outlook)
    scores = [*outlook.cover_scores, outlook.company_score, Score(outlook.advance)]
    half_pace = outlook.cost <= outlook.speed / 2 + HAIR
    if choice := outlook.best(outlook.in_cover.among(bounds & half_pace), scores):
        return _because("Tactical: it advances at half pace, keeping to cover.", choice)
    if choice := outlook.best(outlook.in_cover.among(bounds), scores):
        return _because("Tactical: it crosses at full pace to the next cover.", choice)
    together = bounds & outlook.in_company
    if choice := outlook.best(together, [outlook.company_score, Score(outlook.advance)]):
        return _because(
            "Tactical: no cover lies ahead, so it goes as far as it can without leaving its friends.", choice
        )
    rule = "Tactical: no cover lies ahead, so it crosses the open at full pace."
    return _because(rule, _press_on(outlook, outlook.out_of_contact))


def _is_a_bound(outlook: Outlook) -> Bools:
    """A figure may shuffle up to the edge of its cover once, but then it must get on."""
    least = max(outlook.speed * BOUND, WORTH_MOVING) if outlook.actor.profile.on_the_move else WORTH_MOVING
    return outlook.advance >= least


def _outflank(outlook: Outlook) -> Choice:
    near = f'Tactical: {outlook.quarry.label} is within {NEAR}"'
    easiest = Score(outlook.to_hit.then(np.negative))
    stay = Score(~outlook.moves)
    choice = outlook.best(
        outlook.has_shot.among(outlook.out_of_contact), [easiest, *outlook.cover_scores, stay, outlook.company_score]
    )
    if choice is None:
        rule = f"{near}, but no line of fire is in reach, so it works its way round."
        return _because(rule, _press_on(outlook, outlook.out_of_contact))
    if choice.route is None:
        return _because(f"{near}, and no move would give it a better shot.", choice)
    return _because(f"{near}, so it moves to its best line of fire.", choice)


def _charge(field: Battlefield, actor: Combatant, rule: str) -> Choice:
    """At the nearest opponent, unless there is no way to that one and there is to another."""
    outlooks = (Outlook(field, actor, other) for other in field.opponents(actor)[:WATCHED])
    nearest = next(outlooks)
    other = None if nearest.can_arrive else next((outlook for outlook in outlooks if outlook.can_arrive), None)
    if other:
        rule += f" It has no way to reach {nearest.quarry.label}, and makes for {other.quarry.label}."
    return _because(rule, _press_on(other or nearest))


def _press_on(outlook: Outlook, allowed: Bools | bool = True) -> Choice | None:
    """As far along the cheapest route as it can stop, or else anywhere that shortens the way."""
    on_course = outlook.best(allowed & (outlook.on_course > 0), [Score(outlook.on_course)])
    return on_course or outlook.best(allowed & (outlook.headway >= WORTH_MOVING), [Score(outlook.headway)])


def _can_fire(field: Battlefield, actor: Combatant, guns: tuple[Weapon, ...]) -> bool:
    return bool(numbers_to_hit(field, actor, guns))


def _stay(reason: str) -> Choice:
    return Choice(None, (reason,))


def _because(rule: str, choice: Choice | None) -> Choice:
    if choice is None:
        return Choice(None, (rule, "It finds no way to get any closer, so it holds."))
    return Choice(choice.route, (rule, *choice.reasons))


BEHAVIOURS: dict[Temper, Callable[[Battlefield, Combatant, Combatant], Choice]] = {
    "cautious": _cautious,
    "aggressive": _aggressive,
    "psycho": _psycho,
    "tactical": _tactical,
}

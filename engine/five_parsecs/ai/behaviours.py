"""Chooses the move of each type of enemy (page 12, and page 9 for the Stunned).

A behaviour looks at the table before the move, and gives a route, or none, with its reasons.
"""

from collections.abc import Callable

import numpy as np

from engine.five_parsecs.ai.candidates import EXPOSED, HIDDEN, MAX_OPPONENTS_SCORED, MoveCandidates
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.figures.profile import AiType
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.placing.candidates import STAY, Choice, LazyValues, Score
from engine.table.arrays import EPSILON, Bools

NEAR = 12
CAUTIOUS_MARGIN = 0.25
"""How far inside 12" a Cautious figure will step so that a 12" gun can reach."""
MIN_MOVE = 0.5
MIN_ADVANCE_SHARE = 0.3
"""The least share of its Speed by which a figure that moved last turn must advance."""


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
    if stands and numbers_to_hit(field, actor, tuple(gun for gun in profile.guns if gun.is_heavy)):
        return _stay("A figure with a Heavy weapon stands still when it has a shot.")
    return BEHAVIOURS[profile.ai](field, actor, opponents[0])


def choose_follow_up(field: Battlefield, actor: Combatant, allowance: float) -> Choice | None:
    """Choose the move after a won Brawl. Aggressive and Psycho figures advance, and the others seek cover."""
    opponents = field.opponents(actor)
    if not opponents:
        return None
    candidates = MoveCandidates(field, actor, opponents[0], allowance)
    if actor.profile.ai in ("aggressive", "psycho"):
        return _advance(candidates, candidates.out_of_contact)
    return candidates.best(candidates.out_of_contact, candidates.cover_scores)


def _stunned(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    if numbers_to_hit(field, actor, actor.profile.guns):
        return _stay("A Stunned figure stays put and fires at the nearest target.")
    if actor.profile.effect("rooted_when_stunned"):
        return _stay("It cannot move while it is Stunned.")
    if not any(field.view(other, actor.stance).sight[0] for other in field.opponents(actor)):
        return _stay("It is Stunned and has no shot, so it stays out of sight.")
    candidates = MoveCandidates(field, actor, nearest)
    distance = candidates.ranges.min(axis=0)
    no_nearer = (candidates.ranges[0] >= candidates.ranges[0, STAY] - EPSILON) & (distance >= distance[STAY] - EPSILON)
    hidden = Score(candidates.cover.then(lambda cover: cover == HIDDEN), f"{nearest.label} cannot see it there.")
    away = LazyValues(len(distance), lambda rows: np.where(candidates.cover[rows] == EXPOSED, distance[rows], 0))
    retreat = Score(away, "No cover is in reach, so it backs away.")
    choice = candidates.best(no_nearer, [*candidates.cover_scores, hidden, retreat])
    return _with_reason("It is Stunned and has no shot, so it makes for cover and comes no nearer.", choice)


def _cautious(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    if numbers_to_hit(field, actor, actor.profile.guns):
        return _stay("Cautious: it has a shot, so it stays where it is.")
    candidates = MoveCandidates(field, actor, nearest)

    def no_closer_than(limit: float) -> Bools:
        return np.asarray((candidates.ranges >= np.minimum(limit, candidates.ranges[:, :1]) - EPSILON).all(axis=0))

    def shot_from(allowed: Bools) -> Choice | None:
        longest = Score(candidates.shot_range, "That is the longest shot that it can rely on.")
        return candidates.best(candidates.has_shot.among(allowed), [*candidates.firing_scores, longest])

    far_enough = no_closer_than(NEAR)
    may_edge_in = max((gun.range for gun in actor.profile.guns), default=0) == NEAR
    if choice := shot_from(no_closer_than(NEAR - CAUTIOUS_MARGIN) if may_edge_in else far_enough):
        return _with_reason("Cautious: it moves to find a line of fire.", choice)
    forward = candidates.in_cover.among(far_enough & _advances_enough(candidates))
    if choice := candidates.best(forward, [*candidates.cover_scores, Score(candidates.advance)]):
        return _with_reason("Cautious: with no shot in reach, it advances under cover.", choice)
    if choice := _advance(candidates, far_enough & (candidates.cost >= MIN_MOVE)):
        return _with_reason(f'Cautious: it finds no shot or cover ahead, and advances no closer than {NEAR}".', choice)
    return _stay(f'Cautious: it has no shot, and will not come closer than {NEAR}" to find one.')


def _aggressive(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    if actor.range_to(nearest) <= NEAR + EPSILON:
        return _charge(field, actor, f'Aggressive: {nearest.label} is within {NEAR}", so it charges.')
    visible = (other for other in field.opponents(actor) if field.view(actor, other.stance).sight[0])
    target = next(visible, None)
    if target is None:
        return _charge(field, actor, f"Aggressive: it sees nobody, so it rushes the nearest, {nearest.label}.")
    candidates = MoveCandidates(field, actor, target)
    advances = candidates.out_of_contact & (candidates.advance >= candidates.speed / 2 - EPSILON)
    shot = Score(candidates.has_shot, "It has a shot from there.")
    in_cover, margins, _ = candidates.firing_scores
    scores = [in_cover, shot, margins, Score(candidates.advance)]
    if choice := candidates.best(candidates.in_cover.among(advances), scores):
        return _with_reason(f"Aggressive: it sees {target.label}, so it advances, by at least half a move.", choice)
    rule = f"Aggressive: it sees {target.label}, and with no cover ahead it goes at full speed."
    return _with_reason(rule, _advance(candidates))


def _psycho(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    return _charge(field, actor, f"Psycho: it rushes the nearest opponent, {nearest.label}.")


def _tactical(field: Battlefield, actor: Combatant, nearest: Combatant) -> Choice:
    is_near = actor.range_to(nearest) <= NEAR + EPSILON
    if is_near and not actor.profile.guns:
        return _charge(field, actor, f'Tactical: it is within {NEAR}" and has no gun, so it closes to Brawl.')
    candidates = MoveCandidates(field, actor, nearest)
    return _outflank(candidates) if is_near else _advance_through_cover(candidates)


def _advance_through_cover(candidates: MoveCandidates) -> Choice:
    advances = candidates.out_of_contact & _advances_enough(candidates)
    scores = [*candidates.cover_scores, candidates.friend_score, Score(candidates.advance)]
    half_pace = candidates.cost <= candidates.speed / 2 + EPSILON
    if choice := candidates.best(candidates.in_cover.among(advances & half_pace), scores):
        return _with_reason("Tactical: it advances at half pace, keeping to cover.", choice)
    if choice := candidates.best(candidates.in_cover.among(advances), scores):
        return _with_reason("Tactical: it crosses at full pace to the next cover.", choice)
    together = advances & candidates.is_near_a_friend
    if choice := candidates.best(together, [candidates.friend_score, Score(candidates.advance)]):
        rule = "Tactical: no cover lies ahead, so it goes as far as it can without leaving its friends."
        return _with_reason(rule, choice)
    rule = "Tactical: no cover lies ahead, so it crosses the open at full pace."
    return _with_reason(rule, _advance(candidates, candidates.out_of_contact))


def _advances_enough(candidates: MoveCandidates) -> Bools:
    """Mark the places that gain enough ground. A figure that moved last time must gain more."""
    least = max(candidates.speed * MIN_ADVANCE_SHARE, MIN_MOVE) if candidates.actor.profile.on_the_move else MIN_MOVE
    return candidates.advance >= least


def _outflank(candidates: MoveCandidates) -> Choice:
    near = f'Tactical: {candidates.target.label} is within {NEAR}"'
    easiest = Score(candidates.to_hit.then(np.negative))
    scores = [easiest, *candidates.firing_scores, Score(~candidates.moves), candidates.friend_score]
    choice = candidates.best(candidates.has_shot.among(candidates.out_of_contact), scores)
    if choice is None:
        rule = f"{near}, but no line of fire is in reach, so it works its way round."
        return _with_reason(rule, _advance(candidates, candidates.out_of_contact))
    if choice.route is None:
        return _with_reason(f"{near}, and no move would give it a better shot.", choice)
    return _with_reason(f"{near}, so it moves to its best line of fire.", choice)


def _charge(field: Battlefield, actor: Combatant, rule: str) -> Choice:
    """Move towards the nearest opponent, or towards another if only that one can be reached."""
    per_opponent = (MoveCandidates(field, actor, other) for other in field.opponents(actor)[:MAX_OPPONENTS_SCORED])
    nearest = next(per_opponent)
    other = None if nearest.can_arrive else next((each for each in per_opponent if each.can_arrive), None)
    if other:
        rule += f" It has no way to reach {nearest.target.label}, and makes for {other.target.label}."
    return _with_reason(rule, _advance(other or nearest))


def _advance(candidates: MoveCandidates, allowed: Bools | bool = True) -> Choice | None:
    """Go as far along the cheapest route as the figure can stop, or else to any place that shortens the way."""
    on_course = candidates.best(allowed & (candidates.on_course > 0), [Score(candidates.on_course)])
    return on_course or candidates.best(allowed & (candidates.headway >= MIN_MOVE), [Score(candidates.headway)])


def _stay(reason: str) -> Choice:
    return Choice(None, (reason,))


def _with_reason(rule: str, choice: Choice | None) -> Choice:
    if choice is None:
        return Choice(None, (rule, "It finds no way to get much closer, so it holds."))
    return Choice(choice.route, (rule, *choice.reasons))


BEHAVIOURS: dict[AiType, Callable[[Battlefield, Combatant, Combatant], Choice]] = {
    "cautious": _cautious,
    "aggressive": _aggressive,
    "psycho": _psycho,
    "tactical": _tactical,
}

"""Activations under a player's command. Moving a figure starts one, and nothing is fixed until they roll or confirm."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.five_parsecs.ai.orders import moving
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.damage import take_hit
from engine.five_parsecs.figures.fighter import Fighter
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.turns.activations import Deed, finish
from engine.five_parsecs.turns.fighting import carry_out, next_brawl
from engine.five_parsecs.turns.pointing import pick_point
from engine.five_parsecs.turns.snap_fire import under_fire
from engine.five_parsecs.turns.stars import meeting_a_mate
from engine.five_parsecs.turns.trial import HARD_FALL, Draft, Trial
from engine.play.asks import Choose, Menu, Option, Place, Procedure, Put, unless_edited
from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.wording import listed
from engine.table.pieces import Table
from engine.table.resting import resting_place

Squad = Callable[[Battlefield], Sequence[Fighter]]
"""Those who may act now."""

PUT_BACK = 0.3
"""A miniature this near its start has not gone anywhere."""


def command(now: Now, squad: Squad, title: str, passing: Option, picked_up: Put | None = None) -> Procedure[bool]:
    """One figure's activation, and those that the player runs on into. True if they pass for all that are left."""
    field = Battlefield.of(now)
    begun = [fighter for fighter in squad(field) if fighter.profile.moved or fighter.profile.attacked_with]
    draft = Draft(begun[0].id) if begun else None
    if not (draft or picked_up):
        menu = _choices(field, squad(field))
        reply = yield from unless_edited(
            Place(
                key="phase",
                prompt=f"{title}: {listed([fighter.label for fighter in squad(field)])}.",
                hint="Move a figure, or tap one to fire from where it stands.",
                movers=tuple(fighter.id for fighter in squad(field)),
                options=(*menu.options, passing),
            )
        )
        if isinstance(reply, Put):
            picked_up = reply
        elif reply is None or reply not in menu:
            return reply is not None
        elif isinstance(choice := menu[reply], Deed):
            yield from choice.run(now)
        else:
            draft = choice
    if picked_up and is_a_nudge(now().table, picked_up):
        yield picked_up.adjustment(now().table.figure(picked_up.figure))
    elif picked_up:
        draft = _picked_up(now().table, picked_up)
    while draft and any(fighter.id == draft.figure for fighter in squad(Battlefield.of(now))):
        draft = yield from _activation(now, squad, draft)
    return False


def is_a_nudge(table: Table, put: Put) -> bool:
    return math.dist(table.figure(put.figure).position, put.at) <= PUT_BACK


def _choices(field: Battlefield, fighters: Sequence[Fighter]) -> Menu[Draft | Deed]:
    menu: Menu[Draft | Deed] = Menu()
    for fighter in fighters:
        shots = numbers_to_hit(field, fighter, [gun for gun in fighter.ready_guns if not gun.uses])
        easiest = min((number for by_gun in shots.values() for number in by_gun.values()), default=None)
        notes = {
            "in a Brawl": field.in_contact(fighter),
            f"a shot on {easiest}+": shots,
            "moves or fires": fighter.must_choose,
        }
        detail = ", ".join(note for note, holds in notes.items() if holds) or "no shot"
        menu.add(Draft(fighter.id), f"act:{fighter.id}", fighter.label, detail=detail, figure=fighter.id)
    for deed in meeting_a_mate(field) if not fighters[0].is_enemy else ():
        menu.add(deed, deed.label, deed.label, detail=deed.detail, rank=deed.rank)
    return menu


def _picked_up(table: Table, put: Put, draft: Draft | None = None) -> Draft:
    """A base that was seen a little way into a wall, or into another base, is taken to be against it."""
    place = resting_place(table, table.figure(put.figure), put.at[:2], put.at[2])
    return Draft(put.figure, put.model_copy(update={"at": place}), weapon=draft.weapon if draft else None)


def _activation(now: Now, squad: Squad, draft: Draft) -> Procedure[Draft | None]:
    """The next figure's draft, if the player has already picked it up."""
    figure, trial = draft.figure, None
    sheds_stun = Battlefield.of(now).fighter(figure).profile.stun > 0
    following = None
    while now().table.has(figure):
        trial = Trial(now().table, draft, trial)
        others = tuple(fighter.id for fighter in squad(trial.before))
        if figure not in others:
            return None
        reply = yield from unless_edited(trial.ask(tuple(other for other in others if other != figure)))
        meaning = trial.menu[reply] if isinstance(reply, str) and reply in trial.menu else None

        if reply is None:
            continue
        if isinstance(meaning, Draft):
            draft = meaning
        elif isinstance(reply, Put) and reply.figure == figure:
            if not is_a_nudge(now().table, reply):
                draft = _picked_up(now().table, reply, draft)
            elif trial.is_untouched and trial.trip:
                return None
            else:
                draft = replace(draft, put=None, via=())
        elif isinstance(reply, Put):
            if is_a_nudge(now().table, reply) or not (yield from _is_meant(trial, reply)):
                yield reply.adjustment(now().table.figure(reply.figure))
                continue
            if trial.is_untouched and not trial.trip:
                return _picked_up(now().table, reply)
            sheds_stun |= yield from _fix_the_move(now, trial)
            yield from _brawl_if_touching(now, figure)
            following = reply
            break
        elif meaning == "back":
            return None
        elif meaning == "hold":
            yield trial.mover.set(f"{trial.mover.label} holds.", holding=True)
            return None
        elif meaning == "knocked" and draft.put:
            yield draft.put.adjustment(trial.mover.figure)
            return None
        elif meaning == "reroute" and trial.trip:
            point = yield from pick_point(
                "Tap a point that it went through.", lambda _: "", trial.trip.trail, trying=trial.move
            )
            draft = replace(draft, via=(*draft.via, point)) if point and now().table.holds(point) else draft
        elif isinstance(meaning, Deed) and not meaning.fixes_the_move:
            yield from meaning.run(now)
        else:
            sheds_stun |= yield from _fix_the_move(now, trial)
            if trial.trip and trial.trip.drop:
                yield from _brawl_if_touching(now, figure)
                break
            if meaning == "done" or not now().table.has(figure):
                break
            if isinstance(meaning, Deed):
                yield from meaning.run(now)
            elif meaning == "confirm":
                yield from _brawl_if_touching(now, figure)
            elif trial.attack:
                yield from carry_out(now, trial.attack, reply)
            draft = Draft(figure)
            if not _has_more_to_do(now, figure):
                break
    yield from finish(now, figure, sheds_stun=sheds_stun)
    return _picked_up(now().table, following) if following and now().table.has(following.figure) else None


def _is_meant(trial: Trial, put: Put) -> Procedure[bool]:
    """Another figure has been moved. If that would cost this one its attack, make sure."""
    if not (trial.attack and (trial.trip or not trial.is_untouched)):
        return True
    other = trial.before.table.figure(put.figure)
    reply = yield from Choose(
        key="go on",
        prompt=f"{other.label} has moved, but {trial.fighter.label} has not attacked.",
        trying=(*trial.move, put.adjustment(other)),
        options=(
            Option(key="yes", label=f"Go on with {other.label}", rank="main"),
            Option(key="no", label=f"{other.label} was only knocked"),
        ),
    )
    return reply == "yes"


def _fix_the_move(now: Now, trial: Trial) -> Procedure[bool]:
    """Whether snap fire stopped it."""
    trip, mover = trial.trip, trial.mover
    if trip is None:
        return False
    move: Sequence[Fact] = trial.move
    if trip.route:
        onwards = yield from under_fire(now, mover.id, trip.route)
        if onwards is None:
            return True
        if onwards.route is not trip.route:
            move = *moving(mover.id, onwards.route, trial.move[0].text), trial.move[1]
    yield from move
    if trip.drop >= HARD_FALL - 0.01 and not mover.profile.effect("falls_safely"):
        yield from take_hit(now, mover.id, 0, "mishap")
    return False


def _brawl_if_touching(now: Now, figure: str) -> Procedure[None]:
    is_free = now().table.has(figure) and not Battlefield.of(now).fighter(figure).profile.attacked_with
    if is_free and (brawl := (yield from next_brawl(now, figure, []))):
        yield from carry_out(now, brawl)


def _has_more_to_do(now: Now, figure: str) -> bool:
    if not now().table.has(figure):
        return False
    field = Battlefield.of(now)
    fighter = field.fighter(figure)
    return bool(field.opponents(fighter)) and bool(
        fighter.may_move or fighter.may_fight or numbers_to_hit(field, fighter, fighter.ready_guns)
    )

"""Starts a round, and rolls for who acts in the Quick phase (page 9)."""

from collections.abc import Sequence
from functools import partial

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.turns.activation_preview import is_a_nudge
from engine.five_parsecs.turns.activations import FigureAction, shake_off_stun
from engine.five_parsecs.turns.gadgets import round_start_item_actions
from engine.five_parsecs.turns.stars import mate_actions
from engine.play.asks import Attempt, Dice, Menu, Option, Place, Placement, Procedure, unless_edited
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import counted, faces, listed


def round_start_menu(field: Battlefield) -> Menu[FigureAction]:
    """Build the menu of actions that can be taken as a round begins."""
    menu: Menu[FigureAction] = Menu()
    for action in (*round_start_item_actions(field), *mate_actions(field), FigureAction("Leave the field", _withdraw)):
        menu.add(action, action.label, action.label, detail=action.detail, rank=action.rank)
    return menu


def _withdraw(now: Now) -> Procedure[None]:
    yield Progress.set("Your crew leaves the field.", result="enemy", ending="withdrew")


def roll_reactions(now: Now) -> Procedure[Placement | None]:
    """Roll and assign the reaction dice. Return the move with which the player began the Quick phase, if any."""
    field = Battlefield.of(now)
    crew, menu = field.side("player"), round_start_menu(field)
    reply = yield from unless_edited(
        Attempt(
            key="reactions",
            prompt=f"Round {Progress.of(now()).round}: {counted(len(crew), 'reaction die', 'reaction dice')}.",
            hint=(
                "Each die goes to one figure, who acts before the enemy if it is no higher than their Reactions. "
                f"Your best Reactions score is {max(one.score('reactions') for one in crew)}."
            ),
            side="player",
            count=len(crew),
            options=menu.options,
        )
    )
    if isinstance(reply, str):
        yield from menu[reply].run(now)
    if not isinstance(reply, tuple):
        return None
    yield Note(text=f"Reaction dice: {faces(sorted(reply))}.")
    quick, put = yield from _assign(now, reply)
    names = listed([one.label for one in quick])
    yield Progress.set(
        f"Acting before the enemy: {names}." if quick else "Nobody acts before the enemy.", phase="quick"
    )
    for combatant in quick:
        yield combatant.set(quick=True)
    yield from shake_off_stun(Battlefield.of(now).combatant(combatant.id) for combatant in quick)
    return put


def _assign(now: Now, dice: Dice) -> Procedure[tuple[list[Combatant], Placement | None]]:
    """Let the player assign the dice, and return the quick figures and any move that was made.

    The figures nearest the enemy are suggested. Moving a figure accepts that, and gives it a die if it had none.
    """
    fill = partial(_as_many_as_fit, dice)
    able = _able_to_be_quick(Battlefield.of(now), dice)
    quick = fill(able)
    while len(quick) < len(able):
        by_id = {one.id: one for one in able}
        ask = Place(
            key="assign",
            prompt=f"Acting before the enemy: {listed([one.label for one in quick])}.",
            hint="To have someone else act early, tap them, or just move them.",
            movers=tuple(by_id),
            options=(
                Option(key="go", label="Go on", rank="main"),
                *(Option(key=f"die:{one.id}", label=one.label, figure=one.id, chosen=one in quick) for one in able),
            ),
        )
        reply = yield from unless_edited(ask)
        if reply is None:
            able = [one for one in able if now().table.has(one.id)]
            quick = fill([*(one for one in quick if one in able), *able])
        elif isinstance(reply, Placement) and is_a_nudge(now().table, reply):
            yield reply.adjustment(now().table.figure(reply.figure))
        elif isinstance(reply, Placement):
            return fill([by_id[reply.figure], *quick, *able]), reply
        elif tapped := by_id.get(reply.partition(":")[2]):
            others = [one for one in (*quick, *able) if one is not tapped]
            quick = fill([*others, tapped] if tapped in quick else [tapped, *others])
        else:
            break
    return quick, None


def _able_to_be_quick(field: Battlefield, dice: Dice) -> list[Combatant]:
    """List those for whom some die is low enough, the nearest to the enemy first."""
    able = (one for one in field.side("player") if _as_many_as_fit(dice, [one]))
    return sorted(able, key=lambda one: min(map(one.range_to, field.opponents(one)), default=0))


def _as_many_as_fit(dice: Dice, wanted: Sequence[Combatant]) -> list[Combatant]:
    """Take the figures in order, skipping each one that would leave somebody without a low enough die."""
    taken: list[Combatant] = []
    for combatant in dict.fromkeys(wanted):
        scores = sorted(one.score("reactions") for one in (*taken, combatant))
        if len(scores) <= len(dice) and all(die <= score for die, score in zip(sorted(dice), scores, strict=False)):
            taken.append(combatant)
    return taken

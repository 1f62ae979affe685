"""Runs referee mode, which measures moves and gives the enemy orders, and leaves all else to the player."""

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.turns.activation_preview import is_a_nudge
from engine.five_parsecs.turns.activations import begin_round
from engine.five_parsecs.turns.enemy import enemy_activation
from engine.five_parsecs.turns.movement import infer_movement
from engine.play.asks import Choose, Option, Place, Placement, Procedure, unless_edited
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.sides import RESULTS, SIDES
from engine.play.wording import counted
from engine.table.resting import why_shifted


def referee(now: Now) -> Procedure[None]:
    field = Battlefield.of(now)
    left = field.waiting("enemy")
    is_decided = not all(field.side(side) for side in SIDES)
    progress = f"{counted(len(left), 'enemy', 'enemies')} still to act." if left else "Every enemy has acted."
    default = "end" if is_decided else "next" if left else "round"
    labels = {"next": "What next?"} if left else {}
    labels |= {"round": "Next round", "end": "End the battle"}
    reply = yield from unless_edited(
        Place(
            key="referee",
            prompt="One side has nobody left." if is_decided else progress,
            hint="Move any figure, or tap one to measure.",
            movers=tuple(combatant.id for combatant in field.combatants),
            options=tuple(
                Option(key=key, label=label, rank="main" if key == default else "more") for key, label in labels.items()
            ),
        )
    )
    if reply == "next":
        yield from enemy_activation(now)
    elif reply == "round":
        yield from begin_round(now)
    elif reply == "end":
        yield from _end(now)
    elif isinstance(reply, Placement) and is_a_nudge(field.table, reply):
        yield reply.adjustment(field.table.figure(reply.figure))
    elif isinstance(reply, Placement):
        mover, place = field.combatant(reply.figure), reply.settled(field.table).at
        yield from (Note(text=why) for why in why_shifted(field.table, mover.figure, reply.at[:2], place))
        yield infer_movement(field, mover, place).as_move(reply, mover.label)
        yield mover.set(moved=not mover.is_enemy)


def _end(now: Now) -> Procedure[None]:
    """Ask for the result. If only one side has figures left, that side is suggested."""
    field = Battlefield.of(now)
    survivors = [side for side in SIDES if field.side(side)]
    options = [
        Option(key=result, label=text.removesuffix("."), rank="main" if survivors == [result] else "plain")
        for result, text in RESULTS.items()
    ]
    ask = Choose(key="result", prompt="How did it end?", options=(*options, Option(key="back", label="Play on")))
    reply = yield from unless_edited(ask)
    if reply in RESULTS:
        yield Progress.set(RESULTS[reply], result=reply)

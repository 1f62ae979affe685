"""Referee mode: moves are measured and the enemy gets its orders, and all else is left to the player."""

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.turns.activations import begin_round
from engine.five_parsecs.turns.enemy import enemy_activation
from engine.five_parsecs.turns.phases import waiting
from engine.five_parsecs.turns.trial import is_a_nudge
from engine.five_parsecs.turns.trips import assume_trip
from engine.play.asks import Option, Place, Procedure, Put, unless_edited
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import counted
from engine.table.resting import why_shifted


def referee(now: Now) -> Procedure[None]:
    field = Battlefield.of(now)
    left = waiting("enemy", field)
    reply = yield from unless_edited(
        Place(
            key="referee",
            prompt=f"{counted(len(left), 'enemy', 'enemies')} still to act." if left else "Every enemy has acted.",
            hint="Move any figure, or tap one to measure.",
            movers=tuple(fighter.id for fighter in field.fighters),
            options=(
                *[Option(key="next", label="What next?", rank="main")] * bool(left),
                Option(key="round", label="Next round", rank="more" if left else "main"),
            ),
        )
    )
    if reply == "next":
        yield from enemy_activation(now)
    elif reply == "round":
        yield from begin_round(now)
    elif isinstance(reply, Put) and is_a_nudge(field.table, reply):
        yield reply.adjustment(field.table.figure(reply.figure))
    elif isinstance(reply, Put):
        mover, place = field.fighter(reply.figure), reply.settled(field.table).at
        yield from (Note(text=why) for why in why_shifted(field.table, mover.figure, reply.at[:2], place))
        yield assume_trip(field, mover, place).as_move(reply, mover.label)
        yield mover.set(moved=not mover.is_enemy)

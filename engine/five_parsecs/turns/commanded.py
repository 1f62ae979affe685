"""One activation under a player's command. Nothing is fixed until they roll or confirm."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from engine.five_parsecs.ai.orders import moving
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.damage import take_hit
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.turns.activations import Deed, finish
from engine.five_parsecs.turns.fighting import carry_out, next_brawl
from engine.five_parsecs.turns.pointing import pick_point
from engine.five_parsecs.turns.prompting import Command, Prompt
from engine.five_parsecs.turns.snap_fire import under_fire
from engine.five_parsecs.turns.trial import Draft, Trial, is_a_nudge
from engine.play.asks import Choose, Dice, Option, Procedure, Put, unless_edited
from engine.play.facts import Fact
from engine.play.game import Now
from engine.table.resting import obstacle_at

Squad = Callable[[Battlefield], Sequence[Combatant]]
"""Those who may act now."""


class Activation:
    def __init__(self, now: Now, squad: Squad, draft: Draft) -> None:
        self._now, self._squad, self._draft, self._figure = now, squad, draft, draft.figure
        self._sheds_stun = self._fighter().profile.stun > 0
        self._is_over = False
        self._picked_up: Put | None = None

    def play(self) -> Procedure[Draft | None]:
        """The next figure's draft, if the player has already picked it up."""
        now, trial = self._now, None
        while not self._is_over and self._figure in (ready := [one.id for one in self._squad(Battlefield.of(now))]):
            trial = Trial(now().table, self._draft, trial)
            prompt = Prompt(trial)
            reply = yield from unless_edited(prompt.ask(tuple(other for other in ready if other != self._figure)))
            if isinstance(reply, Put) and reply.figure == self._figure:
                self._try_a_place(trial, reply)
            elif isinstance(reply, Put):
                yield from self._turn_to_another(trial, reply)
            elif isinstance(reply, str) and reply in prompt.menu:
                yield from self._take_an_option(trial, prompt.menu[reply])
            elif reply is not None:
                yield from self._attack(trial, reply)
        following = self._picked_up
        return Draft.picked_up(now().table, following) if following and now().table.has(following.figure) else None

    def _try_a_place(self, trial: Trial, put: Put) -> None:
        table = self._now().table
        if is_a_nudge(table, put):
            self._is_over = trial.is_untouched and trial.trip is not None
            self._draft = replace(self._draft, put=None, via=())
        else:
            self._draft = replace(Draft.picked_up(table, put), weapon=self._draft.weapon)

    def _turn_to_another(self, trial: Trial, put: Put) -> Procedure[None]:
        if is_a_nudge(self._now().table, put) or not (yield from _is_meant(trial, put)):
            table = self._now().table
            knocked = put.settled(table) if obstacle_at(table, put.at[:2]) else put
            yield knocked.adjustment(table.figure(put.figure))
            return
        self._is_over, self._picked_up = True, put
        if trial.trip or not trial.is_untouched:
            yield from self._fix_the_move(trial)
            yield from self._brawl_if_touching()
            yield from self._finish()

    def _take_an_option(self, trial: Trial, meaning: Draft | Deed | Command) -> Procedure[None]:
        put, trip = self._draft.put, trial.trip
        match meaning:
            case Draft():
                self._draft = meaning
            case Deed(fixes_the_move=False):
                yield from meaning.run(self._now)
            case Deed():
                yield from self._fix_the_move(trial)
                yield from meaning.run(self._now)
                yield from self._finish_if_spent()
            case "confirm":
                yield from self._fix_the_move(trial)
                yield from self._brawl_if_touching()
                yield from self._finish() if trip and trip.drop else self._finish_if_spent()
            case "done":
                yield from self._fix_the_move(trial)
                yield from self._finish()
            case "reroute" if trip:
                point = yield from pick_point(
                    "Tap a point that it went through.", lambda _: "", trip.trail, trying=trial.move
                )
                if point and self._now().table.holds(point):
                    self._draft = replace(self._draft, via=(*self._draft.via, point))
            case "hold":
                self._is_over = True
                yield trial.mover.set(f"{trial.mover.label} holds.", holding=True)
            case "knocked" if put:
                self._is_over = True
                yield put.adjustment(trial.mover.figure)
            case "back":
                self._is_over = True

    def _attack(self, trial: Trial, reply: Dice | str) -> Procedure[None]:
        assert trial.attack
        yield from self._fix_the_move(trial)
        yield from carry_out(self._now, trial.attack, reply)
        yield from self._finish_if_spent()

    def _fix_the_move(self, trial: Trial) -> Procedure[None]:
        trip, move, self._draft = trial.trip, trial.move, Draft(self._figure)
        if trip and trip.route:
            onwards = yield from under_fire(self._now, self._figure, trip.route)
            if onwards is None:
                self._sheds_stun = True
                return
            if onwards.route is not trip.route:
                move = *moving(self._figure, onwards.route, f"{trial.mover.label} goes on."), *move[1:]
        yield from move
        if trial.falls_hard:
            yield from take_hit(self._now, self._figure, 0, "mishap")

    def _brawl_if_touching(self) -> Procedure[None]:
        is_free = self._now().table.has(self._figure) and not self._fighter().profile.attacked_with
        if is_free and (brawl := (yield from next_brawl(self._now, self._figure, []))):
            yield from carry_out(self._now, brawl)

    def _finish_if_spent(self) -> Iterator[Fact]:
        if self._now().table.has(self._figure):
            field = Battlefield.of(self._now)
            combatant = field.combatant(self._figure)
            can_go_on = (
                combatant.may_move or combatant.may_fight or numbers_to_hit(field, combatant, combatant.ready_guns)
            )
            if not (can_go_on and field.opponents(combatant)):
                yield from self._finish()

    def _finish(self) -> Iterator[Fact]:
        return finish(self._now, self._figure, sheds_stun=self._sheds_stun)

    def _fighter(self) -> Combatant:
        return Battlefield.of(self._now).combatant(self._figure)


def _is_meant(trial: Trial, put: Put) -> Procedure[bool]:
    """Another figure has been moved. If that would cost this one its attack, make sure."""
    if not (trial.attack and (trial.trip or not trial.is_untouched)):
        return True
    other = trial.before.table.figure(put.figure)
    reply = yield from Choose(
        key="go on",
        prompt=f"{other.label} has moved, but {trial.combatant.label} has not attacked.",
        trying=(*trial.move, put.adjustment(other)),
        options=(
            Option(key="yes", label=f"Go on with {other.label}", rank="main"),
            Option(key="no", label=f"{other.label} was only knocked"),
        ),
    )
    return reply == "yes"

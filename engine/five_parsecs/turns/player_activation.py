"""Runs the activation of a figure that a player controls. Nothing is committed until they roll or confirm."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from engine.five_parsecs.ai.orders import move_facts
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.combat.damage import take_hit
from engine.five_parsecs.figures.combatant import Combatant
from engine.five_parsecs.firing.aim import numbers_to_hit
from engine.five_parsecs.turns.activation_preview import ActivationPreview, Draft, is_a_nudge
from engine.five_parsecs.turns.activation_prompt import ActivationPrompt, Button
from engine.five_parsecs.turns.activations import FigureAction, finish_activation
from engine.five_parsecs.turns.attacks import next_brawl, resolve_attack
from engine.five_parsecs.turns.picking_points import pick_point
from engine.five_parsecs.turns.snap_fire import offer_snap_fire
from engine.play.asks import Choose, Dice, Option, Placement, Procedure, unless_edited
from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.rulings import ruling_note
from engine.table.resting import obstacle_at

ReadyFigures = Callable[[Battlefield], Sequence[Combatant]]
"""A function that lists the figures that may act now."""


class PlayerActivation:
    def __init__(self, now: Now, ready_figures: ReadyFigures, draft: Draft) -> None:
        self._now, self._ready_figures, self._draft, self._figure = now, ready_figures, draft, draft.figure
        self._sheds_stun = self._combatant().profile.stun > 0
        self._is_over = False
        self._picked_up: Placement | None = None

    def play(self) -> Procedure[Draft | None]:
        """Run the activation. Return the next figure's draft, if the player has already picked that figure up."""
        now, preview = self._now, None
        while not self._is_over:
            ready = [one.id for one in self._ready_figures(Battlefield.of(now))]
            if self._figure not in ready:
                break
            preview = ActivationPreview(now().table, self._draft, preview)
            prompt = ActivationPrompt(preview)
            reply = yield from unless_edited(prompt.ask(tuple(other for other in ready if other != self._figure)))
            if isinstance(reply, Placement) and reply.figure == self._figure:
                self._try_a_place(preview, reply)
            elif isinstance(reply, Placement):
                yield from self._switch_figure(preview, reply)
            elif isinstance(reply, str) and reply in prompt.menu:
                yield from self._take_an_option(preview, prompt.menu[reply])
            elif reply is not None:
                yield from self._attack(preview, reply)
        following = self._picked_up
        return Draft.picked_up(now().table, following) if following and now().table.has(following.figure) else None

    def _try_a_place(self, preview: ActivationPreview, put: Placement) -> None:
        table = self._now().table
        if is_a_nudge(table, put):
            self._is_over = preview.is_untouched and preview.movement is not None
            self._draft = replace(self._draft, put=None, via=())
        else:
            self._draft = replace(Draft.picked_up(table, put), weapon=self._draft.weapon)

    def _switch_figure(self, preview: ActivationPreview, put: Placement) -> Procedure[None]:
        if is_a_nudge(self._now().table, put) or not (yield from _confirm_switch(preview, put)):
            table = self._now().table
            knocked = put.settled(table) if obstacle_at(table, put.at[:2]) else put
            yield knocked.adjustment(table.figure(put.figure))
            return
        self._is_over, self._picked_up = True, put
        if preview.movement or not preview.is_untouched:
            yield from self._commit_move(preview)
            yield from self._brawl_if_touching()
            yield from self._finish()

    def _take_an_option(self, preview: ActivationPreview, meaning: Draft | FigureAction | Button) -> Procedure[None]:
        put, movement = self._draft.put, preview.movement
        match meaning:
            case Draft():
                if meaning.ruling and meaning.ruling != self._draft.ruling and preview.shot:
                    yield ruling_note(preview.mover.label, preview.shot.target.label, meaning.ruling)
                self._draft = meaning
            case FigureAction(commits_move=False):
                yield from meaning.run(self._now)
            case FigureAction():
                yield from self._commit_move(preview)
                yield from meaning.run(self._now)
                yield from self._finish_if_spent()
            case "confirm":
                yield from self._commit_move(preview)
                yield from self._brawl_if_touching()
                yield from self._finish() if movement and movement.drop else self._finish_if_spent()
            case "done":
                yield from self._commit_move(preview)
                yield from self._finish()
            case "reroute" if movement:
                prompt = "Tap a point that it went through."
                point = yield from pick_point(prompt, lambda _: "", movement.trail, trying=preview.move)
                if point and self._now().table.holds(point):
                    self._draft = replace(self._draft, via=(*self._draft.via, point))
            case "hold":
                self._is_over = True
                yield preview.mover.set(f"{preview.mover.label} holds.", holding=True)
            case "knocked" if put:
                self._is_over = True
                yield put.adjustment(preview.mover.figure)
            case "back":
                self._is_over = True

    def _attack(self, preview: ActivationPreview, reply: Dice | str) -> Procedure[None]:
        assert preview.attack
        yield from self._commit_move(preview)
        yield from resolve_attack(self._now, preview.attack, reply)
        yield from self._finish_if_spent()

    def _commit_move(self, preview: ActivationPreview) -> Procedure[None]:
        movement, move, self._draft = preview.movement, preview.move, Draft(self._figure)
        if movement and movement.route:
            remaining = yield from offer_snap_fire(self._now, self._figure, movement.route)
            if remaining is None:
                self._sheds_stun = True
                return
            if remaining.route is not movement.route:
                move = *move_facts(self._figure, remaining.route, f"{preview.mover.label} goes on."), *move[1:]
        yield from move
        if preview.falls_hard:
            yield from take_hit(self._now, self._figure, 0, "mishap")

    def _brawl_if_touching(self) -> Procedure[None]:
        is_free = self._now().table.has(self._figure) and not self._combatant().profile.attacked_with
        if is_free and (brawl := (yield from next_brawl(self._now, self._figure, []))):
            yield from resolve_attack(self._now, brawl)

    def _finish_if_spent(self) -> Iterator[Fact]:
        if self._now().table.has(self._figure):
            field = Battlefield.of(self._now)
            actor = field.combatant(self._figure)
            can_act = actor.may_move or actor.may_fight or numbers_to_hit(field, actor, actor.ready_guns)
            if not (can_act and field.opponents(actor)):
                yield from self._finish()

    def _finish(self) -> Iterator[Fact]:
        return finish_activation(self._now, self._figure, sheds_stun=self._sheds_stun)

    def _combatant(self) -> Combatant:
        return Battlefield.of(self._now).combatant(self._figure)


def _confirm_switch(preview: ActivationPreview, put: Placement) -> Procedure[bool]:
    """Say whether to switch to another figure that was moved. The player is asked if that would cost an attack."""
    if not (preview.attack and (preview.movement or not preview.is_untouched)):
        return True
    other = preview.before.table.figure(put.figure)
    reply = yield from Choose(
        key="go on",
        prompt=f"{other.label} has moved, but {preview.combatant.label} has not attacked.",
        trying=(*preview.move, put.adjustment(other)),
        options=(
            Option(key="yes", label=f"Go on with {other.label}", rank="main"),
            Option(key="no", label=f"{other.label} was only knocked"),
        ),
    )
    return reply == "yes"

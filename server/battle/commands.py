"""What the player can do from the tablet."""

import math
from abc import abstractmethod
from typing import ClassVar

from pydantic import JsonValue

from engine.play.asks import ROLL, Moving, Placement, Rolling
from engine.play.facts import Add, Move, Remove, Set
from engine.play.game import Game
from engine.play.state import State
from engine.rulesets import rule_set
from engine.squads.arrivals import keep_only_sides
from engine.table.pieces import Figure
from engine.table.records import Frozen, Height, InputError, Name, Point
from engine.table.resting import at_rest, resting_place, why_shifted
from server.app import App
from server.auth.audience import Audience
from server.battle.chores import miniature_position, spares
from server.battle.reconciler import GHOST_TOLERANCE, figure_of, is_misplaced, is_near
from server.battle.session import BattleSession
from server.command import Command
from server.demo.hand import carry, do_the_chores
from server.formats.files import check_figure
from server.formats.forms import form_handler, submit_form


class Done(Frozen):
    """Names a view that shows the command done."""

    revision: int
    version: str


class BattleCommand(Command):
    version: str
    """The version that the player was looking at, so that a double tap or a tablet that just woke does no harm."""
    waits_for_order: bool = True
    """Whether it is answered only after any order that it leads to. A page is pushed the order, and need not wait."""

    works_while_paused: ClassVar[bool] = False
    works_while_checking: ClassVar[bool] = False
    """Whether it works after Resume and before Carry on, while the table is compared with the game."""
    works_while_thinking: ClassVar[bool] = False

    def run(self, app: App) -> Done:
        session = app.session
        with session.acting(self.version, despite_order=self.works_while_thinking) as game:
            if session.pause and not (self.works_while_paused or (session.is_checking and self.works_while_checking)):
                raise InputError(f"the battle is paused; tap {'Carry on' if session.is_checking else 'Resume'} first")
            if (was_thinking := game.is_thinking) and not self.works_while_thinking:
                raise InputError("the AI is thinking; try again when it has given its order")
            if not (audience := session.audience(self._seat_key)).may_hide_things:
                self.check_for_a_player(audience, session)
            self.play(game, session)
        if self.waits_for_order and not was_thinking:
            session.wait_for_order()
        latest = app.publisher.latest
        return Done(revision=latest.revision, version=latest.version)

    def check_for_a_player(self, audience: Audience, session: BattleSession) -> None:
        """Refuse it, in words that give nothing away, if it touches what is the Game Master's."""

    @abstractmethod
    def play(self, game: Game, session: BattleSession) -> None: ...


class Answer(BattleCommand):
    answer: JsonValue

    def check_for_a_player(self, audience: Audience, session: BattleSession) -> None:
        ask = audience.ask(session.game.ask)
        if not (isinstance(ask, Rolling) and self.answer == ROLL):
            ask.read(self.answer)

    def play(self, game: Game, session: BattleSession) -> None:
        session.reconciler.answer(self.answer)


class GoTo(BattleCommand):
    """Undo or redo."""

    moment: int
    works_while_thinking = True

    def run(self, app: App) -> Done:
        if self.version == app.publisher.latest.version:
            app.thinker.prepare_to_go_to(self.moment)
        return super().run(app)

    def check_for_a_player(self, audience: Audience, session: BattleSession) -> None:
        if not audience.may_go_to(session.game, self.moment):
            raise InputError("the Game Master has done something since, so only they can go there")

    def play(self, game: Game, session: BattleSession) -> None:
        session.go_to(self.moment)


class TakeOffer(BattleCommand):
    key: str

    def play(self, game: Game, session: BattleSession) -> None:
        offer = next((each for each in session.rules.offers(game.state) if each.key == self.key), None)
        if offer is None:
            raise InputError("that is not on offer now")
        game.edit(offer.facts)


class SubmitForm(BattleCommand):
    """Submits a form. With no values, its subject is deleted."""

    form: str
    subject: Name | None = None
    values: dict[str, JsonValue] | None

    def check_for_a_player(self, audience: Audience, session: BattleSession) -> None:
        """Try the form on what the player knows. It is then submitted on the whole battle, to keep its secrets."""
        submit_form(audience.handler(self.form), audience.context(session.form_context(self.subject)), self.values)

    def play(self, game: Game, session: BattleSession) -> None:
        filing = submit_form(
            form_handler(session.rules.forms, self.form), session.form_context(self.subject), self.values
        )
        if filing.facts:
            game.edit(filing.facts, interrupts=filing.interrupts)
        if filing.library is not None:
            session.preferences.keep_library(filing.library)


class Adjust(BattleCommand):
    figure: Name
    field: str
    value: JsonValue

    def play(self, game: Game, session: BattleSession) -> None:
        figure = game.state.table.figure(self.figure)
        labels = {control.field: control.label for control in session.rules.controls(figure)}
        if self.field not in labels:
            raise InputError(f"{self.field[:40]!r} cannot be set on {figure.label}")
        check_figure(figure.model_copy(update={self.field: self.value}), session.rules)
        label = labels[self.field]
        if isinstance(self.value, bool):
            text = f"{figure.label} is {'now' if self.value else 'no longer'} marked “{label}”."
        else:
            text = f"{label} for {figure.label}: {self.value}."
        game.edit([Set(figure=figure.id, values={self.field: self.value}, text=text)])


class TakeOff(BattleCommand):
    figure: Name
    is_a_casualty: bool = True
    works_while_checking = True

    def play(self, game: Game, session: BattleSession) -> None:
        figure = game.state.table.figure(self.figure)
        last = session.camera_state.last_scan
        if self.is_a_casualty and session.reconciler.swap_with_casualty(
            figure, last.scan.observations if last else None
        ):
            return
        removal = [Remove(figure=figure.id, text=f"{figure.label} is out of the battle.")]
        game.edit(list(session.rules.as_casualty(game.state, figure)) if self.is_a_casualty else removal)
        if not session.camera_state.is_watching(figure):
            session.reconciler.miniature_positions.pop(figure.id, None)


class ClearAway(BattleCommand):
    terrain: tuple[Name, ...]

    def play(self, game: Game, session: BattleSession) -> None:
        session.reconciler.clear_away(self.terrain)


class PutBack(BattleCommand):
    figure: Name

    def check_for_a_player(self, audience: Audience, session: BattleSession) -> None:
        self._removed_in(audience.state(session.game.state))

    def _removed_in(self, state: State) -> Figure:
        removed = next((figure for figure in state.removed if figure.id == self.figure), None)
        if removed is None:
            raise InputError(f"{self.figure!r} has not been taken off")
        return removed

    def play(self, game: Game, session: BattleSession) -> None:
        removed = self._removed_in(game.state)
        miniature = None if figure_of(game.state.table, removed.miniature or "") else removed.miniature
        back = at_rest(game.state.table, session.rules.restored(removed), removed.elevation)
        figure = back.model_copy(update={"miniature": miniature})
        game.edit([Add(figure=figure, text=f"{figure.label} is back in the battle.")])


class Enlist(BattleCommand):
    miniature: Name

    def play(self, game: Game, session: BattleSession) -> None:
        spare = next((each for each in spares(session) if each.id == self.miniature), None)
        if spare is None:
            raise InputError(f"{self.miniature!r} is not a spare miniature on the table")
        game.edit([session.reconciler.enlist(spare.as_figure())])


class Drag(BattleCommand):
    """Moves a figure that the camera is not watching. For one that it is, it accepts where the miniature stands."""

    figure: Name
    to: Point
    level: Height | None = None

    def play(self, game: Game, session: BattleSession) -> None:
        table = game.shown.table
        figure = table.figure(self.figure)
        if not table.holds(self.to):
            raise InputError(f"that is off the table; to take {figure.label} off, tap it for its card")
        at = miniature_position(session, figure)
        if session.camera_state.is_watching(figure) and at:
            if math.dist(at[:2], self.to) > GHOST_TOLERANCE:
                raise InputError(f"the camera sees {figure.label}, so move the miniature itself")
            place = at if self.level is None else (*at[:2], self.level)
        else:
            place = resting_place(table, figure, self.to, _level(game, figure, self.to, self.level))
            if why_shifted(table, figure, self.to, place) and _is_moving_freely(session, figure):
                # The rules find the same place beside the obstacle, and tell the player why.
                session.reconciler.put(Placement(figure=figure.id, at=(*self.to, place[2])))
                session.reconciler.assume_in_place({figure.id})
                return
        session.reconciler.put(Placement(figure=figure.id, at=place))


class LeaveAt(Drag):
    """Answers a chore with where the miniature is, which unlike a drag is meant to be recorded in a pause."""

    works_while_checking = True


class DragObjective(BattleCommand):
    objective: Name
    to: Point

    def play(self, game: Game, session: BattleSession) -> None:
        table = game.state.table
        objective = next((each for each in table.objectives if each.id == self.objective), None)
        if objective is None or not table.holds(self.to):
            raise InputError("that is off the table" if objective else f"there is no objective {self.objective!r}")
        moved = objective.model_copy(update={"at": self.to, "carrier": None})
        game.edit([Set.objective(table, moved, f"{objective.label} is moved.")])


class Handle(BattleCommand):
    """In the demo: move a miniature, for the camera to notice, or with none named do all the chores."""

    miniature: Name | None = None
    to: Point = (0, 0)
    obeys: bool = False
    """Whether the chores include the order on show."""
    works_while_checking = works_while_thinking = True

    def play(self, game: Game, session: BattleSession) -> None:
        camera = session.camera_state.simulation
        if camera is None:
            raise InputError("only a simulated table has a simulated hand")
        if self.miniature is None:
            do_the_chores(session, camera, obeys=self.obeys)
        elif camera.table.holds(self.to):
            figure = figure_of(game.shown.table, self.miniature)
            carry(camera, self.miniature, self.to, _level(game, figure, self.to, None) if figure else None)
        else:
            camera.lay_out(camera.table.without(self.miniature))


class NewBattle(BattleCommand):
    """Starts a battle of that game, or of the present one. The battle on the table stays in the library."""

    rules: Name | None = None
    works_while_paused = works_while_thinking = True

    def play(self, game: Game, session: BattleSession) -> None:
        session.start_afresh(rules=rule_set(self.rules) if self.rules else None)


class QuickBattle(NewBattle):
    """Starts a battle against a rolled enemy. The player's force is rolled too, unless it is on the table."""

    def play(self, game: Game, session: BattleSession) -> None:
        super().play(game, session)
        state = session.game.state
        cleared = list(keep_only_sides(state.table, ["player"]))
        session.game.edit([*cleared, *session.rules.opening(state.after(cleared).table, None)], interrupts=True)


class ChangeGame(BattleCommand):
    """Changes to another game. The present game's battle is kept for later."""

    rules: Name
    works_while_paused = works_while_thinking = True

    def run(self, app: App) -> Done:
        if self.version == app.publisher.latest.version:
            app.thinker.prepare_to_change_to(rule_set(self.rules))
        return super().run(app)

    def play(self, game: Game, session: BattleSession) -> None:
        session.change_game(rule_set(self.rules))


class PauseBattle(BattleCommand):
    works_while_paused = works_while_thinking = True

    def play(self, game: Game, session: BattleSession) -> None:
        session.pause_for("tap")


class Wake(BattleCommand):
    works_while_paused = works_while_thinking = True

    def play(self, game: Game, session: BattleSession) -> None:
        session.wake()


class Accept(BattleCommand):
    """Take the table as the camera now sees it: one terrain piece, or all that has shifted."""

    terrain: Name | None = None
    works_while_checking = True

    def play(self, game: Game, session: BattleSession) -> None:
        table, seen = game.shown.table, session.camera_state.terrain_in_view
        facts: list[Add | Move] = [
            Add(terrain=seen[piece.id].as_terrain(), text=f"The {piece.label} has been moved.")
            for piece in table.terrain
            if self.terrain in (None, piece.id) and piece.id in seen and is_misplaced(piece, seen[piece.id].piece)
        ]
        puts = [
            Placement(figure=figure.id, at=at)
            for figure in (() if self.terrain else table.figures)
            if (at := miniature_position(session, figure))
            and session.camera_state.is_watching(figure)
            and not is_near(at, figure.position)
        ]
        tried = [put for put in puts if session.reconciler.is_mid_move(put.figure)]
        facts += [put.adjustment(game.state.table.figure(put.figure)) for put in puts if put not in tried]
        if facts:
            game.edit(facts)
        for put in tried:
            session.reconciler.put(put)


class CarryOn(BattleCommand):
    works_while_paused = works_while_thinking = True

    def play(self, game: Game, session: BattleSession) -> None:
        session.carry_on()


def _is_moving_freely(session: BattleSession, figure: Figure) -> bool:
    """Tell whether the game awaits a move on foot, of the player's choosing, by this figure."""
    ask = session.game.ask
    is_awaited = isinstance(ask, Moving) and figure.id in ask.movers and not ask.ghosts
    return is_awaited and not figure.base.is_rectangular and session.has_begun and not session.pause


def _level(game: Game, figure: Figure, to: Point, wanted: float | None) -> float | None:
    """Return the floor for a dragged figure: the one wanted, or its ghost's, or else the one that it is on."""
    ghost = game.ask.ghost_of(figure.id)
    if wanted is None and ghost and math.dist(ghost[:2], to) <= GHOST_TOLERANCE:
        return ghost[2]
    return figure.elevation if wanted is None else wanted


COMMANDS: dict[str, type[BattleCommand]] = {
    "answer": Answer,
    "go-to": GoTo,
    "offer": TakeOffer,
    "file": SubmitForm,
    "adjust": Adjust,
    "take-off": TakeOff,
    "clear-away": ClearAway,
    "put-back": PutBack,
    "enlist": Enlist,
    "drag": Drag,
    "leave-at": LeaveAt,
    "drag-objective": DragObjective,
    "handle": Handle,
    "new-battle": NewBattle,
    "quick-battle": QuickBattle,
    "change-game": ChangeGame,
    "pause": PauseBattle,
    "wake": Wake,
    "accept": Accept,
    "carry-on": CarryOn,
}

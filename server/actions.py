"""What the player can do from the tablet."""

import math
from abc import abstractmethod

from pydantic import JsonValue

from engine.play.asks import Place
from engine.play.facts import Add, Remove, Set
from engine.play.game import Game
from engine.play.marks import Frozen
from engine.table.records import InputError, Name, Point
from engine.table.resting import resting_place
from server.files import check_figure
from server.reconciler import ON_THE_GHOST, reached_ghost
from server.session import Session


class Action(Frozen):
    version: str
    """The one that the player was looking at, so that a double tap or a tablet that just woke does no harm."""

    def take(self, session: Session) -> None:
        with session.acting(self.version) as game:
            self.play(game, session)

    @abstractmethod
    def play(self, game: Game, session: Session) -> None: ...


class Next(Action):
    def play(self, game: Game, session: Session) -> None:
        game.begin()


class Answer(Action):
    answer: JsonValue

    def play(self, game: Game, session: Session) -> None:
        ask = game.ask
        game.answer(self.answer)
        if isinstance(ask, Place):
            session.reconciler.forget(game.state.table.figure(ask.figure).miniature)


class Cancel(Action):
    def play(self, game: Game, session: Session) -> None:
        game.cancel()


class Adjust(Action):
    figure: Name
    field: str
    value: JsonValue

    def play(self, game: Game, session: Session) -> None:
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


class TakeOff(Action):
    figure: Name

    def play(self, game: Game, session: Session) -> None:
        figure = game.state.table.figure(self.figure)
        game.edit([Remove(figure=figure.id, text=f"{figure.label} is out of the battle.")])
        if session.simulation:
            session.simulation.lay_out(session.simulation.table.without(figure.id))


class PutBack(Action):
    figure: Name

    def play(self, game: Game, session: Session) -> None:
        removed = next((figure for figure in game.state.removed if figure.id == self.figure), None)
        if removed is None:
            raise InputError(f"{self.figure!r} has not been taken off")
        x, y, z = resting_place(game.state.table, removed, removed.at, removed.elevation)
        figure = removed.model_copy(update={"at": (x, y), "elevation": z})
        game.edit([Add(figure=figure, text=f"{figure.label} is back in the battle.")])
        session.reconciler.forget(figure.miniature)
        if session.simulation:
            session.simulation.lay_out(session.simulation.table.including(figure))


class Drag(Action):
    """In the demo this moves the miniature, and the camera has to notice. Elsewhere it moves the figure."""

    figure: Name
    to: Point

    def play(self, game: Game, session: Session) -> None:
        figure = game.state.table.figure(self.figure)
        ghost = game.ask.at if isinstance(game.ask, Place) and game.ask.figure == figure.id else None
        level = ghost[2] if ghost and math.dist(ghost[:2], self.to) <= ON_THE_GHOST else figure.elevation
        if not game.state.table.holds(self.to):
            TakeOff(version=self.version, figure=figure.id).play(game, session)
        elif session.simulation:
            session.simulation.put(figure.id, self.to, level)
        elif session.is_watching(figure):
            raise InputError(f"the camera sees {figure.label}, so move the miniature itself")
        else:
            place = resting_place(game.state.table, figure, self.to, level)
            session.reconciler.forget(figure.miniature)
            if reached := reached_ghost(game, figure, place):
                game.answer(list(reached))
            else:
                game.edit(session.reconciler.moving(figure, place))


class NewBattle(Action):
    def play(self, game: Game, session: Session) -> None:
        session.start_afresh()


ACTIONS: dict[str, type[Action]] = {
    "next": Next,
    "answer": Answer,
    "cancel": Cancel,
    "adjust": Adjust,
    "take-off": TakeOff,
    "put-back": PutBack,
    "drag": Drag,
    "new-battle": NewBattle,
}

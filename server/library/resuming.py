"""Puts a battle from the library back on the table."""

import secrets

from engine.play.facts import Set
from engine.play.game import Game
from engine.play.log import Replay
from engine.rulesets import rule_set
from engine.table.records import InputError
from server.app import App
from server.battle.branches import create_branch
from server.battle.session import BattleSession
from server.command import Command, Id
from server.formats.files import about, check_figure
from server.storage.battles import Battle
from server.storage.rule_checks import REJECTED


class Resume(Command):
    battle: Id

    def run(self, app: App) -> None:
        resume(app, self.battle)


class Branch(Command):
    """Starts a new battle that is the same as a stored one up to that moment."""

    battle: Id
    moment: Id

    def run(self, app: App) -> None:
        session, store = app.session, app.store
        whole = store.battles.get(self.battle).replay
        log = whole.log[: self.moment]
        # A step that is under way is run again, and must roll what it rolled before.
        seed = whole.seed if log and log[-1].waiting else secrets.randbits(48)
        replay = whole.model_copy(update={"log": log, "seed": seed})
        number = next((entry.standing.round for entry in reversed(log) if entry.standing), 0)
        suffix = f"from round {number}" if number else "from the start"
        with app.setup_lock:
            _check_playable(session, replay)
            with session.acting():
                _put_on_table(session, create_branch(store, session.seats, self.battle, replay, suffix))


def resume(app: App, number: int) -> None:
    session = app.session
    with app.setup_lock:
        if session.battle_id != number:
            _check_playable(session, app.store.battles.get(number).replay)
        with session.acting():
            if session.battle_id == number:
                session.wake()
            else:
                _put_on_table(session, app.store.battles.get(number))


def _put_on_table(session: BattleSession, battle: Battle) -> None:
    """Put a battle on the table. A figure whose miniature is not in this collection is left free to take another."""
    session.take_up(battle)
    owned = {None, *(each.id for each in session.kit.figures)}
    unowned = [each for each in session.game.state.table.figures if each.miniature not in owned]
    if unowned:
        session.game.edit([Set(figure=each.id, values={"miniature": None}) for each in unowned])


def _check_playable(session: BattleSession, replay: Replay) -> None:
    """Refuse a battle that does not fit this table, or holds values that the rules cannot use.

    This works out any order that it had on show, so call it outside a change.
    """
    rules, (width, depth) = rule_set(replay.rules), replay.start.size
    if not session.fits(replay.start):
        raise InputError(f"it was played on a {width:g} x {depth:g} inch table; change yours to that in the set-up")
    with about("it can be watched, but not played on"):
        try:
            state = Game(
                rules.next_step, replay.start, replay.seed, replay.log, narrator=rules, plans=session.plans
            ).state
            for figure in (*state.table.figures, *state.removed):
                check_figure(figure, rules)
            rules.options.model_validate(state.table.options)
            rules.standing(state)
            for piece in state.table.terrain:
                piece.picked_up()
        except InputError:
            raise
        except REJECTED:
            raise InputError("it holds values that these rules do not know") from None

"""Everything that is sent to a tablet."""

import math
from typing import Any

from engine.play.asks import Ask, Choose, Place
from engine.play.facts import Move, Note
from engine.play.log import Entry
from engine.play.marks import Mark, Trail
from engine.play.ruleset import RuleSet
from engine.play.state import State
from engine.play.wording import inches
from engine.table.records import InputError
from server.session import Session

Json = dict[str, Any]
MOST_CAPTION_LINES = 3


def table_file(session: Session) -> Json:
    """With a camera, each piece also says whether it is `seen`, and whether it has been `lifted` off."""
    table = session.game.state.table
    if not session.camera:
        return table.as_json()
    return table.as_json() | {
        "terrain": [piece.as_json() | session.sight_of_terrain(piece) for piece in table.terrain],
        "figures": [figure.as_json() | session.sight_of(figure) for figure in table.figures],
    }


def live(session: Session) -> Json:
    game, camera = session.game, session.camera
    return {
        **_scene(session.rules, game.state),
        "battle": session.battle_id,
        "version": session.version,
        "revision": session.revision,
        "moment": game.version,
        "table": table_file(session),
        "caption": _caption(game.log[-1]) if game.log else "",
        "prompt": _prompt(session, game.ask) if game.ask else None,
        "upcoming": session.rules.upcoming(game.state).model_dump(),
        "controls": {
            figure.id: [control.model_dump() for control in session.rules.controls(figure)]
            for figure in game.state.table.figures
        },
        "removed": [{"id": figure.id, "label": figure.label} for figure in game.state.removed],
        "camera": camera
        and {
            "label": camera.label,
            "simulated": session.simulation is not None,
            "frame": session.frames,
            "trouble": session.camera_trouble,
            "trust": session.sighting and str(session.sighting[1].trust),
        },
    }


def past(session: Session, moment: int) -> Json:
    """Drawn from the facts alone."""
    state = state_at(session, moment)
    entry = session.game.log[moment - 1] if moment else None
    return {
        **_scene(session.rules, state),
        "moment": moment,
        "table": state.table.as_json(),
        "caption": _caption(entry) if entry else "The battle begins.",
        "reasons": [reason for fact in entry.facts if isinstance(fact, Note) for reason in fact.reasons]
        if entry
        else [],
        "marks": [mark.model_dump() for mark in _marks(entry)] if entry else [],
    }


def state_at(session: Session, moment: int) -> State:
    if not 0 <= moment <= session.game.version:
        raise InputError(f"the record runs from moment 0 to {session.game.version}")
    return session.game.states[moment]


def _scene(rules: RuleSet, state: State) -> Json:
    badges = {figure.id: rules.badges(figure) for figure in state.table.figures}
    return {"round": state.values["round"], "badges": badges}


def _caption(entry: Entry) -> str:
    lines = [fact.text for fact in entry.facts if fact.text]
    more = len(lines) - MOST_CAPTION_LINES
    return " ".join(lines[:MOST_CAPTION_LINES] + [f"And {more} more."] * (more > 0))


def _marks(entry: Entry) -> list[Mark]:
    marks: list[Mark] = []
    for fact in entry.facts:
        if isinstance(fact, Note):
            marks += fact.marks
        elif isinstance(fact, Move) and len(fact.path) > 1:
            path = tuple(point[:2] for point in fact.path)
            marks.append(Trail(path=path, label=inches(sum(map(math.dist, path, path[1:])))))
    return marks


def _prompt(session: Session, ask: Ask[Any]) -> Json:
    buttons, hint = [], ""
    if isinstance(ask, Choose):
        buttons = [{"label": label, "answer": answer, "main": True} for answer, label in ask.options.items()]
    elif isinstance(ask, Place):
        figure = session.game.state.table.figure(ask.figure)
        is_watched = session.is_watching(figure)
        verb = "Move" if is_watched and not session.simulation else "Drag"
        hint = f"{verb} {figure.label} onto the ghost."
        buttons = [{"label": "It is on the ghost", "answer": ask.at, "main": True}] * (not is_watched)
        buttons.append({"label": "Leave it where it is", "answer": (*figure.at, figure.elevation or 0), "main": False})
    return {
        "text": ask.prompt,
        "hint": hint,
        "figure": ask.figure,
        "reasons": ask.reasons,
        "marks": [mark.model_dump() for mark in ask.marks],
        "buttons": buttons,
    }

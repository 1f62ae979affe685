"""Everything that is sent to a tablet."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from engine.play.asks import Ask, Attempt, Moving, Roll, Rolling, Spot
from engine.play.dice import are_entered
from engine.play.display_list import display_list
from engine.play.facts import Note
from engine.play.game import Game
from engine.play.log import Entry
from engine.rulesets import RULE_SETS
from engine.table.indoors import other_storeys
from server.auth.audience import Audience
from server.battle.chores import chores, go_to, spares, whereabouts
from server.battle.reconciler import is_near
from server.battle.session import BattleSession
from server.camera.state import CameraState

Json = dict[str, Any]
MAX_NEWS = 16


def table_file(session: BattleSession) -> Json:
    """The table without its secrets. With a camera, each piece says whether it is `seen`, or has been `lifted` off."""
    table = session.rules.public_state(session.game.shown).table
    if not session.camera_state.camera:
        return table.as_json()
    return table.as_json() | {
        "terrain": [piece.as_json() | session.camera_state.presence_of(piece).as_json() for piece in table.terrain],
        "figures": [figure.as_json() | session.camera_state.presence_of(figure).as_json() for figure in table.figures],
    }


def live(session: BattleSession, audience: Audience | None = None) -> Json:
    """The battle as that audience may know it, which unless given is a player's tablet without the seat."""
    game, rules, audience = session.game, session.rules, audience or session.audience(None)
    ask, shown, removed = audience.ask(game.ask), audience.state(game.shown), audience.handled_state(game.state).removed
    table, tabs = shown.table, session.tabs
    return {
        "standing": rules.standing(game.shown).model_dump(),
        "game": rules.title,
        "other_games": {each.name: each.title for each in RULE_SETS.values() if each is not rules},
        "badges": rules.badges(table),
        "captions": table.captions,
        "pause": session.pause and asdict(session.pause),
        "notice": session.notice,
        "battle": session.battle_id,
        "version": session.version,
        "revision": session.revision,
        "moment": game.version,
        **{
            name: moment if moment is not None and audience.may_go_to(game, moment) else None
            for name, moment in undo_and_redo(game).items()
        },
        "table": table_file(session),
        "display_list": display_list(rules.public_state(game.shown).table).model_dump(),
        "news": [line for line in _news(audience.latest_entries(game)) if line != ask.prompt][-MAX_NEWS:],
        "prompt": _prompt(session, ask),
        "chores": dumped(chores(session, audience)),
        "offers": [offer.model_dump(include={"key", "label"}) for offer in rules.offers(audience.state(game.state))],
        "figures": {
            figure.id: {
                "controls": dumped(rules.controls(figure)),
                "storeys": dumped(go_to(figure, storey) for storey in other_storeys(table, figure)),
                "miniature_at": whereabouts(session, figure),
                "is_watched": session.camera_state.is_watching(figure),
            }
            for figure in table.figures
        },
        "tabs": {
            figure.id: tabs[str(figure.miniature)] for figure in (*table.figures, *removed) if figure.miniature in tabs
        },
        "spares": [
            {"id": spare.id, "at": spare.at, "heading": spare.heading}
            | {"base_mm": spare.miniature.base_mm, "tab": tabs.get(spare.id)}
            for spare in spares(session)
        ],
        "removed": [figure.model_dump(include={"id", "name", "miniature", "unit", "stowed"}) for figure in removed],
        "links": dumped(audience.links(session.context())),
        "seat": _seat(session, audience),
        "camera": camera_status(session.camera_state),
    }


def _seat(session: BattleSession, audience: Audience) -> Json | None:
    if not session.rules.has_secrets:
        return None
    secrets = session.rules.secrets(session.game.state).model_dump() if audience.sees_secrets else None
    return {"is_taken": audience.role != "solo player", "secrets": secrets}


def for_spectators(view: Json) -> Json:
    """A player's view without its menus, or the messages that may name files and addresses."""
    camera = view["camera"]
    camera = camera and camera | {
        "label": "Camera",
        "trouble": camera["trouble"] and "the table cannot be seen just now",
    }
    return view | {"camera": camera, "notice": None, "links": [], "seat": None}


def camera_status(state: CameraState) -> Json | None:
    """`frame` numbers the picture of the table, and is 0 while there is none."""
    if state.camera is None:
        return None
    return {
        "label": state.camera.label,
        "simulated": state.simulation is not None,
        "is_live": state.is_live,
        "frame": state.frames if state.last_scan else 0,
        "trouble": state.trouble,
        "trust": state.last_scan and str(state.last_scan.scan.trust),
    }


def dumped(models: Iterable[BaseModel]) -> list[Json]:
    return [model.model_dump() for model in models]


def undo_and_redo(game: Game) -> Json:
    pauses = game.pauses
    return {
        "undo": max((pause for pause in pauses if pause < game.version), default=None),
        "redo": min((pause for pause in pauses if pause > game.version), default=None),
    }


def keypad(ask: Rolling[Any]) -> Json:
    outcomes = dumped(ask.outcomes) if isinstance(ask, Attempt) else []
    return {"count": ask.count, "sides": ask.sides, "needs": ask.needs, "label": ask.label, "outcomes": outcomes}


def _news(latest_first: Iterable[Entry]) -> list[str]:
    """All that has been said since the last answer that had something to show for it."""
    lines: list[str] = []
    for entry in latest_first:
        lines[:0] = [fact.text for fact in entry.facts if fact.text and not (isinstance(fact, Note) and fact.is_a_plan)]
        if (lines and entry.cause in ("answer", "interrupt")) or len(lines) > MAX_NEWS:
            break
    return lines


def _prompt(session: BattleSession, ask: Ask[Any]) -> Json:
    awaited = [(session.game.state.table.figure(ghost.figure), ghost.at) for ghost in ask.ghosts]
    by_hand = isinstance(ask, Roll) or (isinstance(ask, Rolling) and are_entered(session.game.state.table, ask.side))
    return {
        "key": ask.key,
        "text": ask.prompt,
        "hint": ask.hint,
        "figure": ask.figure,
        "warnings": ask.warnings,
        "reasons": ask.reasons,
        "marks": dumped(ask.marks),
        "options": dumped(ask.options),
        "dice": keypad(ask) | {"by_hand": by_hand} if isinstance(ask, Rolling) else None,
        "wants_a_point": isinstance(ask, Spot),
        "movers": ask.movers if isinstance(ask, Moving) else (),
        "ghosts": dumped(ask.ghosts),
        "camera_will_notice": any(
            session.camera_state.is_watching(mover) and not is_near(whereabouts(session, mover) or at, at)
            for mover, at in awaited
        ),
    }

"""Builds the view of the battle that a tablet is sent."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from engine.play.advice import Advice
from engine.play.asks import Ask, Attempt, Moving, Roll, Rolling, Spot
from engine.play.dice import are_entered
from engine.play.display_list import display_list
from engine.play.drawings import Drawing
from engine.play.figure_drawings import FigureState, draw_miniature
from engine.play.game import Game
from engine.play.mark_drawings import draw_marks
from engine.play.model_cache import ByIdentity
from engine.rulesets import RULE_SETS
from engine.table.indoors import other_storeys
from engine.table.pieces import MAX_FIGURES, Figure, Table
from engine.table.terrain import Terrain
from server.auth.audience import Audience
from server.battle.chores import Button, chores, go_to, miniature_position, spares
from server.battle.news import latest_news
from server.battle.reconciler import is_near
from server.battle.session import BattleSession
from server.battle.table_events import recent_events
from server.battle.view_models import (
    BasePrompt,
    BattleView,
    CameraStatus,
    FigureStatus,
    Keypad,
    OfferButton,
    Prompt,
    RemovedFigure,
    SeatStatus,
    Spare,
)
from server.camera.state import CameraState
from vision.observations import Presence

Json = dict[str, Any]
ASTRAY = 0.5
"""A miniature is drawn apart from its figure when they are this many inches apart."""


def battle_view(session: BattleSession, audience: Audience) -> BattleView:
    """Build the view of the battle as that audience may know it."""
    game, rules, tabs = session.game, session.rules, session.tabs
    ask, shown = audience.ask(game.ask), game.shown
    public, known = rules.public_state(shown), audience.state(game.state)
    public_table = public.table
    table = shown.table if audience.sees_secrets else public_table
    removed = audience.handled_state(game.state).removed
    undo, redo = (
        moment if moment is not None and audience.may_go_to(game, moment) else None for moment in undo_and_redo(game)
    )
    badges, to_do, seat = rules.badges(table), tuple(chores(session, audience)), _seat_status(session, audience)
    states = {each.id: _figure_state(session, each, badges.get(each.id, ()), tabs) for each in public_table.figures}
    advice = ask.advice() if ask.advice and not session.pause else None
    marks = (
        *(seat.secrets.marks if seat and seat.secrets else ()),
        *(() if session.pause else ask.marks),
        *(advice.marks if advice else ()),
        *(mark for chore in to_do for mark in chore.marks),
    )
    return BattleView(
        standing=rules.standing(shown),
        game=rules.title,
        other_games={each.name: each.title for each in RULE_SETS.values() if each is not rules},
        captions=table.captions,
        pause=session.pause,
        notice=session.notice,
        battle=session.battle_id,
        version=session.version,
        revision=session.revision,
        moment=game.version,
        undo=undo,
        redo=redo,
        table=_table_file(public_table, session.camera_state),
        display_list=display_list(public_table, states, rules.chemical_fields),
        drawings=draw_marks(marks, table),
        loose_miniatures=tuple(_loose_miniatures(session, public_table, {each.miniature for each in removed})),
        news=latest_news(audience.latest_entries(game), game.version, known, ask.prompt),
        events=recent_events(game, audience),
        prompt=_prompt(session, ask, advice),
        chores=to_do,
        offers=tuple(OfferButton(key=each.key, label=each.label) for each in rules.offers(known)),
        figures={figure.id: _figure_status(session, table, figure) for figure in table.figures},
        tabs={each.id: tabs[str(each.miniature)] for each in (*table.figures, *removed) if each.miniature in tabs},
        portraits=session.portraits.of_figures(session.battle_id, rules.name, public),
        spares=tuple(Spare(id=each.id, tab=tabs.get(each.id)) for each in spares(session)),
        removed=tuple(
            RemovedFigure(
                id=each.id,
                name=each.name,
                miniature=each.miniature,
                unit=next((unit.name for unit in table.units if unit.id == each.unit), None) or each.unit,
                stowed=bool(each.stowed),
            )
            for each in removed
        ),
        links=tuple(audience.links(session.form_context())),
        seat=seat,
        camera=camera_status(session.camera_state),
    )


def for_spectators(view: BattleView) -> BattleView:
    """Take out of a player's view its menus and portraits, and the messages that may name files and addresses."""
    camera = view.camera and view.camera.model_copy(
        update={"label": "Camera", "trouble": view.camera.trouble and "the table cannot be seen just now"}
    )
    return view.model_copy(update={"camera": camera, "notice": None, "links": (), "seat": None, "portraits": {}})


def camera_status(state: CameraState) -> CameraStatus | None:
    if state.camera is None:
        return None
    return CameraStatus(
        label=state.camera.label,
        simulated=state.simulation is not None,
        is_live=state.is_live,
        frame=state.frames if state.last_scan else 0,
        trouble=state.trouble,
        accuracy=str(state.last_scan.scan.accuracy) if state.last_scan else None,
    )


def undo_and_redo(game: Game) -> tuple[int | None, int | None]:
    """Find the moments that Undo and Redo would go to."""
    undo = max((pause for pause in game.pauses if pause < game.version), default=None)
    return undo, min((pause for pause in game.pauses if pause > game.version), default=None)


def base_prompt(ask: Ask[Any], *, by_hand: bool = True) -> BasePrompt:
    dice = None
    if isinstance(ask, Rolling):
        outcomes = ask.outcomes if isinstance(ask, Attempt) else ()
        dice = Keypad(
            count=ask.count, sides=ask.sides, needs=ask.needs, label=ask.label, outcomes=outcomes, by_hand=by_hand
        )
    return BasePrompt(
        key=ask.key,
        text=ask.prompt,
        hint=ask.hint,
        warnings=ask.warnings,
        reasons=ask.reasons,
        options=ask.options,
        dice=dice,
    )


def _table_file(table: Table, camera: CameraState) -> Json:
    """Write a table file. With a camera, each piece says whether it is `seen` or `lifted` off."""
    if not camera.camera:
        return table.as_json()
    return table.as_json() | {
        "terrain": [piece.as_json() | camera.presence_of(piece).as_json() for piece in table.terrain],
        "figures": [figure.as_json() | camera.presence_of(figure).as_json() for figure in table.figures],
    }


def _figure_state(session: BattleSession, figure: Figure, badges: tuple[str, ...], tabs: dict[str, int]) -> FigureState:
    is_tracked = session.camera_state.last_scan is not None and figure.miniature in tabs
    presence = session.camera_state.presence_of(figure) if is_tracked else Presence.SEEN
    return FigureState(
        badges,
        is_lying=session.rules.may_lie_down(figure),
        is_tracked=is_tracked,
        is_unseen=presence is not Presence.SEEN,
        is_lifted=presence is Presence.LIFTED,
    )


def _loose_miniatures(session: BattleSession, table: Table, of_casualties: set[str | None]) -> Iterator[Drawing]:
    """Draw the miniatures that are spare, and those whose figures the game has moved."""
    for spare in spares(session):
        tab = None if spare.id in of_casualties else session.tabs.get(spare.id)
        yield draw_miniature(spare.id, spare.as_figure(), f"spare {tab}" if tab else "")
    for figure in table.figures:
        place = miniature_position(session, figure)
        if place and math.dist(place[:2], figure.at) > ASTRAY:
            yield draw_miniature(figure.miniature or "", figure.model_copy(update={"at": place[:2]}))


def _figure_status(session: BattleSession, table: Table, figure: Figure) -> FigureStatus:
    return FigureStatus(
        controls=tuple(session.rules.controls(figure)),
        storeys=_storey_buttons(ByIdentity(table.terrain), figure),
        is_watched=session.camera_state.is_watching(figure),
    )


@lru_cache(maxsize=2 * MAX_FIGURES)
def _storey_buttons(terrain: ByIdentity[tuple[Terrain, ...]], figure: Figure) -> tuple[Button, ...]:
    return tuple(go_to(figure, storey) for storey in other_storeys(terrain.thing, figure))


def _seat_status(session: BattleSession, audience: Audience) -> SeatStatus | None:
    if not session.rules.has_secrets:
        return None
    secrets = session.rules.secrets(session.game.state) if audience.sees_secrets else None
    return SeatStatus(is_taken=audience.role != "solo player", secrets=secrets)


def _prompt(session: BattleSession, ask: Ask[Any], advice: Advice | None) -> Prompt:
    table = session.game.state.table
    awaited = [(table.figure(ghost.figure), ghost.at) for ghost in ask.ghosts]
    by_hand = isinstance(ask, Roll) or (isinstance(ask, Rolling) and are_entered(table, ask.side))
    return Prompt(
        **dict(base_prompt(ask, by_hand=by_hand)),
        figure=ask.figure,
        advice=advice.text if advice else "",
        has_a_shot=ask.look is not None,
        wants_a_point=isinstance(ask, Spot),
        movers=ask.movers if isinstance(ask, Moving) else (),
        ghosts=ask.ghosts,
        camera_will_notice=any(
            session.camera_state.is_watching(mover) and not is_near(miniature_position(session, mover) or at, at)
            for mover, at in awaited
        ),
    )

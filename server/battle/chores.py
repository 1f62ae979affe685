"""Lists what the player still has to do for the table to match the game, and what only they can answer."""

import math
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from engine.play.facts import Move
from engine.play.marks import Area, Ghost, Line, Mark, Trail
from engine.play.state import State
from engine.play.wording import counted, listed
from engine.replay.segments import SMALL_ADJUSTMENT
from engine.table.headings import is_askew
from engine.table.indoors import Storey, storeys_behind_doors
from engine.table.pieces import Figure
from engine.table.records import Frozen, Position
from engine.table.terrain import Terrain
from server.auth.audience import Audience
from server.battle.reconciler import LAYING_DOWN_SHIFT, figure_of, is_misplaced, is_near
from server.battle.session import BattleSession
from vision.observations import MiniatureObservation

CONTACT_GAP = 1.3
"""A miniature may stand this many inches short of a declared contact, to leave room for tabs."""
DOOR_REACH = 2.5
LIFTED_DOOR_REACH = 10
"""The inches within which a door may explain a lifted miniature, which is last seen where it was picked up."""


class Button(Frozen):
    label: str
    action: str | None = None
    fields: dict[str, Any] = {}
    page: str | None = None


class Chore(Frozen):
    text: str
    figure: str | None = None
    marks: tuple[Mark, ...] = Field(default=(), exclude=True)
    """The pages are sent them as drawings."""
    buttons: tuple[Button, ...] = ()
    is_a_question: bool = False


def chores(session: BattleSession, audience: Audience) -> list[Chore]:
    if session.is_resting:
        return []
    fallen = _casualties(session, audience.handled_state(session.game.state))
    return [
        *_out_of_turn(session),
        *_merged(session, list(fallen), "Take the {} figures that are crossed out off the table."),
        *_merged(session, list(_misplaced_figures(session)), "Move {} figures onto their ghosts."),
        *_merged(session, list(_figures_to_stand_up(session)), "Stand the {} figures that are marked up again."),
        *_turned(session),
        *_missing_figures(session),
        *_terrain(session),
        *_vanished(session),
        *_unnamed_miniatures(session),
    ]


def spares(session: BattleSession) -> list[MiniatureObservation]:
    """List the miniatures in view that stand for no figure."""
    table = session.game.state.table
    return [each for each in session.camera_state.miniatures_in_view.values() if not figure_of(table, each.id)]


def miniature_position(session: BattleSession, figure: Figure) -> Position | None:
    """Return where a figure's miniature is, or None if that is not on the table."""
    miniature = session.camera_state.miniatures.get(figure.miniature or "")
    if miniature and session.camera_state.is_watching(figure):
        return miniature.position
    return session.reconciler.miniature_positions.get(figure.id)


def go_to(figure: Figure, storey: Storey) -> Button:
    return Button(
        label=storey.name, action="leave-at", fields={"figure": figure.id, "to": storey.at, "level": storey.level}
    )


def _merged(session: BattleSession, chores: list[Chore], wording: str) -> list[Chore]:
    """Merge the chores into one if squads are involved, as they would make a long list."""
    state = session.game.state
    in_units = {each.id for each in (*state.table.figures, *state.removed) if each.unit}
    if len(chores) < 2 or not any(chore.figure in in_units for chore in chores):
        return chores
    return [Chore(text=wording.format(len(chores)), marks=tuple(mark for chore in chores for mark in chore.marks))]


def _out_of_turn(session: BattleSession) -> Iterator[Chore]:
    """Offer to undo a move made out of turn, as the wrong miniature may have been picked up. Knocks are ignored."""
    if not session.has_begun:
        return
    game = session.game
    moment = game.version - 1 - (game.log[-1].cause == "begin" and game.version > 1)
    last, is_meant = game.log[moment], session.pause or game.version == session.reconciler.carried_on_at
    for fact in () if is_meant else last.facts[: last.edits]:
        if isinstance(fact, Move) and math.dist(fact.path[0], fact.path[-1]) > SMALL_ADJUSTMENT:
            undo = Button(label="Undo that", action="go-to", fields={"moment": moment})
            text = f"{game.state.table.figure(fact.figure).label} was moved out of turn."
            yield Chore(text=text, marks=(Trail.along(fact.path, role="too-far"),), buttons=(undo,), is_a_question=True)


def _casualties(session: BattleSession, state: State) -> Iterator[Chore]:
    staying = session.rules.left_as_terrain(state.table)
    for figure in (each for each in state.removed if each.id not in staying):
        is_reused = figure.miniature and figure_of(state.table, figure.miniature)
        at = session.reconciler.miniature_positions.get(figure.id)
        if (
            at is None
            and session.camera_state.is_watching(figure)
            and is_near(session.camera_state.miniatures[str(figure.miniature)].position, figure.position)
        ):
            at = figure.position
        if at and not is_reused:
            at = miniature_position(session, figure) or at
            cross = Ghost(figure=figure.id, at=at[:2], role="leaving", label="" if figure.unit else figure.label)
            yield Chore(text=f"Take {figure.label} off the table.", figure=figure.id, marks=(cross,))


def _misplaced_figures(session: BattleSession) -> Iterator[Chore]:
    if session.game.is_thinking:
        # A move that is made meanwhile has not been recorded yet.
        return
    ask = session.game.ask
    already_asked = {mark.figure for mark in ask.marks if isinstance(mark, Ghost) and mark.role == "awaited"}
    already_asked |= {ghost.figure for ghost in ask.ghosts if len(ask.ghosts) > 1}
    may_fall_short = bool(ask.trying)
    if session.pause:
        already_asked.clear()
        may_fall_short &= any(isinstance(mark, Line) and mark.role == "melee" for mark in ask.marks)
    for figure in session.game.shown.table.figures:
        at = miniature_position(session, figure)
        is_in_contact = (
            at and may_fall_short and figure.id == ask.figure and math.dist(at, figure.position) <= CONTACT_GAP
        )
        is_lying = at and session.rules.may_lie_down(figure) and math.dist(at, figure.position) <= LAYING_DOWN_SHIFT
        if at and not (is_near(at, figure.position) or figure.id in already_asked or is_in_contact or is_lying):
            leave = Button(
                label="Leave it", action="leave-at", fields={"figure": figure.id, "to": at[:2], "level": at[2]}
            )
            marks = Trail.along((at, figure.position), role="forced"), Ghost(figure=figure.id, at=figure.at)
            yield Chore(text=f"Move {figure.label} onto its ghost.", figure=figure.id, marks=marks, buttons=(leave,))


def _figures_to_stand_up(session: BattleSession) -> Iterator[Chore]:
    ordered = {ghost.figure for ghost in session.game.ask.ghosts}
    for figure in session.game.shown.table.figures:
        if session.rules.may_lie_down(figure) or figure.id in ordered:
            continue
        if figure.miniature in session.reconciler.laid_down and not session.camera_state.is_watching(figure):
            yield Chore(
                text=f"Stand {figure.label} up.", figure=figure.id, marks=(Ghost(figure=figure.id, at=figure.at),)
            )


def _turned(session: BattleSession) -> Iterator[Chore]:
    """Ask for a vehicle's miniature to be turned, after its figure was turned on the tablet."""
    for figure in (each for each in session.game.shown.table.figures if each.unit and each.base.is_rectangular):
        miniature = session.camera_state.miniatures_in_view.get(figure.miniature or "")
        if miniature and is_askew(miniature.heading, figure.heading) and is_near(miniature.position, figure.position):
            ghost = Ghost(figure=figure.id, at=figure.at)
            yield Chore(text=f"Turn {figure.label} to match its ghost.", figure=figure.id, marks=(ghost,))


def _missing_figures(session: BattleSession) -> Iterator[Chore]:
    missing = [figure for figure in session.game.shown.table.figures if miniature_position(session, figure) is None]
    if missing:
        names = listed([figure.label for figure in missing]) if len(missing) < 7 else f"{len(missing)} figures"
        takes_spares = session.camera_state.camera and not all(each.miniature for each in missing)
        hint = " Any spare tagged miniature will do." if takes_spares else ""
        marks = tuple(Ghost(figure=figure.id, at=figure.at) for figure in missing)
        if session.is_checking and session.camera_state.camera and not any(each.miniature for each in missing):
            yield Chore(text=f"The camera cannot check {names}. See that they stand where shown.", marks=marks)
        else:
            yield Chore(text=f"Put {names} on the table, where shown.{hint}", marks=marks)


def _terrain(session: BattleSession) -> Iterator[Chore]:
    if not (session.camera_state.is_live and session.camera_state.last_scan):
        return
    seen = {name: each.piece for name, each in session.camera_state.terrain_in_view.items()}
    terrain = {piece.id: piece for piece in session.game.state.table.terrain}
    for piece in seen.values():
        if piece.id not in terrain:
            yield Chore(text=f"Take the {piece.label} off the table.")
        elif is_misplaced(terrain[piece.id], piece):
            leave = Button(label="Leave it", action="accept", fields={"terrain": piece.id})
            text = f"Move the {piece.label} onto its outline."
            yield Chore(
                text=text, marks=(_outline(terrain[piece.id]),), buttons=(leave,) if session.is_checking else ()
            )
    missing = [terrain[each.id] for each in session.kit.terrain if each.tags and each.id in terrain.keys() - seen]
    if missing and session.is_checking:
        yield Chore(text=f"Put {_named(missing)} on the table, as outlined.", marks=tuple(map(_outline, missing)))
    elif missing and not session.has_begun and session.rules.standing(session.game.state).is_setting_up:
        do_without = Button(
            label="Play without", action="clear-away", fields={"terrain": [each.id for each in missing]}
        )
        text = f"The camera cannot see {_named(missing)}, outlined."
        yield Chore(text=text, marks=tuple(map(_outline, missing)), buttons=(do_without,), is_a_question=True)


def _named(terrain: list[Terrain]) -> str:
    return listed([f"the {each.label}" for each in terrain]) if len(terrain) < 5 else f"{len(terrain)} terrain pieces"


def _outline(piece: Terrain) -> Area:
    return Area(role="ghost", label="", rings=(piece.outline,))


def _unnamed_miniatures(session: BattleSession) -> Iterator[Chore]:
    blanks = [each for each in spares(session) if each.miniature.is_blank]
    if blanks and session.rules.standing(session.game.state).is_setting_up:
        text = f"{counted(len(blanks), 'miniature')} on the table {'has' if len(blanks) == 1 else 'have'} no name yet."
        yield Chore(text=text, buttons=(Button(label="Name", page="/miniatures"),), is_a_question=True)


def _vanished(session: BattleSession) -> Iterator[Chore]:
    table, ask = session.game.shown.table, session.game.ask
    for figure in (each for each in table.figures if each.miniature not in session.reconciler.laid_down):
        miniature = session.camera_state.miniatures.get(figure.miniature or "")
        at = session.reconciler.miniature_positions.get(figure.id)
        if not (miniature and at and not miniature.is_seen and is_near(miniature.position, at)):
            continue
        is_lifted = miniature.is_lifted
        if storeys := storeys_behind_doors(table, figure, LIFTED_DOOR_REACH if is_lifted else DOOR_REACH):
            text = f"{figure.label} has vanished. Is it inside the {storeys[0].building}?"
            buttons = tuple(go_to(figure, storey) for storey in storeys)
            yield Chore(text=text, figure=figure.id, buttons=buttons, is_a_question=True)
        elif is_lifted and figure.id not in getattr(ask, "movers", ()) and is_near(at, figure.position):
            take_off = Button(label="It is a casualty", action="take-off", fields={"figure": figure.id})
            yield Chore(
                text=f"{figure.label} was lifted off.", figure=figure.id, buttons=(take_off,), is_a_question=True
            )

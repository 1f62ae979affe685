"""Turns what the camera sees, and what a finger does, into the game's terms.

The camera reports miniatures, and the game has figures. A miniature that has been put somewhere new answers the
ask that was waiting for it, takes a figure that had none, or is recorded as an adjustment.
"""

import math
from collections.abc import Collection, Iterator

from pydantic import JsonValue

from engine.play.asks import Moving, Placement, Rolling
from engine.play.facts import Add, Move, Set
from engine.play.game import Game
from engine.play.profiles import as_played, can_play
from engine.play.ruleset import RuleSet
from engine.play.state import State
from engine.play.wording import listed
from engine.table.pieces import Figure, Table
from engine.table.records import InputError, Position
from engine.table.terrain import Terrain
from vision.kit import unused_id
from vision.observations import MiniatureObservation, Observations, without_flags

GHOST_TOLERANCE = 0.5
"""A miniature within this many inches of its ghost takes the ghost's place, with the cover that was meant."""
SPARE_REACH = 0.9
"""A spare miniature this near a figure that has none takes it. Ghosts stand nearly 2" apart."""
TERRAIN_SHIFT = 0.1
LAYING_DOWN_SHIFT = 1.25
"""Being laid down, or stood up again, may shift a miniature by this many inches."""


class Reconciler:
    def __init__(self, rules: RuleSet, game: Game) -> None:
        self._rules, self._game = rules, game
        self._miniatures: dict[str, MiniatureObservation] = {}
        self._terrain: dict[str, Terrain] = {}
        self.miniature_positions: dict[str, Position] = {}
        """Where each figure's miniature is taken to be, which lags behind when the game moves the figure."""
        self.laid_down: set[str] = set()
        """The miniatures that went out of view, or shifted, while their figures were suppressed."""
        self.is_paused = False
        """Whether shifts are only noted, for the player to put back or accept, as in a paused battle."""
        self.carried_on_at = 0
        self._deferred: Observations | None = None
        """What the camera saw while the AI was thinking, which is recorded when it has finished."""
        self._unfinished_answer: tuple[object, Collection[str], int, object] | None = None
        """The thought that the last answer stopped at, with the arguments for `_assume_moved`."""
        self._assume_done()

    def reconcile(self, seen: Observations) -> None:
        """Record in the game what has been put down, moved or lifted since the last observations."""
        game = self._game
        self._deferred = seen
        if game.is_thinking:
            return
        changes = list(self._terrain_changes(seen))
        facts: list[Add | Set] = [] if self.is_paused else changes
        put_down = []
        self.laid_down |= {each.id for each in seen.miniatures.values() if self._is_being_laid_down(each)}
        for miniature in seen.miniatures_in_view.values():
            before, self._miniatures[miniature.id] = self._miniatures.get(miniature.id), miniature
            if before is None or _has_moved(before, miniature):
                put_down.append((miniature, before))
        table = game.shown.table
        for miniature, _ in put_down:
            if not figure_of(table, miniature.id):
                facts += (joined := list(self._join(table, miniature)))
                table = State(table).after(joined).table
        known = {figure.miniature for figure in game.shown.table.figures}
        if facts:
            game.edit(facts)
        for miniature, before in put_down:
            if not self.is_paused and miniature.id in known and (figure := figure_of(game.shown.table, miniature.id)):
                if not game.is_thinking:
                    self._follow(figure, miniature, before)
                elif before:
                    self._miniatures[miniature.id] = before
        if game.is_thinking:
            return
        self._deferred = None
        for miniature in () if self.is_paused else seen.miniatures.values():
            is_gone = miniature.is_lifted and miniature.id not in self.laid_down
            if is_gone and (figure := figure_of(game.state.table, miniature.id)):
                self.swap_with_casualty(figure, seen)
        self._note_whereabouts(seen)
        suppressed = {figure.miniature for figure in game.state.table.figures if self._rules.may_lie_down(figure)}
        self.laid_down -= seen.miniatures_in_view.keys() - suppressed

    def think_on(self) -> None:
        """Let the game carry on from its thought, and then record what the camera saw meanwhile."""
        thought, answer = self._game.ask, self._unfinished_answer
        self._game.think_on()
        if answer and answer[0] is thought:
            self._assume_moved(*answer[1:])
        if self._deferred:
            self.reconcile(self._deferred)

    def catch_up(self, seen: Observations) -> None:
        """Note where everything is in a frame that has been recorded already, and change nothing."""
        self._miniatures |= seen.miniatures_in_view
        self._terrain |= {name: each.piece for name, each in seen.terrain_in_view.items()}

    def swap_with_casualty(self, figure: Figure, seen: Observations | None) -> bool:
        """Swap this figure's miniature with that of an identical casualty still on the table. Say if there was one."""
        state = self._game.state
        for casualty in reversed(state.removed):
            if self._rules.are_alike(figure, casualty) and self._still_stands(casualty, seen):
                text = f"Another trooper is lifted off in place of {casualty.label}."
                self._game.edit(
                    [
                        Set(figure=figure.id, values={"miniature": casualty.miniature}, text=text),
                        Move(figure=figure.id, path=(casualty.position,), kind="adjustment", heading=casualty.heading),
                    ]
                )
                self.miniature_positions.pop(casualty.id, None)
                self.miniature_positions[figure.id] = casualty.position
                return True
        return False

    def put(self, put: Placement) -> None:
        """Record that a figure was moved, by hand or by finger: as the answer to a move, or else as an adjustment."""
        self._game.finish_thinking()
        game, ask = self._game, self._game.ask
        if (
            isinstance(ask, Moving)
            and put.figure in ask.movers
            and (not self.is_paused or self.is_mid_move(put.figure))
        ):
            put = self._swap_onto_ghost(put)
            ghost = ask.ghost_of(put.figure)
            placed = put.model_copy(update={"at": ghost}) if ghost and is_near(put.at, ghost) else put
            self.answer(placed.model_dump(mode="json"))
        else:
            game.edit([put.adjustment(game.state.table.figure(put.figure))])
            self.miniature_positions[put.figure] = put.at

    def is_mid_move(self, figure: str) -> bool:
        """Say whether a figure is in the middle of a move, which then ends wherever it is left."""
        return any(isinstance(fact, Move) and fact.figure == figure for fact in self._game.ask.trying)

    def answer(self, answer: JsonValue) -> None:
        """Answer the game's ask, and assume that the miniatures which the camera cannot see were moved as asked."""
        game = self._game
        put = game.ask.read(answer) if isinstance(answer, dict) else None
        if isinstance(put, Placement) and not game.state.table.holds(put.at[:2]):
            raise InputError("that is off the table")
        shown, is_deploying = game.shown.table, self._rules.standing(game.state).round == 0
        version, movers = game.version, game.ask.movers if isinstance(game.ask, Moving) else ()
        is_a_roll, fallen = isinstance(game.ask, Rolling), {each.id for each in game.state.removed}
        still_to_lift = {
            figure: at for figure, at in self.miniature_positions.items() if is_a_roll and figure in fallen
        }
        game.answer(answer)
        if not (is_deploying and put):
            self._assume_done(shown)
            self.miniature_positions |= still_to_lift
        self._assume_moved(movers, version, put)

    def _assume_moved(self, movers: Collection[str], version: int, put: object) -> None:
        """Assume that the moves which an answer has led to since that version were made by hand."""
        game = self._game
        for fact in (*(fact for entry in game.log[version:] for fact in entry.facts), *game.ask.trying):
            if isinstance(fact, Move) and fact.kind != "forced" and fact.figure in movers:
                self.miniature_positions[fact.figure] = fact.path[-1]
        if isinstance(put, Placement):
            self.miniature_positions[put.figure] = put.at
        self._unfinished_answer = (game.ask, movers, version, put) if game.is_thinking else None

    def enlist(self, miniature: Figure) -> Add:
        """Return the fact that adds a spare miniature to the battle, as the figure that the kit describes."""
        state = self._game.state
        taken = {figure.id for figure in (*state.table.figures, *state.removed)}
        figure_id = unused_id(miniature.id[:70], taken)
        fields = without_flags(as_played(miniature, self._rules)).as_json()
        figure = Figure.model_validate(fields | {"id": figure_id, "miniature": miniature.id})
        return Add(figure=figure, text=f"{figure.label} is on the table.")

    def clear_away(self, terrain: Collection[str]) -> None:
        pieces = self._game.state.table.terrain
        if gone := [piece.label for piece in pieces if piece.id in terrain]:
            staying = (piece for piece in pieces if piece.id not in terrain)
            self._game.edit([Set.terrain(staying, f"Off the table: {listed(gone)}.")])

    def forget(self, miniature: str) -> None:
        """Treat a miniature as newly put down when it is next seen."""
        self._miniatures.pop(miniature, None)

    def assume_in_place(self, figures: Collection[str]) -> None:
        """Assume that these figures' miniatures are where the game has them, or off the table."""
        places = {each.id: each.position for each in self._game.shown.table.figures if each.id in figures}
        self.miniature_positions = {
            figure: at for figure, at in self.miniature_positions.items() if figure not in figures
        } | places

    def note_correction(self, figure: Figure, place: Position) -> None:
        """Note a better place for a miniature that has not moved, so that seeing it there is not taken for a move."""
        self._miniatures.pop(figure.miniature or "", None)
        self.miniature_positions[figure.id] = place

    def forget_all(self) -> None:
        self._miniatures, self._terrain, self.miniature_positions, self._deferred = {}, {}, {}, None

    def carry_on(self) -> None:
        """Resume after a pause, assuming that what the camera has not found has been put back."""
        self.is_paused, self.carried_on_at = False, self._game.version
        self.miniature_positions = {
            each.id: each.position for each in self._game.shown.table.figures
        } | self.miniature_positions

    def _swap_onto_ghost(self, put: Placement) -> Placement:
        """Give the move, and the miniature, to an identical figure if it was put on that figure's ghost."""
        table = self._game.state.table
        figure = table.figure(put.figure)
        for ghost in sorted(self._game.ask.ghosts, key=lambda ghost: math.dist(ghost.at, put.at))[:1]:
            other = table.figure(ghost.figure)
            if other is not figure and is_near(put.at, ghost.at) and self._rules.are_alike(figure, other):
                pairs = (figure, other), (other, figure)
                if figure.miniature != other.miniature:
                    self._game.edit([Set(figure=one.id, values={"miniature": two.miniature}) for one, two in pairs])
                return put.model_copy(update={"figure": other.id})
        return put

    def _still_stands(self, casualty: Figure, seen: Observations | None) -> bool:
        if casualty.miniature and figure_of(self._game.state.table, casualty.miniature):
            return False
        if seen and (miniature := seen.miniatures.get(casualty.miniature or "")):
            return miniature.is_seen and is_near(miniature.position, casualty.position)
        return casualty.id in self.miniature_positions

    def _assume_done(self, table: Table | None = None) -> None:
        self.miniature_positions = {figure.id: figure.position for figure in (table or self._game.shown.table).figures}

    def _note_whereabouts(self, seen: Observations) -> None:
        miniatures, state = seen.miniatures, self._game.shown
        for figure in state.table.figures:
            if (miniature := miniatures.get(figure.miniature or "")) and miniature.is_seen:
                self.miniature_positions[figure.id] = miniature.position
        for figure in state.removed:
            miniature = miniatures.get(figure.miniature or "")
            if miniature and (
                (miniature.is_lifted and miniature.id not in self.laid_down)
                or not is_near(miniature.position, self.miniature_positions.get(figure.id, miniature.position))
            ):
                self.miniature_positions.pop(figure.id, None)

    def _follow(self, figure: Figure, miniature: MiniatureObservation, before: MiniatureObservation | None) -> None:
        was_misplaced = before is None or not is_near(before.position, figure.position)
        if (
            was_misplaced
            and is_near(miniature.position, figure.position)
            and not self._is_ordered_to(figure, miniature)
        ):
            return
        was_laid_down = miniature.id in self.laid_down and math.dist(miniature.at, figure.at) <= LAYING_DOWN_SHIFT
        if was_laid_down and not self._is_ordered_to(figure, miniature):
            return
        # In battle, a miniature that is first seen out of place is shown as a chore, and is not recorded as a move.
        if before or self._rules.standing(self._game.state).round == 0:
            self.put(
                Placement(
                    figure=figure.id,
                    at=miniature.position,
                    heading=miniature.heading,
                    uncertainty=miniature.uncertainty,
                )
            )

    def _is_being_laid_down(self, miniature: MiniatureObservation) -> bool:
        figure, before = figure_of(self._game.state.table, miniature.id), self._miniatures.get(miniature.id)
        has_changed = not miniature.is_seen or (before is not None and _has_moved(before, miniature))
        return bool(figure and self._rules.may_lie_down(figure) and has_changed)

    def _is_ordered_to(self, figure: Figure, miniature: MiniatureObservation) -> bool:
        ghost = self._game.ask.ghost_of(figure.id)
        return bool(ghost and is_near(miniature.position, ghost))

    def _join(self, table: Table, miniature: MiniatureObservation) -> Iterator[Add | Set]:
        """Give a spare miniature to a figure nearby that has none or, during set-up, add it as a new figure."""
        state = self._game.state
        vacant = (figure for figure in table.figures if not figure.miniature)
        nearest = min(vacant, key=lambda figure: math.dist(figure.at, miniature.at), default=None)
        if nearest and math.dist(nearest.at, miniature.at) <= SPARE_REACH:
            spare = miniature.as_figure()
            body = spare.body | spare.model_dump(include={"heading", "uncertainty"})
            yield Set(
                figure=nearest.id,
                values=body | {"miniature": miniature.id},
                text="" if nearest.unit else f"{nearest.label} has its miniature.",
            )
        elif (
            self._rules.standing(state).is_setting_up
            and not self.is_paused
            and not miniature.miniature.is_blank
            and can_play(miniature.as_figure(), self._rules)
            and all(each.miniature != miniature.id for each in state.removed)
        ):
            yield self.enlist(miniature.as_figure())

    def _terrain_changes(self, seen: Observations) -> Iterator[Add | Set]:
        """Yield the facts for terrain that has been put down, moved or lifted off.

        Once the battle has begun, a lifted piece stays in the game, as it is only being got out of the way.
        """
        known = {piece.id: piece for piece in self._game.state.table.terrain}
        in_view = seen.terrain_in_view
        lifted = [each.piece for each in seen.terrain.values() if each.is_lifted]
        for piece in lifted if self._rules.standing(self._game.state).round == 0 else ():
            old = known.get(piece.id)
            if self._terrain.pop(piece.id, None) and old and not is_misplaced(old, piece):
                del known[piece.id]
                yield Set.terrain(known.values(), f"Off the table: {piece.label}.")
        self._terrain = {name: piece for name, piece in self._terrain.items() if name in known or name in in_view}
        for observation in in_view.values():
            piece = observation.piece
            old, before = known.get(piece.id), self._terrain.get(piece.id)
            has_changed = before is None or terrain_shift(before, piece) > TERRAIN_SHIFT
            if has_changed:
                self._terrain[piece.id] = piece
            if has_changed and (old is None or terrain_shift(old, piece) > TERRAIN_SHIFT):
                text = f"The {piece.label} {'has been moved' if old else 'is on the table'}."
                yield Add(terrain=observation.as_terrain(), text=text)


def figure_of(table: Table, miniature: str) -> Figure | None:
    return next((figure for figure in table.figures if figure.miniature == miniature), None)


def is_near(place: Position, other: Position) -> bool:
    return math.dist(place[:2], other[:2]) <= GHOST_TOLERANCE and abs(place[2] - other[2]) <= GHOST_TOLERANCE


def terrain_shift(old: Terrain, new: Terrain) -> float:
    """Return the inches that a piece has moved. It goes by the pose, because play can change an outline."""
    (old_at, old_heading), (at, heading) = old.pose, new.pose
    reach = max(math.dist(at, corner) for corner in new.outline)
    swing = 2 * reach * abs(math.sin(math.radians(heading - old_heading) / 2))
    return max(abs(old.elevation - new.elevation), math.dist(old_at, at) + swing)


def is_misplaced(piece: Terrain, seen: Terrain) -> bool:
    return terrain_shift(piece, seen) > GHOST_TOLERANCE


def _has_moved(before: MiniatureObservation, now: MiniatureObservation) -> bool:
    has_turned = not now.miniature.is_round and before.heading != now.heading
    return has_turned or math.dist(before.position, now.position) >= 0.05

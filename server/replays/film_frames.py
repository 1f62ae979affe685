"""A battle as the frames of a film: the map on the left, and the story on the right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw

from engine.replay.steps import ReplayStep
from engine.replay.summary import outcome
from server.replays.canvas import lengths_along, part_of
from server.replays.maps import GOLD, GROUND, HIT, PANEL, QUIET, RULE, SIDES, TEXT, MapPainter, routes_of
from server.replays.recording import Photo, Recording
from server.replays.text import Colour, font, wrapped
from vision.frames import Image

GLIDE_SECONDS, LAST_SECONDS = 0.6, 3.0
LETTERS_A_SECOND = 45
NARROWEST_PANEL = 0.3


@dataclass(frozen=True)
class Clip:
    """The frames for one step: its figures glide, and then the outcome is held."""

    gliding: list[Image]
    outcome: Image
    seconds: float


class FilmRenderer:
    def __init__(self, recording: Recording, size: tuple[int, int], frames_a_second: int) -> None:
        self._recording, (self._width, self._height) = recording, size
        self._glide_frames = round(GLIDE_SECONDS * frames_a_second)
        self._painter = MapPainter(recording.replay.start.size, (round(size[0] * (1 - NARROWEST_PANEL)), size[1]))

    def clips(self) -> Iterator[Clip]:
        recording, steps = self._recording, self._recording.steps
        photos = recording.table_photos()
        for number, step in enumerate(steps):
            before, is_last = max(0, number - 1), step is steps[-1]
            notes = [note.text for note in recording.notes if recording.step_for(note.moment) == number]
            ending = [f"{outcome(step.standing)}."] if is_last else []
            frame = self._panel(step, [*notes, *ending], number / max(1, len(steps) - 1))
            gliding = [self._framed(frame, each) for each in self._glide(steps[before], step, photos[before])]
            reading = min(6, 0.6 + sum(map(len, (*step.lines, *notes))) / LETTERS_A_SECOND)
            held = self._framed(frame, self._painter.outcome([step], photos[number]))
            yield Clip(gliding, held, reading + LAST_SECONDS if is_last else reading)

    def _glide(self, before: ReplayStep, step: ReplayStep, photo: Photo | None) -> Iterator[Image]:
        if not step.moves:
            return
        painter, routes = self._painter, routes_of([step])
        fallen = [casualty.figure for casualty in step.casualties]
        figures = [*step.table.figures, *fallen]
        ground, tags = painter.background(before.table, photo), painter.name_tags(step.table, fallen, routes)
        for figure in (each for each in figures if each.id not in routes):
            painter.figure(ground, figure, figure.at, is_solid=photo is None)
            painter.name(ground, figure, figure.at, tags)
        for share in (1 - np.cos(np.linspace(0, np.pi, self._glide_frames, endpoint=False))) / 2:
            picture = ground.copy()
            for figure in (each for each in figures if each.id in routes):
                so_far = part_of(routes[figure.id], share * lengths_along(routes[figure.id])[-1])
                painter.arrow(picture, so_far, SIDES[figure.side], figure.base.reach)
                painter.figure(picture, figure, tuple(so_far[-1]), is_solid=True)
                painter.name(picture, figure, tuple(so_far[-1]), tags)
            yield picture

    def _framed(self, panel: Image, table: Image) -> Image:
        frame, top = panel.copy(), (self._height - table.shape[0]) // 2
        frame[top : top + table.shape[0], : table.shape[1]] = table
        return frame

    def _panel(self, step: ReplayStep, asides: Sequence[str], progress: float) -> Image:
        picture = Pillow.new("RGB", (self._width, self._height), GROUND)
        pen, em = ImageDraw.Draw(picture), self._height // 34
        left, right, foot = self._painter.canvas.width + em, self._width - em, self._height - 4 * em
        pen.rectangle((self._painter.canvas.width, 0, self._width, self._height), PANEL)
        y = float(em)

        def write(text: str, size: float, colour: Colour, *, is_bold: bool = False) -> None:
            nonlocal y
            face = font(round(size * em), is_bold=is_bold)
            for line in wrapped(text, face, right - left):
                if y + 1.3 * face.size < foot:
                    pen.text((left, y), line, colour, face)
                y += 1.3 * face.size
            y += 0.45 * face.size

        write(self._recording.title, 0.9, QUIET)
        write(step.heading, 1.15, TEXT, is_bold=True)
        size = 1 if len(step.lines) + len(asides) < 10 else 0.75
        for line in step.lines:
            write(line, size, TEXT)
        for line in asides:
            write(line, size, GOLD)
        dice = [(die, roll.needs) for roll in step.dice for die in roll.dice]
        for x, (die, needs) in zip(range(left, right - 2 * em, round(2.3 * em)), dice, strict=False):
            colour = TEXT if needs is None else HIT if die >= needs else QUIET
            pen.rounded_rectangle((x, foot, x + 2 * em, foot + 2 * em), em / 3, outline=colour, width=2)
            pen.text((x + em, foot + em), str(die), colour, font(em, is_bold=True), anchor="mm")
        bar = self._height - em
        pen.line((left, bar, right, bar), RULE, 3)
        pen.line((left, bar, left + progress * (right - left), bar), HIT, 3)
        return np.asarray(picture)

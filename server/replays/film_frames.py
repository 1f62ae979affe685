"""A battle as the frames of a film: the map on the left, and the story on the right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw

from engine.replay.drawings import arrows, outcomes
from engine.replay.steps import ReplayStep
from engine.replay.summary import outcome
from server.pictures.colours import Colour
from server.pictures.typeface import Typeface
from server.replays.canvas import Canvas
from server.replays.maps import RULE, moving_maps, still_map
from server.replays.palette import PALETTE
from server.replays.recording import Recording
from server.replays.text import wrapped
from vision.frames import Image

GLIDE_SECONDS, LAST_SECONDS = 0.6, 3.0
LETTERS_A_SECOND = 45
NARROWEST_PANEL = 0.3
PANEL = 20, 23, 28
TEXT, QUIET, HIT = PALETTE["text"], PALETTE["quiet"], PALETTE["open"]


@dataclass(frozen=True)
class Clip:
    """The frames for one step: its figures glide, and then the outcome is held."""

    gliding: list[Image]
    outcome: Image
    seconds: float


class FilmRenderer:
    def __init__(self, recording: Recording, size: tuple[int, int], frames_a_second: int) -> None:
        self._recording, (self._width, self._height) = recording, size
        angles = np.linspace(0, np.pi, round(GLIDE_SECONDS * frames_a_second), endpoint=False)
        self._glide_shares = (1 - np.cos(angles)) / 2
        self._canvas = Canvas(recording.replay.start.size, (round(size[0] * (1 - NARROWEST_PANEL)), size[1]))

    def clips(self) -> Iterator[Clip]:
        recording, steps = self._recording, self._recording.steps
        photos = recording.table_photos()
        for number, step in enumerate(steps):
            is_last, notes, table = step is steps[-1], recording.notes_on(number), recording.display_list_after(step)
            ending = [f"{outcome(step.standing)}."] if is_last else []
            frame = self._panel(step, [*notes, *ending], number / max(1, len(steps) - 1))
            maps = moving_maps(self._canvas, table, step, photos[number - 1], self._glide_shares) if step.moves else ()
            gliding = [self._framed(frame, each) for each in maps]
            reading = min(6, 0.6 + sum(map(len, (*step.lines, *notes))) / LETTERS_A_SECOND)
            held = self._framed(frame, still_map(self._canvas, table, [*outcomes(step), *arrows(step)], photos[number]))
            yield Clip(gliding, held, reading + LAST_SECONDS if is_last else reading)

    def _framed(self, panel: Image, table: Image) -> Image:
        frame, top = panel.copy(), (self._height - table.shape[0]) // 2
        frame[top : top + table.shape[0], : table.shape[1]] = table
        return frame

    def _panel(self, step: ReplayStep, asides: Sequence[str], progress: float) -> Image:
        picture = Pillow.new("RGB", (self._width, self._height), PALETTE["ground"])
        pen, em = ImageDraw.Draw(picture), self._height // 34
        left, right, foot = self._canvas.width + em, self._width - em, self._height - 4 * em
        pen.rectangle((self._canvas.width, 0, self._width, self._height), PANEL)
        y = float(em)

        def write(text: str, size: float, colour: Colour, *, is_bold: bool = False) -> None:
            nonlocal y
            face = Typeface(round(size * em), is_bold=is_bold)
            for line in wrapped(text, face, right - left):
                if y + 1.3 * face.size < foot:
                    face.write(pen, (left, y), line, fill=colour)
                y += 1.3 * face.size
            y += 0.45 * face.size

        write(self._recording.title, 0.9, QUIET)
        write(step.heading, 1.15, TEXT, is_bold=True)
        size = 1 if len(step.lines) + len(asides) < 10 else 0.75
        for line in step.lines:
            write(line, size, TEXT)
        for line in asides:
            write(line, size, PALETTE["cover"])
        dice = [(die, roll.needs) for roll in step.dice for die in roll.dice]
        for x, (die, needs) in zip(range(left, right - 2 * em, round(2.3 * em)), dice, strict=False):
            colour = TEXT if needs is None else HIT if die >= needs else QUIET
            pen.rounded_rectangle((x, foot, x + 2 * em, foot + 2 * em), em / 3, outline=colour, width=2)
            Typeface(em, is_bold=True).write_centred(pen, (x + em, foot + em), str(die), fill=colour)
        bar = self._height - em
        pen.line((left, bar, right, bar), RULE, 3)
        pen.line((left, bar, left + progress * (right - left), bar), HIT, 3)
        return np.asarray(picture)

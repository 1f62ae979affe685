"""Measures and draws a line of text on a picture, with each letter in a font that has it."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from PIL import ImageDraw, ImageFont

from vision.printing.fonts import runs, usual_font


@dataclass(frozen=True)
class Typeface:
    size: int
    is_bold: bool = False

    def width(self, text: str) -> float:
        return sum(_font(run.font, self.size).getlength(run.text) for run in runs(text, is_bold=self.is_bold))

    def write(self, pen: ImageDraw.ImageDraw, top_left: tuple[float, float], text: str, **style: Any) -> None:
        """Draw the text. `style` is as for Pillow's `text`."""
        x, baseline = top_left[0], top_left[1] + self._metrics[0]
        for run in runs(text, is_bold=self.is_bold):
            font = _font(run.font, self.size)
            pen.text((x, baseline), run.text, font=font, anchor="ls", **style)
            x += font.getlength(run.text)

    def write_centred(self, pen: ImageDraw.ImageDraw, middle: tuple[float, float], text: str, **style: Any) -> None:
        self.write(pen, (middle[0] - self.width(text) / 2, middle[1] - sum(self._metrics) / 2), text, **style)

    @property
    def _metrics(self) -> tuple[int, int]:
        """The ascent and the descent."""
        return _font(usual_font(is_bold=self.is_bold), self.size).getmetrics()


@lru_cache(maxsize=64)
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)

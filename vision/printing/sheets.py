"""Draws cutouts and the calibration board on pages, at their true size."""

from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Literal

import numpy as np
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from calibration.boards import Board
from engine.table.records import MM_PER_INCH, InputError, Point
from vision.kit import Tag
from vision.printing.cutouts import Cutout, Words
from vision.printing.fonts import missing_letters_warning, runs
from vision.reading.codes import code_bits, dictionary

Paper = Literal["a4", "letter"]
PAPERS: dict[Paper, Point] = {"a4": (210, 297), "letter": (215.9, 279.4)}
MARGIN, FOOTER, GAP = 13, 22, 6
RULER_MM = 150

BOARD_SQUARES, BOARD_SQUARE_MM, BOARD_MARKER_MM = (5, 7), 32, 24
BOARD_DICTIONARY = "DICT_6X6_50"
"""No standard kit uses this dictionary, so holding the board over the table brings no figure onto it."""

CUTTING = "Cut on the dotted lines. Hold strips under bases, and tags on terrain, with poster putty."
MOUNTING = "Lens calibration board. Tape it to something flat and stiff."


def printed_board() -> Board:
    return Board(BOARD_SQUARES, BOARD_SQUARE_MM, BOARD_MARKER_MM, dictionary(BOARD_DICTIONARY))


def pdf_of(cutouts: Sequence[Cutout], codes: str, paper: Paper, *, with_board: bool = False) -> bytes:
    """Return a PDF of the cutouts. `codes` names their dictionary."""
    pages, file = pack(cutouts, paper), BytesIO()
    canvas = Canvas(file, pagesize=(PAPERS[paper][0] * mm, PAPERS[paper][1] * mm), invariant=True)
    canvas.setTitle("Tablesight tags")
    canvas.setViewerPreference("PrintScaling", "None")
    page_count = len(pages) + 1 if with_board else len(pages)
    for number in range(page_count):
        canvas.scale(mm, mm)
        if number < len(pages):
            for cutout, corner in pages[number]:
                _draw_cutout(canvas, cutout, corner, codes)
        else:
            _draw_board(canvas, paper)
        purpose = CUTTING if number < len(pages) else MOUNTING
        _draw_footer(canvas, paper, f"{purpose} Page {number + 1} of {page_count}.")
        if number < len(pages) and (warning := missing_letters_in([cutout for cutout, _ in pages[number]])):
            width, height = PAPERS[paper]
            write(canvas, Words(warning, (width / 2, height - MARGIN + 5), 2.7, width - 2 * MARGIN))
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def missing_letters_in(cutouts: Sequence[Cutout]) -> str | None:
    return missing_letters_warning(words.text for cutout in cutouts for words in cutout.words)


def pack(cutouts: Sequence[Cutout], paper: Paper) -> list[list[tuple[Cutout, Point]]]:
    """Lay cutouts out on pages, in rows, tallest first. Each is returned with its lower left corner."""
    right, top, bottom = PAPERS[paper][0] - MARGIN, PAPERS[paper][1] - MARGIN, MARGIN + FOOTER
    pages: list[list[tuple[Cutout, Point]]] = []
    x, row_top, next_top = right, 0.0, 0.0
    for cutout in sorted(cutouts, key=lambda each: -round(each.size[1])):
        width, height = cutout.size
        if width > right - MARGIN or height > top - bottom:
            tag = cutout.tags[0]
            raise InputError(f"tag {tag.tag} is {tag.size_mm:g} mm wide, and with its margin does not fit on the page")
        if x + width > right:
            x, row_top = MARGIN, next_top
        if row_top - height < bottom:
            x, row_top, next_top = MARGIN, top, top
            pages.append([])
        pages[-1].append((cutout, (x, row_top - height)))
        x, next_top = x + width + GAP, min(next_top, row_top - height - GAP)
    return pages


def _draw_cutout(canvas: Canvas, cutout: Cutout, corner: Point, codes: str) -> None:
    left, bottom, *_ = cutout.bounds
    canvas.saveState()
    canvas.translate(corner[0] - left, corner[1] - bottom)
    for tag in cutout.tags:
        _draw_tag(canvas, tag, codes)
    for words in cutout.words:
        write(canvas, words)
    canvas.setLineWidth(0.15)
    canvas.lines(list(_crop_marks(cutout)))
    canvas.setStrokeGray(0.5)
    for guide in cutout.guides:
        canvas.lines(np.hstack([guide[:-1], guide[1:]]).tolist())
    # A detector would take a solid line round a tag for the tag's own edge.
    canvas.setStrokeGray(0.6)
    canvas.setDash([0.35, 1.1])
    canvas.rect(left, bottom, *cutout.size)
    canvas.restoreState()


def _crop_marks(cutout: Cutout) -> Iterator[tuple[float, float, float, float]]:
    left, bottom, right, top = cutout.bounds
    for (x, out_x), (y, out_y) in product(((left, -1), (right, 1)), ((bottom, -1), (top, 1))):
        yield x + 0.8 * out_x, y, x + 2.6 * out_x, y
        yield x, y + 0.8 * out_y, x, y + 2.6 * out_y


def _draw_tag(canvas: Canvas, tag: Tag, codes: str) -> None:
    """Draw a tag as one path, since separate squares can show hairlines between them."""
    is_black = np.pad(code_bits(codes)[tag.tag, 0], 1) == 0
    cell = tag.size_mm / len(is_black)
    canvas.saveState()
    canvas.translate(*tag.offset_mm)
    canvas.rotate(tag.turn)
    path = canvas.beginPath()
    for row, column in np.argwhere(is_black).tolist():
        path.rect(column * cell - tag.size_mm / 2, tag.size_mm / 2 - (row + 1) * cell, cell, cell)
    canvas.drawPath(path, stroke=0, fill=1)
    canvas.restoreState()


def _draw_board(canvas: Canvas, paper: Paper) -> None:
    """Draw the board in OpenCV's layout, with black at the top left and the markers in reading order."""
    (across, down), side = BOARD_SQUARES, BOARD_SQUARE_MM
    left, top = (PAPERS[paper][0] - across * side) / 2, (PAPERS[paper][1] + FOOTER + down * side) / 2
    for row, column in product(range(down), range(across)):
        x, y = left + column * side, top - (row + 1) * side
        if (row + column) % 2:
            code, middle = (row * across + column) // 2, (x + side / 2, y + side / 2)
            _draw_tag(canvas, Tag(tag=code, size_mm=BOARD_MARKER_MM, offset_mm=middle), BOARD_DICTIONARY)
        else:
            canvas.rect(x, y, side, side, stroke=0, fill=1)


def _draw_footer(canvas: Canvas, paper: Paper, purpose: str) -> None:
    width = PAPERS[paper][0]
    left, y = (width - RULER_MM) / 2, MARGIN + 11
    canvas.setLineWidth(0.15)
    canvas.line(left, y, left + 6 * MM_PER_INCH, y)
    for step in range(RULER_MM + 1):
        canvas.line(left + step, y, left + step, y + (3 if step % 10 == 0 else 2 if step % 5 == 0 else 1.2))
        if step % 10 == 0:
            write(canvas, Words(f"{step // 10}{' cm' if step == RULER_MM else ''}", (left + step, y + 4.6), 2.4, 10))
    for quarter in range(25):
        x = left + quarter * MM_PER_INCH / 4
        canvas.line(x, y, x, y - (1.5 if quarter % 4 else 3))
        if quarter % 4 == 0:
            write(canvas, Words(f'{quarter // 4}"', (x, y - 4.6), 2.4, 10))
    check = "Print at 100% (Actual size) on matt paper, and check this ruler against a real one."
    for line, text in enumerate((check, purpose)):
        write(canvas, Words(text, (width / 2, y - 8.5 - 3.6 * line), 2.7, width - 2 * MARGIN))


def write(canvas: Canvas, words: Words) -> None:
    text = words.text
    size = float(np.clip(words.width / max(_width(text), 1e-9), 0.75 * words.size, words.size))
    while size * _width(text) > words.width + 1e-6 and len(text) > 1:
        text = text[:-2] + "…"
    line = canvas.beginText(words.at[0] - size * _width(text) / 2, words.at[1] - 0.36 * size)
    for run in runs(text):
        line.setFont(registered(run.font), size)
        line.textOut(run.text)
    canvas.drawText(line)


def _width(text: str) -> float:
    """Return the width of a text at size 1."""
    return sum(stringWidth(run.text, registered(run.font), 1) for run in runs(text))


@cache
def registered(font: Path) -> str:
    """Load a font into ReportLab, and return the name that it has there."""
    registerFont(TTFont(font.stem, str(font)))
    return font.stem

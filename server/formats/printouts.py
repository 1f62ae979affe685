"""Renders a form's printout as a PDF."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from xml.sax.saxutils import escape, quoteattr

from reportlab.lib import colors
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Image, KeepTogether, Paragraph, SimpleDocTemplate, Table

from engine.play.forms import Printout, Section
from vision.printing.fonts import missing_letters_warning, runs, usual_font
from vision.printing.sheets import PAPERS, Paper, registered

MARGIN, PORTRAIT_SIDE = 14 * mm, 22 * mm


def pdf_of(printout: Printout, paper: Paper, portraits: Mapping[str, bytes] | None = None) -> bytes:
    """Return the PDF. `portraits` has a JPEG for the subjects of some of the sections."""
    file, (width, height) = BytesIO(), PAPERS[paper]
    document = SimpleDocTemplate(
        file, pagesize=(width * mm, height * mm), title=printout.title, invariant=True,
        leftMargin=MARGIN, rightMargin=MARGIN, topMargin=MARGIN, bottomMargin=MARGIN,
    )  # fmt: skip
    story: list[Flowable] = [_paragraph(printout.title, 20), *(_paragraph(line, 10) for line in printout.lines)]
    if warning := missing_letters_warning(_texts(printout)):
        story.insert(0, _paragraph(warning, 9))
    for section in printout.sections:
        heading: list[Flowable] = [
            _paragraph(section.title, 12, above=10),
            *(_paragraph(line, 9) for line in section.lines),
        ]
        if portraits and section.subject and section.subject in portraits:
            heading = [_beside_portrait(portraits[section.subject], heading, document.width - 12)]
        story.append(KeepTogether([*heading, _table(section, document.width - 12)]))
    document.build(story)
    return file.getvalue()


def _paragraph(text: str, size: float, above: float = 0) -> Paragraph:
    style = ParagraphStyle(
        "", fontName=registered(usual_font()), fontSize=size, leading=1.3 * size, spaceBefore=above, spaceAfter=3
    )
    return Paragraph("<br/>".join(_markup(line) for line in text.split("\n")), style)


def _markup(line: str) -> str:
    return "".join(f"<font name={quoteattr(registered(run.font))}>{escape(run.text)}</font>" for run in runs(line))


def _texts(printout: Printout) -> Iterator[str]:
    yield from (printout.title, *printout.lines)
    for section in printout.sections:
        yield from (section.title, *section.lines, *(cell for row in section.rows for cell in row))


def _beside_portrait(jpeg: bytes, heading: list[Flowable], width: float) -> Table:
    return Table(
        [[Image(BytesIO(jpeg), PORTRAIT_SIDE, PORTRAIT_SIDE), heading]],
        [PORTRAIT_SIDE, width - PORTRAIT_SIDE],
        style=[("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (0, 0), 0)],
        spaceBefore=10,
        splitInRow=1,
    )


def _table(section: Section, width: float) -> Table:
    shares = section.columns.values()
    return Table(
        [[_paragraph(cell, 8) for cell in row] for row in (tuple(section.columns), *section.rows)],
        [width * share / sum(shares) for share in shares],
        repeatRows=1,
        style=[
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("BACKGROUND", (0, 0), (-1, 0), colors.Color(0.9, 0.9, 0.9)),
            ("LINEBELOW", (0, 0), (-1, -1), 0.3, colors.grey),
            ("LEFTPADDING", (0, 0), (-1, -1), 3),
            ("RIGHTPADDING", (0, 0), (-1, -1), 3),
        ],
    )

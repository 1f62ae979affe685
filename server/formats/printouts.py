"""Renders a form's printout as a PDF."""

from io import BytesIO
from xml.sax.saxutils import escape

from reportlab.lib import colors
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, KeepTogether, Paragraph, SimpleDocTemplate, Table

from engine.play.forms import Printout, Section
from vision.printing.sheets import PAPERS, Paper, font, printable

MARGIN = 14 * mm


def pdf_of(printout: Printout, paper: Paper) -> bytes:
    file, (width, height) = BytesIO(), PAPERS[paper]
    document = SimpleDocTemplate(
        file, pagesize=(width * mm, height * mm), title=printout.title, invariant=True,
        leftMargin=MARGIN, rightMargin=MARGIN, topMargin=MARGIN, bottomMargin=MARGIN,
    )  # fmt: skip
    story: list[Flowable] = [_paragraph(printout.title, 20), *(_paragraph(line, 10) for line in printout.lines)]
    for section in printout.sections:
        heading = [_paragraph(section.title, 12, above=10), *(_paragraph(line, 9) for line in section.lines)]
        story.append(KeepTogether([*heading, _table(section, document.width - 12)]))
    document.build(story)
    return file.getvalue()


def _paragraph(text: str, size: float, above: float = 0) -> Paragraph:
    style = ParagraphStyle(
        "", fontName=font().fontName, fontSize=size, leading=1.3 * size, spaceBefore=above, spaceAfter=3
    )
    return Paragraph("<br/>".join(escape(printable(line)) for line in text.split("\n")), style)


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

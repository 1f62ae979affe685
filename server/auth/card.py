"""Shows the address and the pairing code on a terminal, as a QR code and on a card to print."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
import segno
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from server.auth.addresses import pairing_link
from vision.frames import Image
from vision.printing.cutouts import Words
from vision.printing.sheets import PAPERS, Paper, write

WIDTH, HEIGHT, QR_SIDE = 148, 105, 46
BLACK_ON_WHITE, PLAIN = "\x1b[30;107m", "\x1b[0m"
HALF_BLOCKS = " ▄▀█"


def for_a_terminal(addresses: Sequence[str], code: str) -> str:
    """Draw each address's pairing link as a QR code in text: black on white, as many phones cannot read the reverse."""
    squares = [_cells(pairing_link(address, code), border=2) for address in addresses]
    height = max(map(len, squares)) + 1
    cells = np.hstack([np.pad(square, ((0, height - len(square)), (1, 1))) for square in squares])
    pairs = 2 * cells[::2] + cells[1::2]
    picture = [f"{BLACK_ON_WHITE}{''.join(HALF_BLOCKS[pair] for pair in row)}{PLAIN}" for row in pairs]
    which = "the left one, or on older Android the right" if len(addresses) > 1 else "that"
    return "\n".join([*picture, f"Scan {which}.", f"Or open {' or '.join(addresses)} and type {code}"])


def as_svg(link: str) -> bytes:
    file = BytesIO()
    segno.make_qr(link, error="m").save(file, kind="svg", light="#fff", omitsize=True)
    return file.getvalue()


def as_pdf(addresses: Sequence[str], code: str, paper: Paper = "a4") -> bytes:
    file, (page_width, page_height) = BytesIO(), PAPERS[paper]
    canvas = Canvas(file, pagesize=(page_width * mm, page_height * mm), invariant=True)
    canvas.setTitle("Tablesight pairing card")
    canvas.scale(mm, mm)
    canvas.translate((page_width - WIDTH) / 2, page_height - HEIGHT - 30)
    lines = [
        ("Tablesight", 96, 8),
        ("Join the same Wi-Fi, then scan a square, or open its address and type the code.", 87, 3.2),
        (code, 17, 9),
        ("Whoever has this card can see through the camera. Keep it at home.", 7, 3),
    ]
    for text, y, size in lines:
        write(canvas, Words(text, (WIDTH / 2, y), size, WIDTH - 10))
    for number, address in enumerate(addresses):
        x = WIDTH * (number + 0.5) / len(addresses)
        _draw_qr(canvas, pairing_link(address, code), x - QR_SIDE / 2, 80)
        write(canvas, Words(address.removesuffix("/"), (x, 27.5), 3.6, WIDTH / len(addresses) - 6))
    canvas.setLineWidth(0.15)
    canvas.setDash([0.35, 1.1])
    canvas.rect(0, 0, WIDTH, HEIGHT)
    canvas.save()
    return file.getvalue()


def _draw_qr(canvas: Canvas, link: str, left: float, top: float) -> None:
    cells, path = _cells(link, border=0), canvas.beginPath()
    side = QR_SIDE / len(cells)
    for row, column in np.argwhere(cells).tolist():
        path.rect(left + column * side, top - (row + 1) * side, side, side)
    canvas.drawPath(path, stroke=0, fill=1)


def _cells(link: str, border: int) -> Image:
    return np.pad(np.array(segno.make_qr(link, error="m").matrix, int), border)

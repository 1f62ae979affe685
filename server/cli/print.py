"""Prints a kit's tags."""

from pathlib import Path

import click

from engine.play.wording import counted
from engine.table.records import InputError
from server.cli.options import FILE
from server.formats.files import about, read, write
from vision.kit import Kit
from vision.printing.cutouts import cutouts
from vision.printing.sheets import PAPERS, Paper, missing_letters_in, pdf_of


@click.command("print")
@click.argument("kit_file", metavar="KIT", type=FILE)
@click.option("--out", required=True, type=FILE, help="The PDF to write.")
@click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True)
@click.option("--board", is_flag=True, help="Add the board for calibrating a lens.")
@click.option(
    "--tag", "codes", type=int, multiple=True, help="Print only the piece with this number. Repeat it for more."
)
def print_kit(kit_file: Path, out: Path, paper: Paper, board: bool, codes: tuple[int, ...]) -> None:
    """Print a kit's tags at their true size, ready to cut out."""
    kit = read(kit_file, Kit)
    if out.resolve() == kit_file.resolve():
        raise InputError(f"{out}: --out would overwrite the kit")
    if unknown := sorted(set(codes) - kit.codes):
        raise InputError(f"{kit_file}: it has no tag {unknown[0]}")
    pieces = cutouts(kit, codes or None)
    with about(kit_file):
        pdf = pdf_of(pieces, kit.dictionary, paper, with_board=board)
    write(out, pdf)
    if warning := missing_letters_in(pieces):
        click.echo(warning, err=True)
    wrote = f"Wrote {counted(len(pieces), 'piece')} to {out}."
    click.echo(f"{wrote} Print it at 100%, and check the ruler at the foot of each page.")

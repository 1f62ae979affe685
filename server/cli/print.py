"""Prints a kit's tags."""

from pathlib import Path

import click

from engine.table.records import InputError
from server.cli.options import FILE
from server.formats.files import about, read, write
from vision.kit import Kit
from vision.printing.cutouts import cutouts
from vision.printing.sheets import PAPERS, Paper, pdf_of


@click.command("print")
@click.argument("kit_file", metavar="KIT", type=FILE)
@click.option("--out", required=True, type=FILE, help="The PDF to write.")
@click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True)
@click.option("--board", is_flag=True, help="Add the board for calibrating a lens.")
def print_kit(kit_file: Path, out: Path, paper: Paper, board: bool) -> None:
    """Print every tag of a kit at its true size, ready to cut out."""
    kit = read(kit_file, Kit)
    if out.resolve() == kit_file.resolve():
        raise InputError(f"{out}: --out would overwrite the kit")
    pieces = cutouts(kit)
    with about(kit_file):
        pdf = pdf_of(pieces, kit.dictionary, paper, with_board=board)
    write(out, pdf)
    click.echo(f"Wrote {len(pieces)} pieces to {out}. Print it at 100%, and check the ruler at the foot of each page.")

"""Shows, exports and lists recorded battles."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

import click

from engine.play.state import State
from engine.play.wording import counted, inches
from engine.replay.summary import outcome, summary_of
from engine.table.records import InputError
from server.cli.data_folder import as_its_owner, data_option, database_path
from server.cli.options import FILE, json_option, warn
from server.replays.recording import Recording
from server.replays.replay_file import read_replay
from server.storage.store import Store


@click.group()
def replay() -> None:
    """Look into a recorded battle, or make a web page, film or report of it."""


@replay.command()
@click.argument("file", type=FILE)
@json_option
def show(file: Path, as_json: bool) -> None:
    """Say how the battle in a replay FILE went."""
    recording = read_replay(file, warn)
    log, summary = recording.replay.log, summary_of(recording.steps)
    standing = next((entry.standing for entry in reversed(log) if entry.standing), recording.steps[-1].standing)
    facts = [fact for entry in log for fact in entry.facts]
    if as_json:
        heading = {"rules": recording.replay.rules, "name": recording.title, "events": len(facts)}
        ending = {"rounds": standing.round, "result": standing.result}
        table = State(recording.replay.start).after(facts).table.as_json()
        click.echo(json.dumps(heading | ending | {"table": table, "figures": [*map(asdict, summary.figures)]}))
        return
    click.echo(f"{_printable(recording.title)} ({_printable(recording.replay.rules)}). {outcome(standing)}.")
    counts = {"event": len(facts), "photo": len(recording.photos), "note": len(recording.notes)}
    click.echo(f"{', '.join(counted(number, thing) for thing, number in counts.items())}.\n")
    width = max((len(each.name) for each in summary.figures), default=0)
    click.echo(f"{'':{width}}   Moved Shots Hits  Kills  Dice that succeeded")
    for each in summary.figures:
        numbers = f"{inches(each.distance):>7} {each.shots:5} {each.hits:4} {each.felled:6}"
        click.echo(f"{_printable(each.name):{width}} {numbers}  {each.luck!s:30}{each.fate}".rstrip())


@replay.command("export")
@click.argument("file", type=FILE, required=False)
@click.option("--out", type=FILE, required=True, metavar="NAME", help="It ends in .html, .mp4, .gif, .md or .json.")
@click.option("--battle", type=click.IntRange(1, 2**62), metavar="N", help="In place of FILE: one from `replay list`.")
@data_option
@click.option("--drawn", is_flag=True, help="Draw the table, and leave out the camera's photos of it.")
@click.option("--own-photos", is_flag=True, help="Put in your eye-level photos, which may show the room.")
def export_replay(file: Path | None, out: Path, battle: int | None, data: Path, drawn: bool, own_photos: bool) -> None:
    """Make a replay FILE into a web page, a film or a report."""
    from server.replays.exports import SUFFIXES, export

    if out.suffix.lower() not in SUFFIXES:
        raise InputError(f"{out}: the name must end in one of {', '.join(SUFFIXES)}")
    if file and battle is None:
        recording = read_replay(file, warn)
        if out.exists() and out.samefile(file):
            raise InputError(f"{out}: that is the replay itself; choose another name")
    elif battle and not file:
        with _library(data) as store:
            recording = Recording.stored(store, battle)
    else:
        raise InputError("give either a replay FILE or --battle")
    with click.progressbar(length=100, label="Exporting", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        kept = recording.keeping(table=not drawn, eye_level=own_photos)
        warnings = export(kept, out, lambda share: bar.update(int(100 * share) - bar.pos))
        bar.update(100 - bar.pos)
    for warning in warnings:
        warn(f"{out}: {warning}")
    click.echo(f"Wrote {out}")


@replay.command("list")
@click.argument("words", nargs=-1)
@data_option
def list_battles(words: tuple[str, ...], data: Path) -> None:
    """List the library's battles, or those that mention all the WORDS."""
    with _library(data) as store:
        listings = store.battle_index.page(" ".join(words), limit=-1)
    for each in listings:
        damage = f" {each.card.damage}." if each.card.damage else ""
        click.echo(f"{each.id:5}  {each.played}  {_printable(each.name)}. {outcome(each.card.standing)}.{damage}")
    if not listings:
        click.echo("There are none.")


@contextmanager
def _library(data: Path) -> Iterator[Store]:
    with as_its_owner(data), closing(Store(database_path(data).parent)) as store:
        if store.notice:
            warn(store.notice)
        yield store


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)

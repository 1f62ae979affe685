"""Simulates whole battles."""

import json
import statistics
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from engine.play.log import Replay
from engine.play.ruleset import RuleSet
from engine.play.simulation import Simulated, simulate
from engine.table.pieces import Table
from engine.table.records import InputError
from server.cli.batches import MAX_FAULTS_SHOWN, SEED, play_all
from server.cli.options import FILE, json_option, warn
from server.cli.rules import rules_option
from server.formats.files import read_table, writing
from server.replays.recording import Recording
from server.replays.replay_file import write_replay


@click.command("simulate")
@rules_option
@click.option("--table", "table_file", type=FILE, help="A side that it lacks is rolled for. [default: made-up tables]")
@click.option(
    "--scenario",
    metavar="NAME",
    help="Five Parsecs' opposition, Tactics' scenario or objective, or FUBAR's army. [default: rolled for]",
)
@click.option("--games", type=click.IntRange(1, 100_000), default=10, show_default=True)
@click.option("--seed", type=SEED, default=0, show_default=True, metavar="N", help="Each next game adds 1.")
@click.option("--jobs", type=click.IntRange(1, 256), help="How many games at once. [default: one a core]")
@click.option("--record", type=FILE, metavar="DIR", help="Write a replay file for each game there.")
@json_option
def simulate_games(
    rules: RuleSet,
    table_file: Path | None,
    scenario: str | None,
    games: int,
    seed: int,
    jobs: int | None,
    record: Path | None,
    as_json: bool,
) -> None:
    """Play battles with a stand-in for you, and check that no rule was broken."""
    table = read_table(table_file, rules, warn) if table_file else None
    if record:
        try:
            record.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{record}: it cannot be used as a folder: {error.strerror}") from None
    played = play_all(partial(_play, rules, table, scenario, record), range(seed, seed + games), jobs)

    results = Counter(game.result for game in played)
    faults = [f"seed {game.seed}, {fault}" for game in played for fault in game.faults]
    wins = {side: results[side] for side in ("player", "enemy", "draw")}
    finished, rounds = sum(wins.values()), round(statistics.mean(game.rounds for game in played), 2)
    if as_json:
        unfinished = [game.seed for game in played if not game.result]
        report = {"games": games, "finished": finished, "wins": wins, "mean_rounds": rounds}
        click.echo(json.dumps(report | {"unfinished": unfinished, "faults": faults}))
    else:
        click.echo(f"{finished} of {games} finished, in {rounds:g} rounds on average.")
        click.echo(f"Won {wins['player']}, lost {wins['enemy']}, drawn {wins['draw']}.")
        click.echo("\n".join(faults[:MAX_FAULTS_SHOWN]) or "No rule was broken.")


def _play(rules: RuleSet, table: Table | None, scenario: str | None, record: Path | None, seed: int) -> Simulated:
    game = simulate(rules, table, scenario, seed)
    if record:
        replay = Replay(rules=rules.name, seed=seed, start=game.start, log=tuple(game.log))
        with writing(record / f"{rules.name}-{seed}.json") as temporary, temporary.open("wb") as file:
            write_replay(Recording(replay), file)
    return replace(game, log=[])

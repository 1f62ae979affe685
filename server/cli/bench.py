"""Measures how fast this computer is at Tablesight's work."""

import json
import os
import platform
import statistics
import sys
from pathlib import Path

import click

from engine.play.ruleset import RuleSet
from server.appliance.machine import check_machine, model
from server.bench.scenes import DEFAULT_SCENE, SENSOR, render_footage
from server.bench.timing import play_times, scan_times
from server.cli.options import json_option
from server.cli.rules import rules_option

WORK = {
    "first": "Finding the table",
    "moved": "A frame in which a figure has moved",
    "still": "A frame in which nothing has",
    "tap": "A tap, with the AI's thinking",
    "saving": "Saving it",
    "figure": "A figure's ranges, reach and sight",
}


@click.command()
@click.option("--rounds", type=click.IntRange(1, 1000), default=3, show_default=True, help="More will warm it up.")
@rules_option
@json_option
def bench(rounds: int, rules: RuleSet, as_json: bool) -> None:
    """Time the camera's work, the AI and the disk on made-up tables. It needs no camera."""
    folder = Path.home()
    with click.progressbar(length=rounds + 2, label="Timing", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        footage, scans = render_footage(DEFAULT_SCENE), []
        for _ in range(rounds):
            bar.update(1)
            scans.append(scan_times(footage))
        bar.update(1)
        times = {kind: [each[kind] for each, _ in scans] for kind in scans[0][0]} | play_times(rules, folder)
        bar.update(1)
    computer = f"{model() or platform.machine()} with {os.cpu_count()} cores"
    placed = min(count for _, count in scans)
    readings = {each.title: each.reading for each in check_machine(folder) if each.title != "Storage"}
    ms = {
        kind: {"mean": round(statistics.mean(each), 1), "slowest": round(max(each), 1)} for kind, each in times.items()
    }
    if as_json:
        report = {"computer": computer, "ms": ms, "figures": DEFAULT_SCENE.figures, "figures_placed": placed}
        click.echo(json.dumps(report | {title.lower(): reading for title, reading in readings.items()}))
        return
    click.echo(f"{computer}, on drawn frames of {SENSOR[0]} x {SENSOR[1]}\n\n{'Mean':>46}{'Slowest':>11}")
    for kind, work in WORK.items():
        click.echo(f"{work:36}{ms[kind]['mean']:7.0f} ms{ms[kind]['slowest']:8.0f} ms")
    click.echo(f'\n{placed} of {DEFAULT_SCENE.figures} figures were placed within 0.05".')
    for title, reading in readings.items():
        click.echo(f"{title} afterwards: {reading}")

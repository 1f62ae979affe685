"""Prints the result of `measure` or `next`."""

import click

from engine.play.ruleset import Measurement, Order


def print_result(result: Measurement | Order, as_json: bool) -> None:
    if as_json:
        click.echo(result.model_dump_json())
        return
    moves = result.moves if isinstance(result, Order) else ()
    ends = [f"{move.figure} ends at {move.path[-1][0]:.1f}, {move.path[-1][1]:.1f}." for move in moves]
    click.echo("\n  ".join([result.summary, *result.reasons, *ends]))

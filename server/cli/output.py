"""Prints the result of `measure` or `next`."""

import click

from engine.play.ruleset import Measurement, Order


def print_result(result: Measurement | Order, as_json: bool) -> None:
    if as_json:
        click.echo(result.model_dump_json())
        return
    click.echo("\n  ".join([result.summary, *result.reasons, *_details(result)]))


def _details(result: Measurement | Order) -> list[str]:
    if isinstance(result, Order):
        return [f"{move.figure} ends at {move.path[-1][0]:.1f}, {move.path[-1][1]:.1f}." for move in result.moves]
    return [f"{result.hidden:.0%} of the target is hidden."] if 0 < result.hidden < 1 else []

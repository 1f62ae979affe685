"""Simulates whole campaigns."""

import json
from functools import partial
from typing import NamedTuple

import click

from engine.campaign.simulation import simulate_campaign
from engine.campaigns import CAMPAIGNS, campaign_rules
from engine.play.wording import counted
from server.cli.batches import MAX_FAULTS_SHOWN, SEED, play_all
from server.cli.options import json_option


class Played(NamedTuple):
    seed: int
    turns: int
    battles: int
    ended: str | None
    faults: list[str]


@click.group()
def campaign() -> None:
    """Campaigns are played on the tablet. These commands test them."""


@campaign.command()
@click.option(
    "--rules", metavar="|".join(CAMPAIGNS), default=next(iter(CAMPAIGNS)), show_default=True, help="The game."
)
@click.option("--turns", type=click.IntRange(1, 1000), default=10, show_default=True)
@click.option("--seed", type=SEED, default=0, show_default=True, metavar="N")
@click.option("--campaigns", type=click.IntRange(1, 100_000), default=1, help="Each next one adds 1 to the seed.")
@click.option(
    "--battles",
    type=click.Choice(["played", "entered"], case_sensitive=False),
    default="played",
    show_default=True,
    help="Played out on made-up tables, or entered with made-up results.",
)
@json_option
def simulate(rules: str, turns: int, seed: int, campaigns: int, battles: str, as_json: bool) -> None:
    """Play a campaign with a stand-in for you, and check its books."""
    play = partial(_play, campaign_rules(rules).battles.name, turns, battles == "played")
    played = play_all(play, range(seed, seed + campaigns))
    totals = {"turns": sum(each.turns for each in played), "battles": sum(each.battles for each in played)}
    faults = [f"seed {each.seed}, {fault}" for each in played for fault in each.faults]
    endings = [f"seed {each.seed}: {each.ended}" if campaigns > 1 else each.ended for each in played if each.ended]
    if as_json:
        click.echo(json.dumps(totals | {"ended": "; ".join(endings) or None, "campaigns": campaigns, "faults": faults}))
        return
    click.echo(f"{counted(totals['turns'], 'turn')} and {counted(totals['battles'], 'battle')}.")
    click.echo("\n".join(f"It ended early, {ending}." for ending in endings) or "No campaign ended early.")
    click.echo("\n".join(faults[:MAX_FAULTS_SHOWN]) or "The books are sound.")


def _play(rules: str, turns: int, plays_battles: bool, seed: int) -> Played:
    result = simulate_campaign(CAMPAIGNS[rules], turns, seed, plays_battles=plays_battles)
    return Played(seed, result.turns, result.battles, result.ended, result.faults)

"""Shows the pairing code, and revokes devices."""

import json
from pathlib import Path

import click

from engine.table.records import InputError
from server.auth import card
from server.auth.addresses import DEFAULT_PORT, addresses, pairing_link
from server.auth.devices import DeviceRegistry, Role
from server.cli.data_folder import as_its_owner, data_option
from server.cli.options import FILE, json_option
from server.formats import files
from vision.printing.sheets import PAPERS, Paper


@click.command()
@click.option("--spectator", is_flag=True, help="The code that lets a device watch, and change nothing.")
@click.option("--new-code", is_flag=True, help="Change it first. With --spectator, spectators are put out.")
@click.option("--revoke", type=int, multiple=True, metavar="N", help="Put out the device with that number.")
@click.option("--card", "card_file", type=FILE, metavar="PDF", help="Write a card to print.")
@click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, show_default=True)
@data_option
@json_option
def pair(
    spectator: bool,
    new_code: bool,
    revoke: tuple[int, ...],
    card_file: Path | None,
    paper: Paper,
    port: int,
    data: Path,
    as_json: bool,
) -> None:
    """Show the code that pairs a tablet, and the devices that are paired."""
    role: Role = "spectator" if spectator else "player"
    with as_its_owner(data):
        if not data.is_dir():
            raise InputError(f"{data}: there is no such data folder; start Tablesight first, or give --data")
        registry = DeviceRegistry(data)
        registry.revoke(*revoke)
        if new_code:
            registry.change_code(role)
        device_list = registry.devices_and_codes
    urls, code = addresses("0.0.0.0", port), device_list.code(role)
    if card_file:
        files.write(card_file, card.as_pdf(urls, code, paper))
    if as_json:
        devices = [device.model_dump(mode="json", exclude={"digest"}) for device in device_list.devices]
        link = pairing_link(urls[0], code)
        click.echo(json.dumps({"code": code, "link": link, "addresses": urls, "devices": devices}))
        return
    click.echo(card.for_a_terminal(urls, code), color=True)
    if card_file:
        click.echo(f"A card to print is in {card_file}")
    for device in device_list.devices:
        click.echo(f"{device.number:4}  {device.name}: a {device.role} since {device.paired}")

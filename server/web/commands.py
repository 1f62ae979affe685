"""The one route by which a page sends a command."""

from collections.abc import Mapping

from flask import Blueprint, Response, abort

from server.app import App
from server.auth.commands import COMMANDS as DEVICE_COMMANDS
from server.battle.commands import COMMANDS as BATTLE_COMMANDS
from server.campaigns.commands import COMMANDS as CAMPAIGN_COMMANDS
from server.collection.commands import COMMANDS as SETUP_COMMANDS
from server.command import Command
from server.formats.errors import explain, explain_briefly
from server.library.commands import COMMANDS as LIBRARY_COMMANDS
from server.web.access import visitor
from server.web.messages import json_response, posted

GROUPS: dict[str, Mapping[str, type[Command]]] = {
    "battle": BATTLE_COMMANDS,
    "setup": SETUP_COMMANDS,
    "library": LIBRARY_COMMANDS,
    "campaigns": CAMPAIGN_COMMANDS,
    "devices": DEVICE_COMMANDS,
}


def commands(app: App) -> Blueprint:
    routes = Blueprint("commands", __name__)

    @routes.post(f"/api/commands/<any({', '.join(GROUPS)}):group>/<name>")
    def run(group: str, name: str) -> Response:
        if name not in GROUPS[group]:
            abort(404, f"the commands are: {', '.join(GROUPS[group])}")
        command = posted(GROUPS[group][name], explain if group == "battle" else explain_briefly)
        return json_response(command.sent_with(visitor().seat_key).execute(app))

    return routes

"""The routes behind the Devices page."""

from datetime import date
from urllib.parse import urlsplit

from flask import Blueprint, Response, request

from engine.table.records import Frozen
from server.app import App
from server.auth import card
from server.auth.addresses import addresses, is_loopback, pairing_link
from server.auth.devices import Role
from server.web.access import AccessPolicy, visitor
from server.web.messages import file_response, json_response


class PairedDevice(Frozen):
    number: int
    role: Role
    name: str
    paired: date
    is_this_one: bool


class DevicesView(Frozen):
    needs_pairing: bool
    address: str
    code: str
    spectator_link: str
    devices: list[PairedDevice]


def devices_api(app: App, access: AccessPolicy) -> Blueprint:
    routes, registry = Blueprint("devices", __name__, url_prefix="/api/pairing"), app.devices

    def address() -> str:
        """Return the address to give another device: the one that this one used, unless that is loopback."""
        host = urlsplit(request.host_url).hostname or ""
        return addresses(access.host, access.port)[-1] if host == "localhost" or is_loopback(host) else request.host_url

    @routes.get("/devices")
    def devices() -> Response:
        known, own = registry.devices_and_codes, visitor().device
        view = DevicesView(
            needs_pairing=access.needs_pairing,
            address=address(),
            code=known.player_code,
            spectator_link=pairing_link(address(), known.spectator_code),
            devices=[
                PairedDevice(**each.model_dump(exclude={"digest"}), is_this_one=each == own) for each in known.devices
            ],
        )
        return json_response(view)

    @routes.get("/<any(player, spectator):role>.svg")
    def qr_code(role: Role) -> Response:
        link = pairing_link(address(), registry.devices_and_codes.code(role))
        return Response(card.as_svg(link), mimetype="image/svg+xml")

    @routes.get("/card.pdf")
    def printed_card() -> Response:
        code, paper = registry.devices_and_codes.player_code, app.camera.rig.preferences.paper
        return file_response(card.as_pdf(addresses(access.host, access.port), code, paper), "tablesight-card.pdf")

    return routes

"""The routes behind the Devices page."""

from io import BytesIO
from urllib.parse import urlsplit

from flask import Blueprint, Response, request, send_file

from server.app import App
from server.auth import card
from server.auth.addresses import addresses, is_loopback, pairing_link
from server.auth.devices import Role
from server.battle.views import Json
from server.web.access import AccessPolicy, visitor


def devices_api(app: App, access: AccessPolicy) -> Blueprint:
    routes, registry = Blueprint("devices", __name__, url_prefix="/api/pairing"), app.devices

    def address() -> str:
        """What works for this tablet will work for the next."""
        host = urlsplit(request.host_url).hostname or ""
        return addresses(access.host, access.port)[-1] if host == "localhost" or is_loopback(host) else request.host_url

    @routes.get("/devices")
    def devices() -> Json:
        roll, own = registry.devices_and_codes, visitor().device
        return {
            "needs_pairing": access.needs_pairing,
            "address": address(),
            "code": roll.player_code,
            "spectator_link": pairing_link(address(), roll.spectator_code),
            "devices": [
                device.model_dump(mode="json", exclude={"digest"}) | {"is_this_one": device == own}
                for device in roll.devices
            ],
        }

    @routes.get("/<any(player, spectator):role>.svg")
    def qr_code(role: Role) -> Response:
        return Response(
            card.as_svg(pairing_link(address(), registry.devices_and_codes.code(role))), mimetype="image/svg+xml"
        )

    @routes.get("/card.pdf")
    def printed_card() -> Response:
        pdf = card.as_pdf(
            addresses(access.host, access.port),
            registry.devices_and_codes.player_code,
            app.camera.rig.preferences.paper,
        )
        return send_file(BytesIO(pdf), download_name="tablesight-card.pdf")

    return routes

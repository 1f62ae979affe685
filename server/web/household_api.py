"""The routes behind the Devices page."""

from abc import abstractmethod
from io import BytesIO
from urllib.parse import urlsplit

from flask import Blueprint, Response, request, send_file

from engine.play.marks import Frozen
from server.household import card
from server.household.addresses import addresses, is_loopback, pairing_link
from server.household.register import Register, Role
from server.views import Json
from server.web.api import posted
from server.web.gate import Door, visitor
from server.workshop.workshop import Workshop


class Change(Frozen):
    @abstractmethod
    def make(self, register: Register) -> None: ...


class Revoke(Change):
    number: int

    def make(self, register: Register) -> None:
        register.revoke(self.number)


class NewCode(Change):
    role: Role

    def make(self, register: Register) -> None:
        register.change_code(self.role)


CHANGES: dict[str, type[Change]] = {"revoke": Revoke, "new-code": NewCode}


def household_api(register: Register, door: Door, workshop: Workshop) -> Blueprint:
    routes = Blueprint("household", __name__, url_prefix="/api/household")

    def address() -> str:
        """What works for this tablet will work for the next."""
        host = urlsplit(request.host_url).hostname or ""
        return addresses(door.host, door.port)[-1] if host == "localhost" or is_loopback(host) else request.host_url

    @routes.get("/devices")
    def devices() -> Json:
        roll, own = register.roll, visitor().device
        return {
            "needs_pairing": door.needs_pairing,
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
        return Response(card.as_svg(pairing_link(address(), register.roll.code(role))), mimetype="image/svg+xml")

    @routes.get("/card.pdf")
    def printed_card() -> Response:
        pdf = card.as_pdf(addresses(door.host, door.port), register.roll.player_code, workshop.rig.preferences.paper)
        return send_file(BytesIO(pdf), download_name="tablesight-card.pdf")

    @routes.post("/changes/<name>")
    def change(name: str) -> Json:
        posted(name, CHANGES).make(register)
        return {}

    return routes

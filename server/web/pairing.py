"""The one page that a stranger gets. It holds its own style and script, as the static files are behind the gate."""

import secrets
from threading import Lock

from flask import Blueprint, Response, make_response, render_template, request

from server.auth.devices import DeviceRegistry
from server.auth.rate_limit import PairingRateLimit
from server.web.access import hand_over, visitor

LARGEST_FORM = 1000
POLICY = (
    "default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; img-src data:;"
    " base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
DEVICES = {
    "iPad": "iPad",
    "iPhone": "iPhone",
    "Mobile Safari": "Android phone",
    "Android": "Android tablet",
    "Macintosh": "iPad or Mac",
    "CrOS": "Chromebook",
    "Windows": "Windows PC",
    "Linux": "Android tablet or Linux PC",
}
"""By a word in what the browser calls itself. Large tablets pass themselves off as desktops."""


def pairing(registry: DeviceRegistry) -> Blueprint:
    routes, guesses, one_at_a_time = Blueprint("pairing", __name__), PairingRateLimit(), Lock()

    @routes.get("/pair")
    def page() -> Response:
        return pairing_page(200)

    @routes.post("/pair")
    def pair() -> Response:
        request.max_content_length = LARGEST_FORM
        typed, address = request.form.get("code", ""), request.remote_addr or ""
        with one_at_a_time:
            if wait := guesses.seconds_to_wait(address):
                response = pairing_page(429, f"Too many wrong codes. Try again in {wait} seconds.")
                response.headers["Retry-After"] = str(wait)
                return response
            if (role := registry.devices_and_codes.role_for(typed)) is None:
                guesses.note_wrong(address)
                return pairing_page(403, "That is not the code. It may have been changed.", typed)
        response, device = Response(status=303, headers={"Location": "/"}), visitor().device
        # A player who tries the spectators' link must not be locked out by it.
        if device is None or (device.role, role) == ("spectator", "player"):
            kind = next((name for word, name in DEVICES.items() if word in request.user_agent.string), "Device")
            hand_over(registry.pair(role, f"{kind} at {address}"), registry, response)
            if device:
                registry.revoke(device.number)
        return response

    return routes


def pairing_page(status: int, complaint: str = "", typed: str = "") -> Response:
    nonce = secrets.token_urlsafe(16)
    response = make_response(render_template("pair.html", nonce=nonce, complaint=complaint, typed=typed), status)
    response.headers["Content-Security-Policy"] = POLICY.format(nonce)
    return response

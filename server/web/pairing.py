"""The pairing page. It holds its own style and script, as an unpaired device cannot fetch the static files."""

import secrets
from functools import cache
from threading import Lock

from flask import Blueprint, Response, make_response, render_template, request

from server.auth.devices import DeviceRegistry
from server.auth.rate_limit import PairingRateLimit
from server.replays.standalone import WEB, style_sheet
from server.web.access import set_device_cookie, visitor

LARGEST_FORM = 1000
POLICY = (
    "default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; img-src 'self' data:;"
    " font-src data:; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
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
"""The name for each word of a User-Agent header. Large tablets send a desktop's."""


def pairing(registry: DeviceRegistry) -> Blueprint:
    routes, rate_limit, lock = Blueprint("pairing", __name__), PairingRateLimit(), Lock()

    @routes.get("/pair")
    def page() -> Response:
        return pairing_page(200)

    @routes.post("/pair")
    def pair() -> Response:
        request.max_content_length = LARGEST_FORM
        typed, address = request.form.get("code", ""), request.remote_addr or ""
        with lock:
            if wait := rate_limit.seconds_to_wait(address):
                response = pairing_page(429, f"Too many wrong codes. Try again in {wait} seconds.")
                response.headers["Retry-After"] = str(wait)
                return response
            if (role := registry.devices_and_codes.role_for(typed)) is None:
                rate_limit.note_wrong(address)
                return pairing_page(403, "That is not the code. It may have been changed.", typed)
        response, device = Response(status=303, headers={"Location": "/"}), visitor().device
        # A player who tries the spectators' link must not be locked out by it.
        if device is None or (device.role, role) == ("spectator", "player"):
            kind = next((name for word, name in DEVICES.items() if word in request.user_agent.string), "Device")
            set_device_cookie(registry.pair(role, f"{kind} at {address}"), registry, response)
            if device:
                registry.revoke(device.number)
        return response

    return routes


@cache
def _assets() -> dict[str, str]:
    styles = style_sheet("tokens.css") + style_sheet("base.css")
    return {"styles": styles, "logo": (WEB / "static/icon.svg").read_text("utf-8")}


def pairing_page(status: int, error: str = "", typed: str = "") -> Response:
    nonce = secrets.token_urlsafe(16)
    response = make_response(render_template("pair.html", nonce=nonce, error=error, typed=typed, **_assets()), status)
    response.headers["Content-Security-Policy"] = POLICY.format(nonce)
    return response

"""Decides who may make each request. A route is for paired players alone, unless it is named below."""

from dataclasses import dataclass

from flask import Response, abort, g, request

from server.auth.addresses import DEFAULT_PORT, is_local_host, is_loopback
from server.auth.audience import Audience
from server.auth.devices import Device, DeviceRegistry, Role
from server.battle.publisher import Snapshot

FOR_ANYONE = {"health.check"}
FOR_THE_UNPAIRED = {"pairing.page", "pairing.pair", "home_screen.file"}
FOR_SPECTATORS = {
    "static",
    "pages.home",
    "events.listen",
    "looks.words",
    "looks.picture",
    *(f"api.{name}" for name in ("table", "picture", "backdrop", "inspect", "preview", "threats", "what_if")),
}
SEAT_COOKIE = "tablesight-seat"
COOKIE_SECONDS = 400 * 24 * 3600
"""The longest lifetime that browsers allow. It is renewed with every page."""


@dataclass(frozen=True)
class AccessPolicy:
    """Where the server listens, and who needs no pairing."""

    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    trusts_loopback: bool = True
    names: tuple[str, ...] = ()
    """The host names that it answers to, besides those of a home network."""

    @property
    def needs_pairing(self) -> bool:
        return not (self.trusts_loopback and is_loopback(self.host))


@dataclass(frozen=True)
class Visitor:
    registry: DeviceRegistry
    key: str | None
    is_trusted: bool
    seat_key: str | None = None

    @property
    def device(self) -> Device | None:
        return self.registry.devices_and_codes.holder_of(self.key) if self.key else None

    @property
    def role(self) -> Role | None:
        """Looked up each time, as a device may be revoked while its stream is open."""
        return device.role if (device := self.device) else "player" if self.is_trusted else None

    def audience(self, battle: Snapshot) -> Audience:
        """Return its audience in the battle on the table."""
        return battle.audience(self.seat_key) if self.role == "player" else Audience(battle.rules, "spectator")


def visitor() -> Visitor:
    found: Visitor = g.visitor
    return found


def authorize(registry: DeviceRegistry, access: AccessPolicy) -> Role | None:
    """Return the visitor's role, or refuse the request."""
    if request.endpoint in FOR_ANYONE:
        return None
    if not is_local_host(request.headers.get("Host", "localhost"), access.names):
        abort(421, "Tablesight does not answer to that name; use its own, or start it with --allow-host")
    if _is_from_another_site():
        abort(403, "that request came from another site's page")
    key = request.cookies.get(registry.devices_and_codes.cookie) if request.cookies and registry.path.exists() else None
    is_trusted = access.trusts_loopback and is_loopback(request.remote_addr or "")
    g.visitor = Visitor(registry, key, is_trusted, request.cookies.get(SEAT_COOKIE))
    role = visitor().role
    if request.endpoint not in FOR_THE_UNPAIRED:
        if role is None:
            abort(401, "this device is not paired")
        if role == "spectator" and not _is_for_spectators():
            abort(403, "a spectator can only watch the battle")
    return role


def set_device_cookie(key: str, registry: DeviceRegistry, response: Response) -> None:
    response.set_cookie(registry.devices_and_codes.cookie, key, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")


def _is_for_spectators() -> bool:
    return request.endpoint in FOR_SPECTATORS or (request.endpoint, request.path) == ("pages.page", "/battle")


def _is_from_another_site() -> bool:
    """Say whether another site's page made the request. Following a link from there does not count."""
    # Over plain HTTP, browsers send Origin but not the Sec-Fetch headers.
    headers = request.headers
    if "Origin" in headers:
        return headers["Origin"].lower().partition("://")[2] != headers.get("Host", "").lower()
    return headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and headers.get("Sec-Fetch-Dest") != "document"

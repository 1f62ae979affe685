"""Finds and checks the names and addresses by which this computer is reached."""

import ipaddress
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

import ifaddr

DEFAULT_PORT = 8420
ALL_INTERFACES = "0.0.0.0", "::"
LOCAL_DOMAINS = "local", "localhost", "localdomain", "lan", "home", "home.arpa", "internal", "fritz.box", "test"
"""The domains in which nobody on the internet can own a name, and so cannot point one at this computer."""
REAL_ADAPTERS = "wl", "eth", "en"


def is_local_host(host: str, others: Collection[str] = ()) -> bool:
    """Say whether a Host header is a local name, an IP address or one of `others`, which may be whole URLs."""
    name, allowed = _name_in(host), {_name_in(each.rpartition("://")[2]) for each in others}
    is_local = "." not in name or name.endswith(tuple(f".{domain}" for domain in LOCAL_DOMAINS))
    return bool(name) and (is_local or _parsed(name) is not None or name in allowed)


def is_loopback(address: str) -> bool:
    parsed = _parsed(address.removeprefix("::ffff:"))
    return parsed is not None and parsed.is_loopback


def local_name() -> str:
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def addresses(host: str, port: int) -> list[str]:
    """List a server's URLs: by name first, and then by IP address for a tablet that cannot look up names."""
    hosts = [local_name(), *_ip_addresses()[:1]] if host in ALL_INTERFACES else [host]
    return [f"http://{f'[{each}]' if ':' in each else each}:{port}/" for each in hosts]


def pairing_link(address: str, code: str) -> str:
    """Return a link that pairs a device. The code follows a #, so a messaging app's preview never sends it."""
    return f"{address}pair#{code}"


def _name_in(host: str) -> str:
    try:
        return (urlsplit(f"//{host}").hostname or "").removesuffix(".")
    except ValueError:
        return ""


def _ip_addresses() -> list[str]:
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: not adapter.name.startswith(REAL_ADAPTERS))
    numbers = (each.ip for adapter in adapters for each in adapter.ips if isinstance(each.ip, str))
    return [number for number in numbers if not number.startswith(("127.", "169.254."))]


def _parsed(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(address)
    except ValueError:
        return None

"""Finds and checks the names and addresses by which this computer is reached."""

import ipaddress
import re
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

import ifaddr

DEFAULT_PORT = 8420
ALL_INTERFACES = "0.0.0.0", "::"
LOCAL_DOMAINS = "local", "localhost", "localdomain", "lan", "home", "home.arpa", "internal", "fritz.box", "test"
"""The domains in which nobody on the internet can own a name, and so cannot point one at this computer."""
REAL_ADAPTERS = "wl", "eth", "en"
"""How the names of Wi-Fi and Ethernet adapters start, on Linux and macOS."""
VIRTUAL_ADAPTERS = re.compile(
    r"vpn|virtual|tunnel|\btap\b|wintun|wireguard|tailscale|zerotier|hamachi|nordlynx|anyconnect|fortinet|pangp|vmware",
    re.IGNORECASE,
)
"""Words in Windows' descriptions of the adapters that a tablet cannot reach. Its names for them say nothing."""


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
    """List this computer's IPv4 addresses, starting with the likeliest to be on the home network."""
    found = [(adapter, each) for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4]
    numbers = (str(each.ip) for _, each in sorted(found, key=lambda pair: _signs_of_home(*pair), reverse=True))
    return [number for number in numbers if not number.startswith(("127.", "169.254."))]


def _signs_of_home(adapter: ifaddr.Adapter, address: ifaddr.IP) -> tuple[bool, ...]:
    """Test an address for being on a home network, the surest sign first. The default route is none: VPNs take it."""
    has_neighbours = address.network_prefix < 30
    return (
        adapter.name.startswith(REAL_ADAPTERS),
        not VIRTUAL_ADAPTERS.search(adapter.nice_name),
        has_neighbours,
        ipaddress.IPv4Address(address.ip).is_private,
        str(address.ip).startswith("192.168."),
    )


def _parsed(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(address)
    except ValueError:
        return None

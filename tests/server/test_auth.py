"""Only paired devices get in."""

import json
import mimetypes
import re
import zipfile
from contextlib import closing
from io import BytesIO

import cv2
import ifaddr
import numpy as np
import pypdfium2
import pytest

from server.auth import devices, rate_limit
from server.auth.addresses import addresses, is_local_host
from server.auth.devices import DeviceRegistry
from server.auth.rate_limit import PairingRateLimit
from server.web import create_app
from server.web.access import AccessPolicy
from server.web.pages import PAGES
from tests.support.app import VEX
from tests.support.servers import Server

SAMPLES = {"filename": "base.css", "name": "battle", "battle": 1, "moment": 1, "number": 1, "role": "player"}
SAMPLES |= {"group": "battle", "action": "take", "topic": "table"}


class Tablet:
    """A client at an address on the home network."""

    def __init__(self, app, address="192.168.1.20", host="pi.local:8420"):
        self._client, self._usual = app.test_client(), {"base_url": f"http://{host}"}
        self._client.environ_base["REMOTE_ADDR"] = address

    def open(self, path, method="GET", **options):
        with self._client.open(path, method=method, **self._usual | options) as response:
            if not response.mimetype.endswith("event-stream"):
                response.get_data()
            return response

    def status(self, path="/api/table", **options):
        return self.open(path, **options).status_code

    def pair(self, code):
        return self.open("/pair", "POST", data={"code": code})


with_a_camera = pytest.mark.parametrize("running", ["running"], indirect=True, ids=["camera"])


@pytest.fixture
def running(request):
    """Start the app without a camera, which is much quicker, unless the test is marked to have one."""
    return request.getfixturevalue(getattr(request, "param", "no_camera"))


@pytest.fixture
def app(running):
    return create_app(running.app, AccessPolicy("0.0.0.0"))


@pytest.fixture
def registry(running):
    return DeviceRegistry(running.folder)


@pytest.fixture
def paired(app, registry):
    def pair(role="player"):
        tablet = Tablet(app)
        assert tablet.pair(registry.devices_and_codes.code(role)).status_code == 303
        return tablet

    return pair


def every_request(app):
    """List each route by each method, and one route that does not exist."""
    for rule in app.url_map.iter_rules():
        path = rule.build({name: SAMPLES.get(name, "x") for name in rule.arguments})[1]
        yield from ((method, path) for method in sorted({*rule.methods, "POST", "DELETE"}))
    yield "GET", "/api/nothing/here"


def read_qr(grey):
    return cv2.QRCodeDetector().detectAndDecode(np.ascontiguousarray(grey))[0]


@with_a_camera
def test_a_stranger_gets_nothing_but_the_pairing_page_the_icons_and_healthz(app, registry):
    stranger, codes = Tablet(app), (registry.devices_and_codes.player_code, registry.devices_and_codes.spectator_code)
    answered = set()
    for method, path in every_request(app):
        response = stranger.open(path, method, json={})
        if response.status_code != 401:
            answered.add(path)
        elif method != "HEAD":
            assert response.json == {"error": "this device is not paired"} or "Pair this device" in response.text
        assert not any(code in response.text for code in codes)
        assert "Set-Cookie" not in response.headers
    assert answered == {"/pair", "/healthz", "/home-screen/battle"}


@pytest.mark.parametrize("address", ["/battle", "/pair"])
@with_a_camera
def test_the_home_screens_files_come_without_a_cookie(app, paired, address):
    stranger, page = Tablet(app), paired().open(address).text
    links = dict(re.findall(r'<link rel="([\w-]+)" href="([^"]+)"', page))
    with stranger.open(links["manifest"]) as manifest:
        icons = {f"/home-screen/{each['src']}": each["sizes"] for each in manifest.json["icons"]}
    for path, sizes in {**icons, links["apple-touch-icon"]: "180x180"}.items():
        with stranger.open(path) as response:
            height, width, _ = cv2.imdecode(np.frombuffer(response.data, np.uint8), cv2.IMREAD_COLOR).shape
        assert f"{width}x{height}" == sizes


@with_a_camera
def test_a_spectator_sees_the_battle_and_can_change_nothing(app, running, registry, paired):
    spectator, session = paired("spectator"), running.session
    running.act("pause")
    before = running.store.database.changes, session.revision, registry.devices_and_codes
    answered = set()
    for method, path in every_request(app):
        for name in ("battle", "new-battle", "wake", "empty-bin", "new-code"):
            named = re.sub("/battle$", f"/{name}", path)
            response = spectator.open(f"{named}?id={VEX}&x=5&y=5", method, json={"version": session.version})
            if response.status_code != 403 and path != "/pair":
                answered.add((method.replace("HEAD", "GET").replace("OPTIONS", "GET"), path))
    looks = "table", "picture.jpg", "events", "backdrop", "look", "look.png"
    looks += tuple(f"moments/1/{each}" for each in ("figure", "preview", "threats", "what-if"))
    pages = "/", "/battle", "/healthz", "/home-screen/battle", "/static/base.css"
    assert answered == {("GET", path) for path in (*pages, *(f"/api/{x}" for x in looks))}
    assert {spectator.status(f"/{name}") for name in PAGES if name != "battle"} == {403}
    assert (running.store.database.changes, session.revision, registry.devices_and_codes) == before


def test_a_browser_is_refused_a_page_in_plain_words(paired):
    refusal = paired("spectator").open("/library", headers={"Accept": "text/html"})
    assert (refusal.status_code, refusal.mimetype, refusal.text[0].isupper()) == (403, "text/plain", True)


@pytest.mark.parametrize("typing", [str, str.lower, lambda code: f" {code.replace('-', ' ')} ".replace("0", "O")])
@with_a_camera
def test_the_code_is_typed_once_however_loosely_and_outlasts_a_restart(app, running, registry, typing):
    tablet = Tablet(app)
    cookie = tablet.pair(typing(registry.devices_and_codes.player_code)).headers["Set-Cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=Lax", "Max-Age"))
    assert cookie.split(";")[0].partition("=")[2] not in registry.path.read_text()
    running.restart()
    again = Tablet(create_app(running.app, AccessPolicy("0.0.0.0")))
    again._client.set_cookie(*cookie.split(";")[0].split("="), domain="pi.local")
    assert again.status("/api/files/camera.jpg") == 200


def test_loopback_is_trusted_unless_pairing_is_required(app, running):
    strict = create_app(running.app, AccessPolicy(trusts_loopback=False))
    assert [Tablet(each, "127.0.0.1").status() for each in (app, strict)] == [200, 401]
    assert Tablet(app, "::ffff:127.0.0.1").status() == 200
    assert Tablet(app).status(headers={"X-Forwarded-For": "127.0.0.1"}) == 401


def test_a_revoked_device_is_out_at_once_and_its_stream_ends(paired):
    kept, lost = paired(), paired()
    stream = lost._client.get("/api/events", base_url="http://pi.local:8420").iter_encoded()
    assert [next(stream)[:5] for _ in range(2)] == [b"retry", b"event"]
    assert [each["is_this_one"] for each in kept.open("/api/pairing/devices").json["devices"]] == [True, False]
    kept.open("/api/commands/devices/revoke", "POST", json={"number": 2})
    assert (kept.status(), lost.status(), list(stream)) == (200, 401, [])


@pytest.mark.parametrize(("role", "spectator_status"), [("player", 200), ("spectator", 401)])
def test_a_new_code_ends_the_old_one_and_a_new_link_its_spectators(app, registry, paired, role, spectator_status):
    player, spectator, old = paired(), paired("spectator"), registry.devices_and_codes.code(role)
    player.open("/api/commands/devices/new-code", "POST", json={"role": role})
    assert (Tablet(app).pair(old).status_code, player.status(), spectator.status()) == (403, 200, spectator_status)


def test_a_player_is_not_demoted_by_the_spectators_link_nor_crowded_out_by_them(registry, paired, monkeypatch):
    monkeypatch.setattr(devices, "MAX_DEVICES", 2)
    player, *spectators = paired(), *(paired("spectator") for _ in range(3))
    player.pair(registry.devices_and_codes.spectator_code)
    spectators[2].pair(registry.devices_and_codes.player_code)
    assert [each.status("/library") for each in (player, *spectators)] == [200, 401, 403, 200]


def test_after_five_wrong_codes_even_the_right_one_waits(app, registry):
    guesser = Tablet(app)
    assert [guesser.pair("<b>ÄÄÄÄ").status_code for _ in range(6)] == [403] * 5 + [429]
    assert 0 < int(guesser.pair(registry.devices_and_codes.player_code).headers["Retry-After"]) <= 60
    neighbour = Tablet(app, "192.168.1.21")
    assert "<b>" not in neighbour.pair("<b>").text
    assert neighbour.pair(registry.devices_and_codes.player_code).status_code == 303


def test_guesses_from_many_addresses_are_limited_too_and_the_wait_ends():
    now = 0
    limit = PairingRateLimit(lambda: now)
    for number in range(rate_limit.MAX_FROM_ALL):
        assert limit.seconds_to_wait("another") == 0
        limit.note_wrong(f"10.0.0.{number}")
    now = 45
    assert limit.seconds_to_wait("another") == 15
    now = 60
    assert limit.seconds_to_wait("another") == 0


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost:1", "PI.local.", "raspberrypi", "10.0.0.7:8420", "[::1]:1", "pi.lan")),
        ("games.example.org", 200),
        *((host, 421) for host in ("example.com", "pi.local.example.com", "127.0.0.1.example.com", "", "[")),
    ],
)
def test_a_name_that_a_stranger_could_own_is_refused_even_on_loopback(running, host, status):
    tablet = Tablet(create_app(running.app, AccessPolicy(names=("Games.example.org",))), "127.0.0.1")
    assert (tablet.status(headers={"Host": host}), tablet.status("/healthz", headers={"Host": host})) == (status, 200)


@pytest.mark.parametrize("name", ["games.example.org:8420", "http://games.example.org/", "games.example.org."])
def test_an_allowed_name_may_be_copied_from_the_address_bar(name):
    assert [is_local_host(host, [name]) for host in ("games.example.org:8420", "example.org")] == [True, False]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://pi.local:8420"}, 200),
        *(({"Origin": origin}, 403) for origin in ("http://example.com", "http://pi.local:8000", "null")),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
    ],
)
def test_another_sites_page_cannot_use_a_paired_tablet(running, paired, headers, status):
    fields = {"version": running.session.version}
    assert paired().status("/api/commands/battle/pause", method="POST", json=fields, headers=headers) == status


@with_a_camera
def test_every_answer_has_a_strict_policy(app, paired):
    for tablet in (Tablet(app), paired()):
        for path in ("/battle", "/pair", "/api/table", "/static/icon.svg", "/nothing"):
            headers = tablet.open(path).headers
            assert headers["Content-Security-Policy"].startswith("default-src 'none'")
            assert "unsafe" not in headers["Content-Security-Policy"]
            assert headers["Cross-Origin-Resource-Policy"] == "same-origin"


def test_a_backup_holds_no_keys_and_restoring_one_lets_nobody_back_in(running, registry, paired):
    tablet, backup = paired(), running.library.download("backup.zip")
    with zipfile.ZipFile(BytesIO(backup)) as archive:
        assert not any(
            registry.devices_and_codes.player_code.encode() in archive.read(name) for name in archive.namelist()
        )
    registry.revoke(1)
    running.library.restore(backup)
    assert (tablet.status(), registry.path.stat().st_mode & 0o777) == (401, 0o600)


@pytest.mark.parametrize("contents", ["", "\0" * 300, "{", "[]", '{"format": "tablesight-household/1"}'], ids=range(5))
def test_a_damaged_list_of_devices_lets_nobody_in_and_the_card_pairs_again(app, running, registry, paired, contents):
    tablet, old_code = paired(), registry.devices_and_codes.player_code
    registry.change_code("player")
    code = registry.devices_and_codes.player_code
    registry.path.write_text(contents)
    assert (tablet.status(), Tablet(app).status()) == (401, 401)
    assert (tablet.pair(old_code).status_code != 303, tablet.status()) == (True, 401)
    assert (tablet.pair(code).status_code, tablet.status()) == (303, 200)
    running.app.maintenance.run_due_tasks()
    assert "Each device must pair again" in running.view["notice"]
    assert {path.stat().st_mode & 0o777 for path in running.folder.glob("household*")} == {0o600}


def test_the_server_starts_with_every_file_in_its_folder_empty(run, tmp_path):
    names = "household", "household-codes", "notice", "last-save"
    (tmp_path / "backups").mkdir()
    for name in (*(f"{name}.json" for name in names), "battles.sqlite3", "backups/battles-1.sqlite3"):
        (tmp_path / name).touch()
    with Server("serve", "--require-pairing", "--data", tmp_path):
        shown = json.loads(run("pair", "--data", tmp_path, "--json").stdout)
    assert (shown["devices"], shown["code"]) == ([], DeviceRegistry(tmp_path).devices_and_codes.player_code)


def test_a_list_of_devices_from_a_newer_release_is_left_alone_and_lets_nobody_in(registry, paired, refusal):
    tablet, contents = paired(), '{"format": "tablesight-household/2"}'
    registry.path.write_text(contents)
    assert (tablet.status(), registry.path.read_text()) == (400, contents)
    assert "newer Tablesight" in refusal("pair", "--data", registry.path.parent)


def test_a_list_of_devices_that_was_saved_on_windows_still_lets_them_in(registry, paired):
    tablet = paired()
    registry.path.write_text(registry.path.read_text(), "utf-8-sig", newline="\r\n")
    assert tablet.status() == 200


def test_the_help_says_which_new_code_puts_spectators_out(run, registry, paired):
    spectator, statuses = paired("spectator"), []
    for flags in ((), ["--spectator"]):
        run("pair", "--data", registry.path.parent, "--new-code", *flags)
        statuses.append(spectator.status())
    assert statuses == [200, 401]
    assert "With --spectator, spectators are put out" in " ".join(run("pair", "--help").stdout.split())


def adapter(name, description, number, prefix=24):
    return ifaddr.Adapter(name, description, [ifaddr.IP(("fe80::1", 0, 1), 64, ""), ifaddr.IP(number, prefix, "")])


@pytest.mark.parametrize(
    "other",
    [
        ("{1}", "TAP-Windows Adapter V9", "10.8.0.6"),
        ("{1}", "VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
        ("{1}", "Hyper-V Virtual Ethernet Adapter", "172.20.0.1", 20),
        ("{1}", "Work", "192.168.200.7", 32),
        ("{1}", "Unheard of", "100.101.1.2", 10),
        ("{1}", "Realtek PCIe GbE Family Controller", "169.254.3.4", 16),
        ("{1}", "Software Loopback Interface 1", "127.0.0.1", 8),
    ],
)
def test_on_windows_the_address_is_the_home_networks(monkeypatch, other):
    adapters = [adapter(*other), adapter("{2}", "Intel(R) Wi-Fi 6 AX201 160MHz", "10.0.0.23")]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert addresses("0.0.0.0", 8420)[1:] == ["http://10.0.0.23:8420/"]


def test_scripts_are_served_as_scripts_whatever_the_registry_says(no_camera):
    mimetypes.add_type("text/plain", ".js")
    with create_app(no_camera.app).test_client().get("/static/dom.js") as script:
        assert script.mimetype == "text/javascript"


def test_the_qr_codes_scan_as_the_pairing_link_by_name_and_by_number(run, tmp_path, monkeypatch):
    adapters = [adapter("docker0", "docker0", "192.168.9.1"), adapter("wlan0", "wlan0", "10.0.0.23")]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr("socket.gethostname", lambda: "the-pi-over-the-table")
    link = json.loads(run("pair", "--data", tmp_path, "--json").stdout)["link"]
    assert re.fullmatch(r"http://[^.]+\.local:8420/pair#\w{4}-\w{4}", link)
    rows = re.findall(r"107m(.*)\x1b", run("pair", "--data", tmp_path, "--card", tmp_path / "card.pdf").stdout)
    is_light = [[letter not in dark for letter in row] for row in rows for dark in ("▀█", "▄█")]
    left, right = np.hsplit(np.kron(is_light, np.full((8, 8), 255)).astype(np.uint8), [8 * len(is_light)])
    assert (read_qr(left), read_qr(right)) == (link, f"http://10.0.0.23:8420/pair#{link[-9:]}")
    assert len(rows[0]) <= 80
    with closing(pypdfium2.PdfDocument(tmp_path / "card.pdf")) as card:
        page = np.array(card[0].render(scale=2, grayscale=True).to_pil())
    assert link in cv2.QRCodeDetector().detectAndDecodeMulti(page)[1]


def test_the_command_line_pairs_and_revokes_while_the_real_server_runs(run, refusal, tmp_path):
    def answer(method, path, body=None, **headers):
        with closing(server.connect()) as connection:
            connection.request(method, path, body, headers)
            return connection.getresponse()

    with Server("serve", "--require-pairing", "--data", tmp_path) as server:
        code, form = json.loads(run("pair", "--data", tmp_path, "--json").stdout)["code"], "x-www-form-urlencoded"
        welcome = answer("POST", "/pair", f"code={code}", **{"Content-Type": f"application/{form}"})
        cookie = welcome.headers["Set-Cookie"].split(";")[0]
        assert [answer("GET", "/api/table", **each).status for each in ({}, {"Cookie": cookie})] == [401, 200]
        assert "1  Device at 127.0.0.1: a player" in run("pair", "--data", tmp_path).stdout
        assert "no device 2" in refusal("pair", "--data", tmp_path, "--revoke", 1, "--revoke", 2)
        run("pair", "--data", tmp_path, "--revoke", 1)
        assert answer("GET", "/api/table", Cookie=cookie).status == 401
        assert answer("PUT", "/api/library/uploads/x", **{"Content-Length": "1000001"}).status == 413
        assert answer("GET", "/healthz", Padding="x" * 33_000).status == 431

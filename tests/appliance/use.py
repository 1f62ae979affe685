"""Uses an installed Tablesight, from inside its root. Of the checkout it takes only the tests' helpers."""

import json
import os
import platform
import pwd
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
import zipfile
from contextlib import nullcontext
from pathlib import Path

import cv2
import numpy as np

sys.path.append(str(Path(__file__).parents[2]))

import server
from engine.table.pieces import Table
from tests.support.scenes import Studio, error, kit_fields, trooper
from tests.support.servers import Client, Server

DATA, CODE = Path("/var/lib/tablesight"), Path("/root/code")


def tablesight(*arguments):
    return json.loads(subprocess.run(["tablesight", *arguments, "--json"], stdout=subprocess.PIPE, check=False).stdout)


def service():
    """The one that systemd has started, or else one started as it would."""
    if Path("/run/systemd/system").exists():
        return nullcontext(Client(8420))
    user = pwd.getpwnam("tablesight")
    return Server("serve", "--data", DATA, user=user.pw_uid, group=user.pw_gid, cwd="/", env={"PATH": os.defpath})


def first_evening():
    assert Path("/root/tablesight-card.pdf").read_bytes().startswith(b"%PDF")
    CODE.write_text(tablesight("pair")["code"])
    with service() as running:
        running.post("/api/commands/library/rename", battle=1, name="Before the upgrade")
        assert running.export(1, "mp4")[4:8] == b"ftyp"
        findings = tablesight("doctor", "--port", str(running.port))
        assert [each["title"] for each in findings if each["remedy"]] == ["Camera"], findings


def after_the_upgrade():
    assert tablesight("pair")["code"] == CODE.read_text()
    assert len(list(Path("/opt/tablesight").glob("release-*"))) == 1
    assert {path.owner() for path in DATA.rglob("*")} == {"tablesight"}
    with zipfile.ZipFile("/var/backups/tablesight/before-upgrade-1.zip") as backup:
        assert b"Before the upgrade" in backup.read("battles.sqlite3")
    with service() as running:
        assert [each["name"] for each in running.get("/api/library/battles")["battles"]] == ["Before the upgrade"]


def scan():
    figures, places = [trooper(10), trooper(11)], {"trooper-10": (5, 5, 30), "trooper-11": (14, 12, 100)}
    cv2.imwrite("/tmp/photo.jpg", Studio(figures).photo(places).colour)
    Path("/tmp/kit.json").write_text(json.dumps(kit_fields(figures)))
    worst = error(Table.model_validate(tablesight("scan", "/tmp/photo.jpg", "--kit", "/tmp/kit.json")), places)
    assert worst < 0.05, worst
    versions = f"Python {platform.python_version()}, numpy {np.__version__} and OpenCV {cv2.__version__}"
    print(f'On {platform.machine()} with {versions}, a photo was scanned to within {worst:.3f}".')


def by_name():
    with urllib.request.urlopen("http://tablesight.local:8420/healthz") as answer:
        assert answer.status == 200
    try:
        urllib.request.urlopen("http://tablesight.local:8420/api/table")
    except urllib.error.HTTPError as refusal:
        print(f"tablesight.local answers, and gives an unpaired client {refusal.code}.")
    else:
        raise AssertionError("an unpaired client was let in")


def hang():
    def status(name):
        return subprocess.check_output(["systemctl", "show", "--value", "-P", name, "tablesight"], text=True).strip()

    assert status("NRestarts") == "0"
    os.kill(int(status("MainPID")), signal.SIGSTOP)
    deadline = time.monotonic() + 600
    while (status("NRestarts"), status("ActiveState")) != ("1", "active"):
        assert time.monotonic() < deadline, "the watchdog did not restart it"
        time.sleep(5)
    after_the_upgrade()
    print("The watchdog restarted a hung server.")


def shut_down():
    Client(8420).post("/api/commands/setup/shut-down")


if __name__ == "__main__":
    assert server.__file__.startswith("/opt/tablesight/"), server.__file__
    steps = (first_evening, after_the_upgrade, scan, by_name, hang, shut_down)
    {step.__name__.replace("_", "-"): step for step in steps}[sys.argv[1]]()

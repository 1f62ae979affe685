"""The watchdog, shutting down, the doctor, and the commands that the installer uses."""

import json
import os
import socket
import threading
from contextlib import closing

import pytest

from server.appliance import doctor, machine, watchdog
from server.appliance.machine import check_machine
from server.appliance.watchdog import Watchdog, fault_in
from server.auth.devices import DeviceRegistry
from server.library.transfers import add_to_library
from server.storage.store import Store
from tests.support.recordings import RED, jpeg, recorded
from tests.support.servers import Server


@pytest.fixture
def systemd(tmp_path_factory):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(str(tmp_path_factory.mktemp("run") / "notify"))
        listener.settimeout(30)
        yield listener


@pytest.fixture
def pi(tmp_path, monkeypatch):
    def offer(degrees, flags):
        readings = {"class/thermal/thermal_zone0/temp": f"{degrees}000\n"}
        for name, text in (readings | {"devices/platform/soc/soc:firmware/get_throttled": flags}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return {finding.title: finding for finding in check_machine(tmp_path)}

    monkeypatch.setattr(machine, "SYS", tmp_path)
    return offer


@pytest.mark.slow
def test_the_real_server_feeds_the_watchdog_and_answers_the_doctor(systemd, run, tmp_path, monkeypatch):
    monkeypatch.setattr(doctor, "PACKAGES", {"numpy": "numpy"})
    environment = os.environ | {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "400000"}
    with Server("demo", "--data", tmp_path, env=environment) as server:
        assert [systemd.recv(99) for _ in range(2)] == [b"READY=1\nWATCHDOG=1"] * 2
        result = run("doctor", "--port", server.port, "--data", tmp_path, "--json")
    findings = {finding["title"]: finding["reading"] for finding in json.loads(result.stdout)}
    assert (result.exit_code, findings["Anchors"]) == (0, "4 of 4 in place")
    assert {"numpy", "SQLite", "Camera", "Storage", "Temperature", "Throttling"} <= findings.keys()


def test_the_watchdog_is_not_fed_while_there_is_a_fault(systemd, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", systemd.getsockname())
    monkeypatch.setenv("WATCHDOG_USEC", "40000")
    faults = ["stuck", "stuck", None, "stuck"]

    def fault():
        if len(faults) == 1:
            dog.stop()
            done.set()
        return faults.pop(0)

    dog, done = Watchdog(fault), threading.Event()
    dog.start()
    assert done.wait(30)
    systemd.setblocking(False)
    assert systemd.recv(99)
    with pytest.raises(BlockingIOError):
        systemd.recv(99)


def test_a_server_that_does_not_answer_and_a_battle_that_is_stuck_are_faults(no_camera, monkeypatch):
    monkeypatch.setattr(watchdog, "REQUEST_TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        assert fault_in(no_camera.app, *deaf.getsockname()) == "requests are not being answered"
    monkeypatch.setattr(watchdog, "answers", lambda *_: True)
    faults = [fault_in(no_camera.app, "", 0)]
    with no_camera.session.changing():
        faults.append(fault_in(no_camera.app, "", 0))
        monkeypatch.setattr(watchdog, "MAX_CHANGE_SECONDS", 0)
        faults.append(fault_in(no_camera.app, "", 0))
    assert faults == [None, None, "the battle is stuck"]


def test_shutting_down_pauses_the_battle_and_backs_it_up_first(no_camera, tmp_path):
    def shut_down():
        return no_camera.client.post("/api/commands/setup/shut-down", json={}).json

    no_camera.begin(6)
    assert ("cannot be shut down" in shut_down()["error"], no_camera.view["pause"]) == (True, None)
    no_camera.app.shutdown_file = tmp_path / "shut-down"
    assert (shut_down(), (tmp_path / "shut-down").exists(), len(no_camera.store.backups.copies)) == ({}, True, 1)
    no_camera.restart()
    assert no_camera.view["pause"]["cause"] == "tap"


@pytest.mark.parametrize(
    ("flags", "reading", "remedy"),
    [
        ("0\n", "None", ""),
        ("50005\n", "It is short of power", machine.POWER),
        ("50000\n", "It has been short of power since it was switched on", machine.POWER),
        ("e0008\n", "It is slowed down", machine.COOLING),
        ("80000\n", "It has been slowed down since it was switched on", machine.COOLING),
    ],
)
def test_the_firmwares_flags_are_explained(pi, flags, reading, remedy):
    finding = pi(50, flags)["Throttling"]
    assert (finding.reading, finding.remedy) == (reading, remedy)


def test_a_pi_5_is_asked_through_vcgencmd_and_80_degrees_is_too_warm(pi, tmp_path, monkeypatch):
    (tmp_path / "vcgencmd").write_text("#!/bin/sh\necho throttled=0x1\n")
    (tmp_path / "vcgencmd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert pi(50, "")["Throttling"].reading == "It is short of power"
    assert [pi(degrees, "0")["Temperature"].remedy for degrees in (79, 80)] == ["", machine.COOLING]


def test_the_doctor_expects_picamera2_only_on_a_pi(run, tmp_path, monkeypatch):
    monkeypatch.setattr(doctor, "PACKAGES", {})
    monkeypatch.setattr(doctor, "model", lambda: "Another arm64 board")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        said = run("doctor", "--port", unused.getsockname()[1], "--data", tmp_path).stdout
    assert ("Another arm64 board" in said, "picamera2" in said) == (True, False)


def test_the_doctor_names_a_package_that_was_built_for_another_numpy(run, tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(doctor, "PACKAGES", {})
    monkeypatch.setattr(doctor, "model", lambda: "Raspberry Pi 5")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = run("doctor", "--port", unused.getsockname()[1], "--data", tmp_path)
    assert result.exit_code == 1
    assert "!!  picamera2    It cannot be imported: ValueError: numpy.dtype size changed" in result.stdout
    assert "built for another numpy" in result.stdout


def test_the_doctor_finds_a_damaged_list_of_devices_and_makes_none(run, tmp_path, monkeypatch):
    monkeypatch.setattr(doctor, "PACKAGES", {})
    monkeypatch.setattr(doctor, "_check_server", lambda *_, **__: ())
    registry = DeviceRegistry(tmp_path)
    assert ("Devices" in run("doctor", "--data", tmp_path).stdout, registry.path.exists()) == (False, False)
    registry.pair("player", "iPad")
    assert "ok  Devices      1 paired" in run("doctor", "--data", tmp_path).stdout
    registry.path.write_text("{")
    result = run("doctor", "--data", tmp_path)
    assert (result.exit_code, "!!  Devices" in result.stdout, "pair" in result.stdout) == (1, True, True)
    assert registry.path.read_text() == "{"


@pytest.mark.parametrize(("flags", "photos"), [((), 1), (["--no-photos"], 0)])
def test_a_backup_from_the_command_line_restores_from_the_tablet(run, refusal, no_camera, tmp_path, flags, photos):
    with closing(Store(tmp_path / "old")) as store:
        store.photos.add(add_to_library(store, recorded()), 1, "table", jpeg(RED))
    run("backup", "--data", tmp_path / "old", "--out", tmp_path / "backup.zip", *flags)
    no_camera.library.restore((tmp_path / "backup.zip").read_bytes())
    assert (no_camera.library.names(), len(no_camera.store.photos.of(1))) == (["The ford"], photos)
    assert "no library there" in refusal("backup", "--data", tmp_path / "none", "--out", tmp_path / "backup.zip")


@pytest.mark.slow
def test_the_bench_times_real_work(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("server.bench.timing.MAX_TAPS", 3)
    report = json.loads(run("bench", "--rounds", 1, "--json").stdout)
    assert (report["figures_placed"], list(tmp_path.iterdir())) == (14, [])
    assert list(report["ms"]) == ["first", "moved", "still", "tap", "saving", "figure"]

"""The doctor's checks. They import little, as a broken package is one of the things that they look for."""

import http.client
import json
import os
import platform
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from server.appliance.machine import Finding, check_machine, model

REINSTALL = "Run the installer again. It picks the versions that suit this system."
PACKAGES = {"numpy": "numpy", "OpenCV": "cv2", "SciPy": "scipy.optimize", "Shapely": "shapely", "PyAV": "av"}
OLDEST_SQLITE = 3, 37
CAMERA_TITLES = "Camera", "Frame rate", "Lag", "Controls", "Focus", "Light", "Anchors"
NO_CAMERA = (
    "Switch the Pi off and seat the ribbon cable again at both ends, or plug in a webcam. A phone needs neither."
)


def run_checks(folder: Path, port: int) -> Iterator[Finding]:
    system = f"Tablesight {version('tablesight')} and Python {platform.python_version()}"
    yield Finding(title="Computer", reading=f"{model() or platform.platform(terse=True)}, with {system}")
    is_a_pi = "Raspberry Pi" in (model() or "")
    versions = [_check_package(*each) for each in (PACKAGES | ({"picamera2": "picamera2"} if is_a_pi else {})).items()]
    yield from versions
    remedy = "It must be 3.37 or later; upgrade the system." if sqlite3.sqlite_version_info < OLDEST_SQLITE else ""
    yield Finding(title="SQLite", reading=sqlite3.sqlite_version, remedy=remedy)
    packages_work = not any(finding.remedy for finding in versions)
    yield from _check_server(port, packages_work=packages_work)
    if packages_work:
        yield from _check_devices(folder)
    measured = {each.title: each for each in check_machine(next(filter(Path.exists, (folder, *folder.parents))))}
    yield from measured.values()
    for title in ("Temperature", "Throttling"):
        if title not in measured:
            yield Finding(title=title, reading="This computer does not say")


def _check_package(title: str, module: str) -> Finding:
    """Import a package in a separate process, as one that was built for another numpy may crash."""
    package = module.partition(".")[0]
    found = f"getattr({package}, '__version__', None) or importlib.metadata.version('{package}')"
    script = f"import importlib.metadata, {module}; print({found})"
    trial = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    if trial.returncode == 0:
        return Finding(title=title, reading=trial.stdout.strip())
    cause = trial.stderr.strip().rpartition("\n")[2] or "it crashed"
    is_mismatched = "numpy" in cause and package != "numpy"
    remedy = f"It was built for another numpy than the one installed. {REINSTALL}" if is_mismatched else REINSTALL
    return Finding(title=title, reading=f"It cannot be imported: {cause}", remedy=remedy)


def _check_server(port: int, *, packages_work: bool) -> Iterator[Finding]:
    """Check the server and the cameras. A running server holds the camera, so it is asked about that."""
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
            connection.request("GET", "/api/views/health")
            answer = json.load(connection.getresponse())
    except (OSError, ValueError, http.client.HTTPException):
        remedy = "Start it with `sudo systemctl restart tablesight`; `journalctl -u tablesight` says why it stopped."
        is_installed = Path("/etc/systemd/system/tablesight.service").exists()
        yield Finding(title="Server", reading=f"None answers on port {port}", remedy=remedy if is_installed else "")
        if packages_work:
            yield from _check_cameras()
        return
    yield Finding(title="Server", reading=f"It answers on port {port}")
    if "findings" not in answer:
        yield Finding(title="Camera", reading="The server tells only a paired tablet; see its Health page")
    yield from (Finding(**each) for each in answer.get("findings", ()) if each["title"] in CAMERA_TITLES)


def _check_devices(folder: Path) -> Iterator[Finding]:
    from engine.table.records import InputError
    from server.auth.devices import DeviceRegistry

    registry = DeviceRegistry(folder)
    if os.access(registry.path, os.R_OK):
        try:
            if device_list := registry.inspect():
                yield Finding(title="Devices", reading=f"{len(device_list.devices)} paired")
            else:
                remedy = "Run `tablesight pair`, which starts a new list, and pair each device again."
                yield Finding(title="Devices", reading="Their list is damaged", remedy=remedy)
        except InputError as problem:
            yield Finding(title="Devices", reading="Their list cannot be read", remedy=f"{problem}.")


def _check_cameras() -> Iterator[Finding]:
    from calibration.optics import Optics
    from engine.table.records import InputError
    from vision.cameras.choosing import CameraSettings, choose_camera, connected_cameras

    found = list(connected_cameras())
    if not found:
        yield Finding(title="Camera", reading="None is plugged in", remedy=NO_CAMERA)
    for source, label in found:
        try:
            with closing(choose_camera(source, Optics(), CameraSettings())[0]) as camera:
                frame = camera.read()
            width, height = frame.size if frame else (0, 0)
            yield Finding(title="Camera", reading=f"{label} ({source}), {width} x {height} pixels")
        except InputError as problem:
            yield Finding(title="Camera", reading=f"{label}: no picture", remedy=f"{problem}.")

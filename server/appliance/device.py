"""Checks a live camera's lag and controls, for the Health page."""

from collections.abc import Iterator

from engine.play.wording import listed
from server.appliance.machine import Finding
from server.camera.loop import CameraLoop
from vision.cameras.controls import Controls

MAX_LAG_SECONDS = 0.5
LAGGING = "Moves will be noticed late. In a phone's camera app, choose MJPEG, 10 frames a second or a smaller picture."
NOT_FOCUSED = "The camera found nothing to focus on, so its focus is a guess. With the tags in view, tap Focus again."


def check_device(loop: CameraLoop) -> Iterator[Finding]:
    if (lag := loop.lag) is not None:
        reading = f"{lag:.2f} seconds from a picture's arrival to its scan"
        yield Finding(title="Lag", reading=reading, remedy=LAGGING if lag > MAX_LAG_SECONDS else "")
    if loop.controls:
        yield _check_controls(loop.controls)


def _check_controls(controls: Controls) -> Finding:
    held = [name for name, is_held in controls.held.items() if is_held]
    automatic = [name for name in controls.held if name not in held]
    groups = {"Held": held, "Left to the camera": automatic}
    reading = " ".join(f"{title}: {listed(names)}." for title, names in groups.items() if names)
    remedy = NOT_FOCUSED if controls.has_focus_failed and "focus" in held else ""
    return Finding(title="Controls", reading=reading, remedy=remedy, page="/setup#camera")

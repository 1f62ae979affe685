"""The set-up's first step: the room, the camera and its picture."""

import math
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from calibration.mounting import Mounting, mountings, smallest_tag
from engine.table.records import MM_PER_INCH, Frozen, InputError
from server.app import App
from server.camera.rig import PHOTO, KeptPhoto, Preferences, Step, can_be_picked
from server.command import SetupCommand
from server.storage.setup_settings import BARE_TABLE
from server.storage.uploads import Upload
from vision.anchor_check import check_anchors
from vision.cameras.choosing import connected_cameras
from vision.frames import Frame, Image, jpeg_of
from vision.quality import SHARP_ENOUGH, exposure_of, focus_of
from vision.reading.codes import code_bits

LONGEST_PHOTO = 5000
"""A photo is shrunk to this many pixels. More would read no smaller tag, and would slow every start."""
SAME_HEIGHT = 0.1
EXPOSURES = {
    "dark": "Too dark. Add a lamp, from the side so that it does not shine back into the camera.",
    "glare": "Part of the picture is burnt out. Move the lamp to the side, or dim it.",
    "good": "The light is good.",
}


class Verdict(Frozen):
    is_good: bool
    text: str


class PictureQuality(Frozen):
    size: tuple[int, int]
    focus_score: int | None
    focus: Verdict
    exposure: str
    light: Verdict


class Prefer(SetupCommand):
    """Changes some of the preferences, and applies those that the camera uses."""

    changes: dict[str, Any]

    def run(self, app: App) -> None:
        old = app.camera.rig.preferences
        new = Preferences.model_validate(old.model_dump() | self.changes)
        app.camera.change_rig(preferences=new)
        if new.mains_hz != old.mains_hz and app.camera.controls:
            app.camera.reopen(mains_hz=new.mains_hz)
        elif _needs_focusing(app, old.camera_height_mm, new.camera_height_mm):
            app.camera.focus_again()
        elif new.camera_height_mm != old.camera_height_mm:
            app.camera.rescan()


class FinishStep(SetupCommand):
    step: Step

    def run(self, app: App) -> None:
        app.camera.change_rig(done=tuple(dict.fromkeys((*app.camera.rig.done, self.step))))


class CameraList(Frozen):
    cameras: dict[str, str]
    """The label of each source."""


class ListCameras(SetupCommand):
    def run(self, app: App) -> CameraList:
        return CameraList(cameras=dict(connected_cameras()))


class ChooseCamera(SetupCommand):
    source: Annotated[str, Field(max_length=500)]

    def run(self, app: App) -> None:
        source = self.source.strip()
        if not can_be_picked(source) or (source == PHOTO and not app.settings.picture(PHOTO)):
            raise InputError("give the stream's whole address, such as http://192.168.1.20:8080/video or rtsp://…")
        app.camera.open(source)
        _store_source(app, source)


def take_photo(app: App, upload: Upload) -> None:
    """Play on this photo. Corners that were marked on the last one are kept, unless this one shows the anchors."""
    picture, kept = _upright(upload)
    corners = app.camera.rig.corners
    if corners and not check_anchors(Frame.of(picture, upload.name), app.collection.kit, None).faults:
        corners = None
    app.settings.keep_picture(PHOTO, jpeg_of(picture, 93))
    app.camera.change_rig(corners=corners, has_new_photo=corners is not None, photo=kept)
    app.camera.open(PHOTO)
    _store_source(app, PHOTO)


def _upright(upload: Upload) -> tuple[Image, KeptPhoto]:
    photo = upload.photo(LONGEST_PHOTO)
    picture, quarters = photo.upright(), photo.orientation.quarters
    return picture, KeptPhoto(sensor_size=photo.sensor_size, quarters=quarters, size=picture.shape[1::-1])


def advice(app: App) -> list[Mounting]:
    """List the ways to mount a camera over this table, under this ceiling."""
    room, (width, depth) = app.camera.rig.preferences, app.collection.kit.size
    return mountings((width * MM_PER_INCH, depth * MM_PER_INCH), room.ceiling_mm - room.table_top_mm, _cells(app))


def smallest_tag_in_view(app: App) -> int | None:
    """Return the smallest tag, in mm, that this camera reads at the worst corner of the table."""
    if not (last := app.camera.state.last_scan):
        return None
    corners = np.array([anchor.corners[0] for anchor in app.collection.kit.anchors])
    return smallest_tag(float(last.scan.pose.pixels_per_inch(corners).min()) / MM_PER_INCH, _cells(app))


@lru_cache(maxsize=1)
def picture_quality(frame: Frame) -> PictureQuality:
    focus, exposure = focus_of(frame.grey), exposure_of(frame.grey)
    is_sharp = bool(focus and focus.score >= SHARP_ENOUGH)
    soft = "Blurred. Turn the lens or refocus until the score peaks." if focus else "Put something printed in view."
    return PictureQuality(
        size=frame.size,
        focus_score=focus.score if focus else None,
        focus=Verdict(is_good=is_sharp, text="Sharp." if is_sharp else soft),
        exposure=exposure,
        light=Verdict(is_good=exposure == "good", text=EXPOSURES[exposure]),
    )


def _needs_focusing(app: App, old_mm: float | None, new_mm: float | None) -> bool:
    """Say whether a new height shows that the camera has moved, or betters a guessed focus. A calibrated lens stays."""
    if not app.camera.controls or app.camera.optics.lens or new_mm is None or new_mm == old_mm:
        return False
    has_moved = old_mm is not None and not math.isclose(old_mm, new_mm, rel_tol=SAME_HEIGHT)
    return has_moved or app.camera.controls.has_focus_failed


def _cells(app: App) -> int:
    """Count the cells along a tag's side, with its border."""
    return int(code_bits(app.collection.kit.dictionary).shape[-1]) + 2


def _store_source(app: App, source: str) -> None:
    """Store the chosen source, and drop what was measured with another camera."""
    rig = app.camera.rig
    if source != rig.source:
        preferences = rig.preferences.model_copy(update={"camera_height_mm": None}) if rig.source else rig.preferences
        done = tuple(step for step in rig.done if step == "print")
        app.camera.change_rig(source=source, tape_check=None, preferences=preferences, done=done)
        app.settings.keep_picture(BARE_TABLE, None)
        if preferences != rig.preferences:
            app.camera.rescan()

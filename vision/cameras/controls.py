"""Sets a camera's focus, exposure and white balance for the tags, and holds them.

Left to itself, a camera exposes for the mat and follows every arm, and focusing changes the picture's scale. Frames are
held back while anything is being set, so the tracker never sees the steps. Devices give about ten frames a second.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, TypeAlias, TypeVar

import numpy as np

from engine.table.arrays import Floats
from vision.cameras.live import LazyFrame, LiveCamera, no_frame_yet
from vision.cameras.metering import paper_level
from vision.frames import Frame
from vision.reading import Detection

Result = TypeVar("Result")
Adjusting: TypeAlias = Generator[LazyFrame, None, Result]
"""Work that takes many frames. It yields `no_frame_yet` for each, so that it can be stopped and is not thought hung."""

PAPER, TOLERANCE = 200, 20
"""The grey level that the tags' paper is brought to."""
DIMMEST, BRIGHTEST = 140, 240
"""Between these levels, the exposure is left alone."""
TOO_DIM, BURNT_OUT = 80, 250
LIGHT_CHANGE = 0.15
RESPONSE = 1.6
"""Exposure goes as about the square of the grey level. A lower power never overshoots by more than it corrects."""
MAX_STEPS = 8
LONGEST_EXPOSURE = 0.0625
SETTLING_FRAMES = 7
"""A new setting shows only after the frames that were already queued."""
PATIENCE_FRAMES, BALANCING_FRAMES, LOST_FRAMES = 20, 50, 150


class Device(Protocol):
    """A camera with controls. It goes back to what was being held whenever it starts streaming."""

    has_focus_motor: bool
    focus: float | None
    """The position that the lens is held at: dioptres on a Pi, and a webcam's own units."""

    def streaming(self) -> AbstractContextManager[None]: ...

    def close(self) -> None:
        """Free whatever is kept between spells of streaming."""

    def capture(self) -> Frame: ...

    def find_focus(self) -> Adjusting[bool]:
        """Focus and hold that. Return whether it worked."""

    def scale_exposure(self, factor: float) -> bool:
        """Hold the nearest exposure to this many times the present one. Return False if that changes nothing."""

    def free_exposure(self) -> None: ...

    @property
    def holds_exposure(self) -> bool: ...

    def hold_white_balance(self) -> Adjusting[bool]:
        """Keep the present white balance. Return whether it worked."""

    def free_white_balance(self) -> None: ...


def settled_frame(device: Device, frames: int = SETTLING_FRAMES) -> Adjusting[Frame]:
    for _ in range(frames):
        device.capture()
        yield no_frame_yet
    return device.capture()


class Controls:
    def __init__(self, device: Device, save_focus: Callable[[float], None]) -> None:
        """Take charge of a device. If it has no focus yet, one is found, and saved once the table is seen with it."""
        self._device, self._save_focus = device, save_focus
        self._is_focus_final = device.focus is not None
        self._must_focus = not self._is_focus_final
        self._has_focused_on_the_table = self._was_table_missing = False
        self.has_focus_failed = False
        self._tags: Floats | None = None
        self._level: float | None = None
        """The paper's level when the exposure was last set."""
        self._frames_lost = self._frames_off_level = self._frames_since_set = 0
        self._holds_white_balance = False

    @property
    def held(self) -> dict[str, bool]:
        """Whether each thing that the camera could change by itself is being held."""
        light = {"exposure": self._device.holds_exposure, "white balance": self._holds_white_balance}
        return light | ({"focus": self._device.focus is not None} if self._device.has_focus_motor else {})

    def see(self, tags: Sequence[Detection]) -> None:
        """Take the tags of the latest scan. There are none while the table is not found."""
        if tags:
            self._tags, self._frames_lost = np.array([each.corners for each in tags]), 0
        if self._is_focus_final or self._must_focus:
            return
        if not tags:
            self._was_table_missing = True
        elif (self._was_table_missing or self.has_focus_failed) and not self._has_focused_on_the_table:
            # The camera may have focused on anything, before it was hung or the table was laid.
            self._must_focus = self._has_focused_on_the_table = True
        else:
            self.keep_focus()

    def keep_focus(self) -> None:
        """Focus no more, and save the focus if it was found."""
        if not self._is_focus_final and not self._must_focus:
            self._is_focus_final = True
            if self._device.focus is not None and not self.has_focus_failed:
                self._save_focus(self._device.focus)

    def feed(self) -> Generator[Frame | LazyFrame, None, None]:
        with self._device.streaming():
            frame = yield from settled_frame(self._device)
            # The light may have changed during a pause, and the first frame must be right.
            self._frames_off_level = PATIENCE_FRAMES
            while True:
                if self._must_focus:
                    yield from self._focus()
                elif (tags := self._tags) is not None and self._has_light_changed(paper_level(frame.grey, tags)):
                    yield from self._set_exposure(frame, tags)
                else:
                    yield frame
                    yield from self._count_frame()
                frame = self._device.capture()

    def _focus(self) -> Adjusting[None]:
        if self._device.has_focus_motor:
            self.has_focus_failed = not (yield from self._device.find_focus())
        self._must_focus = False

    def _has_light_changed(self, level: float) -> bool:
        """Say whether the exposure is yet to be set, or the paper has been too dim or bright for a while."""
        if self._level is None:
            return True
        is_off = not DIMMEST <= level <= BRIGHTEST and self._device.holds_exposure
        if is_off and not DIMMEST <= self._level <= BRIGHTEST:
            # The camera could get no nearer, so it is tried again only in another light.
            is_off = level >= BURNT_OUT or abs(level - self._level) > LIGHT_CHANGE * self._level
        self._frames_off_level = self._frames_off_level + 1 if is_off else 0
        return self._frames_off_level > PATIENCE_FRAMES

    def _set_exposure(self, frame: Frame, tags: Floats) -> Adjusting[None]:
        """Step towards the paper's level. A camera that cannot be brought near it is left to expose for itself."""
        self._free_white_balance()
        level = paper_level(frame.grey, tags)
        for _ in range(MAX_STEPS):
            factor = 0.4 if level >= BURNT_OUT else min((PAPER / max(level, 1)) ** RESPONSE, 8)
            if not self._device.scale_exposure(factor):
                break
            level = paper_level((yield from settled_frame(self._device)).grey, tags)
            if abs(level - PAPER) <= TOLERANCE:
                break
        self._level, self._frames_off_level = level, 0
        if self._device.holds_exposure and not TOO_DIM <= level < BURNT_OUT:
            self._device.free_exposure()
            yield from settled_frame(self._device)
            if self._frames_lost > PATIENCE_FRAMES / 2:
                # The lights are off, or the camera was moved. It is worth another try when the tags come back.
                self._tags = self._level = None

    def _count_frame(self) -> Adjusting[None]:
        """Hold the white balance once it has settled, and let go of everything when the table has long been lost."""
        if self._level is None:
            return
        self._frames_lost += 1
        self._frames_since_set += 1
        if self._frames_lost > LOST_FRAMES:
            self._tags = self._level = None
            self._device.free_exposure()
            self._free_white_balance()
        elif self._frames_since_set == BALANCING_FRAMES:
            self._holds_white_balance = yield from self._device.hold_white_balance()

    def _free_white_balance(self) -> None:
        self._device.free_white_balance()
        self._holds_white_balance, self._frames_since_set = False, 0


class ControlledCamera(LiveCamera):
    def __init__(self, label: str, device: Device, save_focus: Callable[[float], None]) -> None:
        self.controls = Controls(device, save_focus)
        super().__init__(label, self.controls.feed, device.close)

"""The sources of frames."""

from typing import Protocol

from vision.frames import Frame


class Camera(Protocol):
    label: str
    is_live: bool

    def read(self) -> Frame | None:
        """Wait for the next frame. None means that there will be no more, and the last one holds.

        An InputError is about one frame, and reading may go on.
        """

    def pause(self) -> None:
        """Stop capturing until the next `read`."""

    def close(self) -> None:
        """Release the camera, and wake any `read` that is waiting."""

"""Fits a battle's photos into one exported file, and says what that took."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO

from PIL import Image

from engine.play.wording import counted
from server.replays.recording import Photo, Progress, Recording

MAX_PHOTO_BYTES = 60_000_000
"""The most photo data in a file. Base64 adds a third, which a tablet and an import can still hold."""
QUALITY = 72
MIN_SIDE = 16


def limit_count(recording: Recording, limit: int) -> tuple[Recording, list[str]]:
    """Leave out the photos beyond `limit`, with a warning. The camera's go before the player's own, oldest first."""
    photos = recording.photos
    if len(photos) <= limit:
        return recording, []
    expendable_first = sorted(range(len(photos)), key=lambda index: photos[index].kind != "table")
    kept = tuple(photos[index] for index in sorted(expendable_first[-limit:]))
    warning = (
        f"This file holds up to {limit:,} photos, so it lacks {len(photos) - limit:,} of the oldest."
        " A backup has them all."
    )
    return replace(recording, photos=kept), [warning]


def limit_size(recording: Recording, progress: Progress) -> tuple[Recording, list[str]]:
    """Scale the largest photos down until all fit in MAX_PHOTO_BYTES, with a warning if any was."""
    allowance = _allowance([photo.size for photo in recording.photos], MAX_PHOTO_BYTES)
    photos, scaled, unreadable = [], 0, 0
    for number, photo in enumerate(recording.photos):
        if photo.size <= allowance:
            photos.append(photo)
            continue
        progress(number / len(recording.photos))
        try:
            photos.append(_scaled_to(photo, allowance))
            scaled += 1
        except OSError:
            unreadable += 1
    warnings = []
    if scaled:
        warnings.append(
            f"This file holds up to {MAX_PHOTO_BYTES / 1e6:g} MB of photos, so it has smaller copies of {scaled:,}"
            " of them. The originals are unchanged."
        )
    if unreadable:
        warnings.append(f"It lacks {counted(unreadable, 'photo')} that could not be read.")
    return replace(recording, photos=tuple(photos)), warnings


def _allowance(sizes: Sequence[int], budget: int) -> int:
    """Return the most bytes that each photo may have, given that the small ones leave room for the rest."""
    for number, size in enumerate(sorted(sizes)):
        share = budget // (len(sizes) - number)
        if size > share:
            return share
        budget -= size
    return max(sizes, default=0)


def _scaled_to(photo: Photo, allowance: int) -> Photo:
    with Image.open(BytesIO(photo.read() or b""), formats=["JPEG"]) as picture:
        while True:
            file = BytesIO()
            picture.save(file, "JPEG", quality=QUALITY)
            if file.tell() <= allowance or max(picture.size) <= MIN_SIDE:
                return replace(photo, source=file.getvalue())
            side = max(MIN_SIDE, 0.95 * max(picture.size) * (allowance / file.tell()) ** 0.5)
            picture.thumbnail((side, side))

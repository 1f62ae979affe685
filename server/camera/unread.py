"""Puts the tags that cannot be read into words, for the pages and the command line."""

from collections.abc import Sequence

from engine.play.wording import listed
from engine.table.records import InputError
from vision.anchor_check import is_mirrored
from vision.anchors import trace_anchors
from vision.diagnosis.causes import Cause
from vision.diagnosis.examination import UnreadTag, unread_anchors
from vision.frames import Frame
from vision.kit import Kit

MAX_NAMED = 6


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}{'' if message.endswith(('.', '?')) else '.'}"


def by_cause(unread: Sequence[UnreadTag]) -> dict[Cause, list[UnreadTag]]:
    return {
        cause: [tag for tag in unread if tag.cause is cause] for cause in dict.fromkeys(tag.cause for tag in unread)
    }


def unread_warnings(unread: Sequence[UnreadTag]) -> list[str]:
    """Write a line for each cause that is known: what it stops from being read, and what to do."""
    lines = []
    for cause, tags in by_cause([tag for tag in unread if tag.cause is not Cause.UNKNOWN]).items():
        names = list(dict.fromkeys(tag.label for tag in tags))
        if len(names) > MAX_NAMED:
            names[MAX_NAMED - 1 :] = [f"{len(names) - MAX_NAMED + 1} more"]
        lines.append(f"{listed(names)} cannot be read, because of {cause.phrase}. {cause.remedy}")
    return lines


def explained_refusal(refusal: InputError, frame: Frame, kit: Kit) -> InputError:
    """Add to the refusal of a picture why its anchors were not read, if that is what is wrong."""
    if "too few anchors" not in str(refusal):
        return refusal
    if is_mirrored(frame, kit):
        return InputError(f"{refusal}; the picture is mirrored")
    if causes := unread_warnings(unread_anchors(frame, kit, None)):
        return InputError(". ".join([str(refusal), " ".join(map(sentence, causes))]))
    return refusal if trace_anchors(frame.grey, kit) else InputError(f"{refusal}; is it the right kit?")

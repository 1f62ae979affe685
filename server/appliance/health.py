"""Checks the camera, the table and the computer for the Health page."""

import math
import time
from collections.abc import Iterator

from engine.play.wording import counted, listed
from engine.table.records import Frozen
from server.app import App
from server.appliance.device import check_device
from server.appliance.machine import Finding, check_machine
from server.camera.camera_step import Verdict, picture_quality, smallest_tag_in_view
from server.camera.rig import DRAWN, PHOTO
from server.camera.table_step import table_status, tape_verdict
from server.camera.unread import by_cause, sentence
from server.collection.heights import offered_heights
from vision.diagnosis.causes import Cause
from vision.diagnosis.examination import UnreadTag, unread_tags
from vision.frames import Frame
from vision.observations import Presence
from vision.scanner import Scan

MIN_FRAME_RATE = 2
MAX_POSITION_ERROR = 0.15
MAX_MAGNIFIED = 12


class MagnifiedTag(Frozen):
    label: str
    square: tuple[int, int, int] | None
    """The middle and the side of the part of the picture that shows it, in pixels."""


class UnreadTags(Frozen):
    """The tags that one cause stops from being read."""

    cause: str | None
    """None for tags that are out of sight for no cause that can be told. They may just be covered."""
    remedy: str
    tags: list[MagnifiedTag]


class HealthView(Frozen):
    findings: list[Finding]
    unread: list[UnreadTags]
    can_record: bool
    now: float
    """The server's clock, for the tablet to compare with its own."""


def health_view(app: App) -> HealthView:
    can_record = app.camera.loop is not None
    return HealthView(findings=list(findings(app)), unread=_unread(app), can_record=can_record, now=time.time())


def _unread(app: App) -> list[UnreadTags]:
    camera, loop = app.camera, app.camera.loop
    if loop is None or camera.is_marked or (app.session.is_resting and camera.is_live):
        return []
    if (frame := loop.frame) is None:
        return []
    kit, last = app.collection.kit, None if camera.state.has_failed else camera.state.last_scan
    unread = unread_tags(last.frame, kit, last.scan) if last else unread_tags(frame, kit, None)
    fallen = {tag.tag for figure in kit.figures if figure.id in _fallen(app) for tag in figure.tags}
    unread = [tag for tag in unread if tag.cause is not Cause.UNKNOWN or tag.code not in fallen]
    return [
        UnreadTags(
            cause=None if cause is Cause.UNKNOWN else cause.phrase,
            remedy=cause.remedy,
            tags=list(map(_magnified, tags[:MAX_MAGNIFIED])),
        )
        for cause, tags in by_cause(unread).items()
    ]


def _fallen(app: App) -> set[str | None]:
    """Return the miniatures of the casualties, which need not be in sight."""
    return {figure.miniature for figure in app.session.game.state.removed}


def _magnified(tag: UnreadTag) -> MagnifiedTag:
    label = tag.label[:1].upper() + tag.label[1:]
    if tag.corners is None:
        return MagnifiedTag(label=label, square=None)
    x, y = tag.corners.mean(axis=0).clip(0).round()
    return MagnifiedTag(label=label, square=(x, y, min(2000, round(1.3 * math.dist(*tag.corners[::2])))))


def findings(app: App) -> Iterator[Finding]:
    session, loop = app.session, app.camera.loop
    if loop is None:
        remedy = "" if app.camera.source == DRAWN else "Pick a camera, a photo or a drawn table."
        yield Finding(title="Camera", reading="None. Figures are moved by finger.", remedy=remedy, page="/setup#camera")
    elif session.is_resting and app.camera.is_live:
        yield Finding(title="Camera", reading=f"{loop.camera.label}: resting, as the battle is paused")
    elif (frame := loop.frame) is None:
        remedy = sentence(app.camera.state.trouble or "it is still starting")
        yield Finding(title="Camera", reading=f"{loop.camera.label}: no picture", remedy=remedy, page="/setup#camera")
    else:
        yield from _check_picture(app, frame, loop.camera.label, loop.frames_a_second)
        yield from check_device(loop)
        if not app.camera.is_marked:
            yield from _check_table(app, frame)
    yield from _check_computer(app)


def _check_picture(app: App, frame: Frame, label: str, rate: float) -> Iterator[Finding]:
    quality, page = picture_quality(frame), "/setup#camera"
    yield Finding(title="Camera", reading="{}, {} x {} pixels".format(label, *quality.size))
    if app.camera.state.simulation:
        yield Finding(title="Frame rate", reading=f"{rate:.1f} a second. It draws only when something moves.")
    elif app.camera.is_live:
        slow = "Moves will be noticed late. Add light, which shortens exposures, or bring a phone nearer the router."
        yield Finding(title="Frame rate", reading=f"{rate:.1f} a second", remedy=slow if rate < MIN_FRAME_RATE else "")
    score = "Nothing to judge by" if quality.focus_score is None else f"{quality.focus_score} out of 100"
    yield Finding(title="Focus", reading=score, remedy=_remedy(quality.focus), page=page)
    yield Finding(title="Light", reading=quality.exposure.capitalize(), remedy=_remedy(quality.light), page=page)


def _remedy(verdict: Verdict) -> str:
    return "" if verdict.is_good else verdict.text


def _check_table(app: App, frame: Frame) -> Iterator[Finding]:
    table, last_scan, page = table_status(app, frame), app.camera.state.last_scan, "/setup#table"
    good = sum(anchor.is_good for anchor in table.anchors)
    remedy = " ".join(table.faults) or table.misprint or ""
    yield Finding(title="Anchors", reading=f"{good} of {len(table.anchors)} in place", remedy=remedy, page=page)
    if last_scan:
        yield from _check_tags(app, last_scan.scan)
        yield _check_lens(app, last_scan.scan)
    if doubted := [offer.label for offer in offered_heights(app)]:
        remedy = "The camera sees another height than was typed. Take it or decline it on the Terrain page."
        yield Finding(title="Heights", reading=listed(doubted), remedy=remedy, page="/terrain")
    if table.is_found and not app.camera.state.simulation:
        tape = tape_verdict(app) or Verdict(is_good=False, text="Check one distance against a tape measure.")
        reading = tape.text if tape.is_good else "Failed" if app.camera.rig.tape_check else "Not done"
        yield Finding(title="Tape check", reading=reading, remedy=_remedy(tape), page=page)


def _check_tags(app: App, scan: Scan) -> Iterator[Finding]:
    found = scan.observations
    pieces = [(each.miniature.label, each.id, each.presence) for each in found.miniatures.values()]
    pieces += [(each.piece.label, each.id, each.presence) for each in found.terrain.values()]
    fallen = _fallen(app)
    hidden = [label for label, name, presence in pieces if presence is Presence.HIDDEN and name not in fallen]
    figures, terrain = len(found.miniatures_in_view), len(found.terrain_in_view)
    remedies = [sentence(warning) for warning in scan.warnings if "anchor" not in warning]
    reading = f"{counted(figures, 'miniature')} and {counted(terrain, 'terrain piece')}"
    if hidden:
        reading += f". Not seen now: {listed(hidden[:8])}"
    yield Finding(title="Tags seen", reading=reading, remedy=" ".join(remedies))

    needed = smallest_tag_in_view(app) or 0
    smallest = min((tag.size_mm for piece in app.collection.kit.pieces for tag in piece.tags), default=needed)
    remedy = f"Your smallest tags are {smallest:g} mm, and may be missed. Lower the camera, or print larger ones."
    reading = f"{needed} mm and up will read anywhere"
    yield Finding(title="Tag size", reading=reading, remedy=remedy if smallest < needed else "", page="/setup#print")


def _check_lens(app: App, scan: Scan) -> Finding:
    lens = app.camera.optics.lens
    error = f" The calibration's error was {lens.rms_px:.2f} pixels." if lens and lens.rms_px else ""
    remedy = "Calibrate the lens again." if lens else "Calibrate the lens, or give the camera's height."
    if app.camera.source == PHOTO:
        remedy = "Give a lens file for the camera that took the photo."
    is_loose = scan.accuracy.on_a_roof > MAX_POSITION_ERROR
    return Finding(
        title="Calibration", reading=f"{scan.accuracy}{error}", remedy=remedy if is_loose else "", page="/setup#lens"
    )


def _check_computer(app: App) -> Iterator[Finding]:
    yield from check_machine(app.store.folder)
    for title, trouble in (("Backups", app.maintenance.trouble), ("Photos", app.photographer.trouble)):
        if trouble:
            yield Finding(title=title, reading="The last could not be kept", remedy=sentence(trouble), page="/library")

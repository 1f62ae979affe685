"""The set-up's third step: the table's anchors or marked corners, and the check against a tape."""

import math
from collections.abc import Iterable
from itertools import combinations

import numpy as np
import shapely

from calibration.pose import Pose
from engine.play.drawings import Drawing, Path
from engine.play.figure_drawings import draw_miniature
from engine.table.pieces import Figure
from engine.table.records import Frozen, InputError
from server.app import App
from server.camera.camera_step import Verdict
from server.camera.rig import PHOTO, Corners, TapeCheck
from server.camera.unread import sentence, unread_warnings
from server.command import SetupCommand
from vision.anchor_check import AnchorCheck, check_anchors
from vision.diagnosis.examination import unread_anchors
from vision.frames import Frame
from vision.kit import Kit
from vision.marked import MarkedPhoto
from vision.printing.cutouts import corner_name
from vision.reframing import resized
from vision.scanner import MISPRINT

FAR_ENOUGH = 0.5
"""The least distance that is worth checking with a tape, as a share of the table's shorter side."""


class MarkCorners(SetupCommand):
    """Stores the table's corners on a photo that has no anchors, if they make a table."""

    corners: Corners

    def run(self, app: App) -> None:
        if app.camera.source != PHOTO:
            raise InputError("corners are marked on a photo; a camera goes by the anchors")
        MarkedPhoto(app.camera.frame, app.collection.kit, self.corners)
        app.camera.change_rig(corners=self.corners, has_new_photo=False)
        app.camera.rescan()


class FindTable(SetupCommand):
    """Finds the table from scratch, forgetting what was estimated while the camera and the anchors were being moved."""

    def run(self, app: App) -> None:
        app.camera.rescan()


class KeepPrint(SetupCommand):
    """Adopts the measured print scale, to allow for a printer that shrinks."""

    def run(self, app: App) -> None:
        scale = round(app.camera.scanned_frame.scan.print_scale, 3)
        app.collection.change_kit(resized(app.collection.kit, app.collection.kit.size, scale))


class CheckTape(SetupCommand):
    """Stores a tape's reading between two miniatures, beside the camera's."""

    inches: float

    def run(self, app: App) -> None:
        app.camera.rig.preferences.check_range("the tape's reading", self.inches, 5, 150)
        pair = _pair_to_measure(app)
        if pair is None:
            raise InputError("the camera does not see two miniatures far enough apart")
        check = TapeCheck(tape=self.inches, camera=round(_gap(*pair), 3))
        app.camera.change_rig(tape_check=check)


class AnchorStatus(Frozen):
    tag: int
    corner: str
    outline: list[tuple[float, float]] | None
    """Where it is seen, as shares of the picture."""
    is_good: bool


class TableStatus(Frozen):
    size: tuple[int, int]
    """The picture's."""
    anchors: list[AnchorStatus]
    faults: list[str]
    unread: list[str]
    """The faults that say why anchors which are in view cannot be read."""
    is_found: bool
    misprint: str | None
    pair: tuple[Figure, Figure] | None
    """The two miniatures to check against a tape."""
    pair_drawings: list[Drawing]
    simulated_tape: float | None


def table_status(app: App, frame: Frame) -> TableStatus:
    kit, last = app.collection.kit, app.camera.state.last_scan
    scan = last.scan if last and last.frame.size == frame.size else None
    check, length = check_anchors(frame, kit, scan.pose if scan else None), app.camera.rig.preferences.length
    unread, others = _anchor_faults(check, frame, kit, scan.pose if scan else None)
    faults = [*unread, *others]
    if check.likely_size:
        shape = "{} wide and {} deep".format(*(length(round(side)) for side in check.likely_size))
        faults.append(f"The anchors make a table about {shape}. Correct its size, or move them to its corners.")
    elif not faults and (trouble := app.camera.state.trouble) and not scan:
        faults.append(sentence(trouble.removeprefix(f"{frame.name}: ")))
    elif not faults and scan and scan.misplaced_anchor is not None:
        faults.append(f"Anchor {scan.misplaced_anchor} is not right in its corner, or the table is not square.")
    at_fault, pair = {tag for fault in check.faults for tag in fault.tags}, _pair_to_measure(app)
    outlines = {seen.tag: (seen.corners / frame.size).round(4).tolist() for seen in check.seen}
    simulation = app.camera.state.simulation
    return TableStatus(
        size=frame.size,
        anchors=[
            AnchorStatus(
                tag=anchor.tag,
                corner=corner_name(anchor.at, kit.size),
                outline=outlines.get(anchor.tag),
                is_good=anchor.tag in outlines.keys() - at_fault,
            )
            for anchor in kit.anchors
        ],
        faults=faults,
        unread=unread,
        is_found=scan is not None and not faults,
        misprint=None if faults or not scan else misprint(app, scan.print_scale),
        pair=pair,
        pair_drawings=_draw_pair(pair) if pair else [],
        simulated_tape=_true_gap(simulation.table.figures, pair) if pair and simulation else None,
    )


def misprint(app: App, scale: float) -> str | None:
    """Return a warning if the anchors, at that measured scale, were not printed at the size that the kit says."""
    kit, length = app.collection.kit, app.camera.rig.preferences.length
    if abs(scale - kit.print_scale) <= MISPRINT:
        return None
    return (
        f"The anchors look {scale:.0%} of their true size. If the ruler on the sheet is out by as much, print again "
        f"at 100%, or keep this print. If it is right, the table is nearer "
        f"{length(round(kit.size[0] * kit.print_scale / scale, 1))} wide than {length(kit.size[0])}."
    )


def tape_verdict(app: App) -> Verdict | None:
    check, length = app.camera.rig.tape_check, app.camera.rig.preferences.length
    if check is None:
        return None
    text = f"The camera made it {length(check.camera)}, and your tape {length(check.tape)}."
    if not check.passes:
        text += (
            " Measure the table's sides and correct its size, see that each anchor sits right in its corner,"
            " and try again. If it is still out, calibrate the lens."
        )
    return Verdict(is_good=check.passes, text=text)


def _anchor_faults(check: AnchorCheck, frame: Frame, kit: Kit, pose: Pose | None) -> tuple[list[str], list[str]]:
    """List why anchors that are in view cannot be read, and what else is wrong. Those are not called missing."""
    seen = {each.tag for each in check.seen}
    if not any(set(fault.tags) - seen for fault in check.faults):
        return [], [fault.text for fault in check.faults]
    unread = [each for each in unread_anchors(frame, kit, pose) if each.code not in seen]
    explained = {each.code for each in unread}
    others = [] if None in explained else [fault.text for fault in check.faults if explained.isdisjoint(fault.tags)]
    return list(map(sentence, unread_warnings(unread))), others


def _pair_to_measure(app: App) -> tuple[Figure, Figure] | None:
    """Return the two miniatures at table level that are furthest apart, if that is far enough."""
    standing = [each for each in app.camera.state.miniatures_in_view.values() if not each.elevation]
    if len(standing) < 2:
        return None
    one, other = max(combinations(standing, 2), key=lambda pair: math.dist(pair[0].at, pair[1].at))
    figures = one.as_figure(), other.as_figure()
    return figures if _gap(*figures) >= FAR_ENOUGH * min(app.collection.kit.size) else None


def _draw_pair(pair: tuple[Figure, Figure]) -> list[Drawing]:
    gap = shapely.shortest_line(*(each.base.polygon(each.at) for each in pair))
    tape = Path(part="gap", lines=(tuple(gap.coords),), stroke="text", width=3, has_halo=True)
    return [Drawing(kind="trail", shapes=(tape,)), *(draw_miniature(each.id, each, each.label) for each in pair)]


def _gap(one: Figure, other: Figure) -> float:
    return float(one.base.gap(other.base, np.subtract([other.at], one.at))[0])


def _true_gap(figures: Iterable[Figure], pair: tuple[Figure, Figure]) -> float | None:
    true = [each for each in figures if each.id in (pair[0].id, pair[1].id)]
    return _gap(*true) if len(true) == 2 else None

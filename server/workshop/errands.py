"""Everything that the workshop's pages can ask for, and the state that they all show."""

from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from typing import Literal

from engine.table.records import InputError, Name
from server.storage import disk
from server.storage.database import StorageError
from server.views import Json, camera_status
from server.workshop import (
    camera_step,
    furnishing,
    kit_file,
    layouts,
    lens_step,
    miniatures,
    print_step,
    resizing,
    roster_imports,
    table_step,
    terrain,
    tracing,
)
from server.workshop.practice import Practise
from server.workshop.rig import DRAWN, PHOTO, SIMULATED
from server.workshop.workshop import Errand, Workshop
from vision.cameras.choosing import shown_address


class Wake(Errand):
    """These pages need the camera, which rests while the battle is paused."""

    def run(self, workshop: Workshop) -> None:
        with workshop.session.changed:
            workshop.session.wake()


class ShutDown(Errand):
    """Something with the right to do it is watching for the file."""

    def run(self, workshop: Workshop) -> None:
        if workshop.shutdown_file is None:
            raise InputError("this computer cannot be shut down from here")
        session = workshop.session
        with suppress(StorageError):
            with session.changed:
                if session.is_under_way:
                    session.leave("tap")
            workshop.store.backups.roll()
        with disk.explained(workshop.shutdown_file):
            workshop.shutdown_file.touch()


class TakeFile(Errand):
    """Imports a file that has been sent to the inbox, or with `preview` only says what a roster or kit would change."""

    kind: Literal["photo", "roster", "kit"]
    ticket: Name
    preview: bool = False
    previewed: Name | None = None
    """The digest of the preview that the player agreed to. If the changes are no longer those, they are shown again."""

    def run(self, workshop: Workshop) -> Json:
        parcel = workshop.inbox.take(self.ticket, self.kind)
        contents, name = parcel.read(), parcel.name
        if self.kind == "photo":
            camera_step.take_photo(workshop, BytesIO(contents), name)
            return {"notes": []}
        planner = kit_file.plan_kit_import if self.kind == "kit" else roster_imports.plan_roster_import
        plan = planner(workshop, contents, name)
        digest = sha256(ascii(plan.changes).encode()).hexdigest()
        if self.preview or self.previewed not in (None, digest):
            return {"changes": plan.changes, "warnings": plan.warnings, "digest": digest}
        plan.apply()
        return {"notes": [plan.summary, *plan.warnings]}


ERRANDS: dict[str, type[Errand]] = {
    "wake": Wake,
    "shut-down": ShutDown,
    "take-file": TakeFile,
    "prefer": camera_step.Prefer,
    "finish-step": camera_step.FinishStep,
    "list-cameras": camera_step.ListCameras,
    "choose-camera": camera_step.ChooseCamera,
    "issue-tags": print_step.IssueTags,
    "forget-tags": print_step.ForgetTags,
    "choose-codes": print_step.ChooseCodes,
    "resize": resizing.Resize,
    "change-edge": resizing.ChangeEdge,
    "mark-corners": table_step.MarkCorners,
    "find-table": table_step.FindTable,
    "keep-print": table_step.KeepPrint,
    "check-tape": table_step.CheckTape,
    "look-for-board": lens_step.LookForBoard,
    "keep-lens": lens_step.KeepLens,
    "forget-lens": lens_step.ForgetLens,
    "open-miniature": miniatures.OpenMiniature,
    "save-miniature": miniatures.SaveMiniature,
    "delete-miniature": miniatures.DeleteMiniature,
    "field-miniatures": miniatures.FieldMiniatures,
    "undo-import": kit_file.UndoImport,
    "undo-roster-import": roster_imports.UndoRosterImport,
    "photograph-bare-table": tracing.PhotographBareTable,
    "trace": tracing.Trace,
    "open-terrain": terrain.OpenTerrain,
    "save-terrain": terrain.SaveTerrain,
    "delete-terrain": terrain.DeleteTerrain,
    "place-terrain": furnishing.PlaceTerrain,
    "take-terrain-off": furnishing.TakeTerrainOff,
    "propose-layout": layouts.ProposeLayout,
    "use-layout": layouts.UseLayout,
    "save-layout": layouts.SaveLayout,
    "practise": Practise,
}


def overview(workshop: Workshop) -> Json:
    """A stream's address may hold a password, so it is never sent whole."""
    session, rig, source = workshop.session, workshop.rig, workshop.source
    with session.changed:
        camera, has_begun = camera_status(session), session.has_begun
    is_named = source in (None, PHOTO, DRAWN, SIMULATED, "picamera") or str(source).startswith("usb:")
    return {
        "source": source if is_named else "stream" if "://" in str(source) else "file",
        "camera": camera,
        "has_picture": bool(workshop.watcher and workshop.watcher.frame),
        "size": workshop.kit.size,
        "preferences": rig.preferences.model_dump(),
        "done": rig.done,
        "battle_has_begun": has_begun,
    }


def setup_view(workshop: Workshop) -> Json:
    lens, calibration = workshop.optics.lens, workshop.rig.calibrations.get(workshop.source or "")
    return {
        "address": shown_address(workshop.source or ""),
        "mountings": [each._asdict() | {"is_suitable": each.is_suitable} for each in camera_step.advice(workshop)],
        "smallest_tag": camera_step.smallest_tag_in_view(workshop),
        "stock": print_step.stock(workshop.kit) | {"unprinted": print_step.unprinted(workshop)},
        "corners": workshop.rig.corners,
        "has_new_photo": workshop.rig.has_new_photo,
        "tape": table_step.tape_verdict(workshop),
        "lens": lens and {"rms_px": lens.rms_px, "coverage": calibration and calibration.coverage},
        "can_calibrate": workshop.has_a_live_camera,
        "edition": workshop.edition,
    }

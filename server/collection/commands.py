"""The commands of the set-up and collection pages."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Literal

from engine.table.records import Frozen, InputError, Name
from server.app import App
from server.camera import camera_step, lens_step, recording, table_step
from server.collection import (
    heights,
    kit_file,
    layouts,
    miniatures,
    placing_terrain,
    print_step,
    resizing,
    roster_imports,
    terrain,
    tracing,
)
from server.collection.practice import Practise
from server.command import SetupCommand
from server.portraits.commands import SetMiniaturePortrait
from server.storage import disk
from server.storage.database import StorageError


class Wake(SetupCommand):
    """Wakes the camera, which rests while the battle is paused."""

    def run(self, app: App) -> None:
        app.session.wake()


class ShutDown(SetupCommand):
    """Backs up, then creates the shutdown file, which a privileged systemd unit watches for."""

    def run(self, app: App) -> None:
        if app.shutdown_file is None:
            raise InputError("this computer cannot be shut down from here")
        session = app.session
        with suppress(StorageError):
            with session.changing():
                if session.is_under_way:
                    session.pause_for("tap")
            app.store.backups.create()
        with disk.explained(app.shutdown_file):
            app.shutdown_file.touch()


class ImportPreview(Frozen):
    changes: Sequence[str]
    warnings: Sequence[str]
    digest: str


class ImportReport(Frozen):
    notes: Sequence[str]


class ImportFile(SetupCommand):
    """Imports an uploaded file, or with `preview` only says what a roster or kit would change."""

    kind: Literal["photo", "lens", "roster", "kit"]
    ticket: Name
    preview: bool = False
    previewed: Name | None = None
    """The digest of the preview that the player agreed to. If the changes are no longer those, they are shown again."""

    def run(self, app: App) -> ImportPreview | ImportReport:
        upload = app.uploads.take(self.ticket, self.kind)
        if self.kind == "photo":
            camera_step.take_photo(app, upload)
            return ImportReport(notes=[])
        contents, name = upload.read(), upload.name
        if self.kind == "lens":
            return ImportReport(notes=lens_step.import_lens(app, contents, name))
        planner = kit_file.plan_kit_import if self.kind == "kit" else roster_imports.plan_roster_import
        plan = planner(app, contents, name)
        digest = sha256(ascii(plan.changes).encode()).hexdigest()
        if self.preview or self.previewed not in (None, digest):
            return ImportPreview(changes=plan.changes, warnings=plan.warnings, digest=digest)
        plan.apply()
        return ImportReport(notes=[plan.summary, *plan.warnings])


COMMANDS: dict[str, type[SetupCommand]] = {
    "wake": Wake,
    "shut-down": ShutDown,
    "import-file": ImportFile,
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
    "save-recording": recording.SaveRecording,
    "look-for-board": lens_step.LookForBoard,
    "keep-lens": lens_step.KeepLens,
    "forget-lens": lens_step.ForgetLens,
    "open-miniature": miniatures.OpenMiniature,
    "save-miniature": miniatures.SaveMiniature,
    "delete-miniature": miniatures.DeleteMiniature,
    "set-portrait": SetMiniaturePortrait,
    "field-miniatures": miniatures.FieldMiniatures,
    "undo-import": kit_file.UndoImport,
    "undo-roster-import": roster_imports.UndoRosterImport,
    "photograph-bare-table": tracing.PhotographBareTable,
    "trace": tracing.Trace,
    "open-terrain": terrain.OpenTerrain,
    "save-terrain": terrain.SaveTerrain,
    "delete-terrain": terrain.DeleteTerrain,
    "correct-height": heights.CorrectHeight,
    "keep-height": heights.KeepHeight,
    "place-terrain": placing_terrain.PlaceTerrain,
    "take-terrain-off": placing_terrain.TakeTerrainOff,
    "propose-layout": layouts.ProposeLayout,
    "use-layout": layouts.UseLayout,
    "save-layout": layouts.SaveLayout,
    "practise": Practise,
}

"""The commands that export, import and restore the library's files."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from engine.play.wording import counted
from engine.table.records import Frozen, InputError, Name
from server.app import App
from server.command import Command, Id
from server.formats.files import Warn, about
from server.library.jobs import ExportedFile, JobStatus, Report
from server.replays.exports import export, file_stem
from server.replays.recording import Progress, Recording
from server.replays.replay_file import read_replay
from server.storage import archive, disk
from server.storage.battle_summary import BattleSummary
from server.storage.battles import NO_SOURCE
from server.storage.database import StorageError
from server.storage.salvage import salvaged_from
from server.storage.store import Store
from server.storage.uploads import CHUNK_BYTES, Kind


class Export(Command):
    battle: Id
    kind: Literal["html", "mp4", "gif", "zip", "json"]
    table_photos: bool = True
    own_photos: bool = False

    def run(self, app: App) -> JobStatus:
        filtered = app.library.recording_as_data if self.kind == "json" else app.library.recording
        recording = filtered(self.battle, self._seat_key).keeping(table=self.table_photos, eye_level=self.own_photos)
        if disk.free_bytes(app.store.folder) < -disk.RESERVE / 2:
            raise StorageError("the disk is too full for an export; empty the bin, or lower the photo budget")

        def work(folder: Path, progress: Progress) -> ExportedFile:
            path = folder / f"{file_stem(recording)}.{self.kind}"
            warnings = export(recording, path, progress)
            return ExportedFile(file=path.name, bytes=path.stat().st_size, warnings=warnings)

        return app.jobs.start(work)


class Cancel(Command):
    job: Name

    def run(self, app: App) -> None:
        app.jobs[self.job].is_cancelled = True


class UploadTicket(Frozen):
    ticket: str
    piece: int
    """How many bytes to send in each request."""


class StartUpload(Command):
    kind: Kind
    name: Annotated[str, StringConstraints(max_length=300)]
    size: Annotated[int, Field(ge=0)]

    def run(self, app: App) -> UploadTicket:
        return UploadTicket(ticket=app.uploads.expect(self.kind, self.name[:80], self.size), piece=CHUNK_BYTES)


class Import(Command):
    ticket: Name

    def run(self, app: App) -> JobStatus:
        upload = app.uploads.take(self.ticket, "replay")

        def work(_: Path, progress: Progress) -> Report:
            notes: list[str] = []
            try:
                recording = read_replay(upload.path, notes.append, upload.name)
            finally:
                upload.discard()
            recording = replace(recording, name=app.store.battle_index.unused_name(recording.title[:80]))
            battle = _import_with_photos(app.store, recording, progress, notes.append)
            return Report(battle=battle, notes=[f"“{recording.title}” is in the library.", *notes])

        return app.jobs.start(work)


class Restore(Command):
    """Replaces everything with an uploaded backup."""

    ticket: Name

    def run(self, app: App) -> JobStatus:
        upload = app.uploads.take(self.ticket, "backup")

        def work(_: Path, progress: Progress) -> Report:
            try:
                with about(upload.name), archive.unpacked(app.store, upload.path, progress) as database:
                    return _restore(app, database, progress)
            finally:
                upload.discard()

        return app.jobs.start(work)


class RestoreAutomaticBackup(Command):
    """Replaces everything with one of the automatic backups."""

    number: Id

    def run(self, app: App) -> JobStatus:
        copy = app.store.backups.copies.get(self.number)
        if copy is None:
            raise InputError("that backup has given way to a newer one")
        return app.jobs.start(lambda _, progress: _restore(app, copy, progress))


class DeleteBackup(Command):
    number: Id

    def run(self, app: App) -> None:
        app.store.backups.delete(self.number)
        app.store.photos.sweep()


class DismissNotice(Command):
    def run(self, app: App) -> None:
        with app.session.acting():
            app.store.dismiss_notice()


def add_to_library(store: Store, recording: Recording) -> int:
    """Add a recording to the library without its photos, and return the battle's number."""
    replay = recording.replay
    summary = BattleSummary.of(replay.log, replay.final_state())

    def insert(_: object) -> int:
        battle = store.battles.create(NO_SOURCE, replay, summary, recording.title[:80], recording.played).id
        store.battle_index.add_notes(battle, *recording.notes)
        return battle

    return store.database.change(insert)


def _import_with_photos(store: Store, recording: Recording, progress: Progress, warn: Warn) -> int:
    """Write the photos' files first, and then add the battle and its photos in one transaction."""
    with store.photos.staging() as staged:
        try:
            # The player's own come first, in case there is no room for all.
            for number, photo in enumerate((*recording.of_kind("eye-level"), *recording.of_kind("table"))):
                progress(number / len(recording.photos))
                store.photos.stage(staged, photo.moment, photo.kind, photo.read() or b"")
        except StorageError as problem:
            warn(f"Only {len(staged)} of its {len(recording.photos)} photos were kept: {problem}")

        def insert(_: object) -> int:
            battle = add_to_library(store, recording)
            store.photos.attach(battle, staged)
            return battle

        return store.database.change(insert)


def _restore(app: App, source: Path, progress: Progress) -> Report:
    """Replace everything with what that database holds. What is replaced is kept, so this can be undone."""
    store = app.store
    with salvaged_from([source], store.scratch, progress) as (database, salvaged):
        if not database.rows("SELECT 1 FROM battles LIMIT 1"):
            raise InputError("nothing in its database can be read")
        with app.setup_lock:
            app.check_restorable(database)
            kept = store.backups.keep_before_restore()
            camera_trouble = app.restore(database)
    notes = [f"Restored, with {counted(salvaged.battles, 'battle')}."]
    notes += [f"What it replaced is automatic backup {kept}, which is kept until you delete it."]
    notes += salvaged.losses
    if not salvaged.is_exact:
        notes.append("The backup is damaged, so more may be missing from it.")
    if missing := sum(not store.photos.path_of(digest).is_file() for digest in store.photos.digests()):
        notes.append(f"It lacks {counted(missing, 'photo')} that neither the backup nor this computer has.")
    if camera_trouble:
        notes.append(f"Pick a camera in the set-up: {camera_trouble}")
    return Report(notes=notes)

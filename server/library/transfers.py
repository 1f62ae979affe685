"""Files in and out of the library: exports, imports and backups."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from engine.play.state import State
from engine.play.wording import counted
from engine.table.records import InputError, Name
from server.formats.files import Warn, about
from server.library.jobs import Json
from server.library.library import Id, Library, Request
from server.replays.exports import export, file_stem
from server.replays.recording import Progress, Recording
from server.replays.replay_file import read_replay
from server.storage import archive, disk
from server.storage.battles import NO_SOURCE
from server.storage.cards import Card
from server.storage.database import StorageError
from server.storage.salvage import salvaged_from
from server.storage.store import Store
from server.storage.uploads import PIECE, Kind


class Export(Request):
    battle: Id
    kind: Literal["html", "mp4", "gif", "zip", "json"]
    table_photos: bool = True
    own_photos: bool = False

    def run(self, library: Library) -> Json:
        filtered = library.recordings.as_data if self.kind == "json" else library.recording
        recording = filtered(self.battle).keeping(table=self.table_photos, eye_level=self.own_photos)
        if disk.spare_room(library.store.folder) < -disk.RESERVE / 2:
            raise StorageError("the disk is too full for an export; empty the bin, or lower the photo budget")

        def work(folder: Path, progress: Progress) -> Json:
            path = folder / f"{file_stem(recording)}.{self.kind}"
            warnings = export(recording, path, progress)
            return {"file": path.name, "bytes": path.stat().st_size, "warnings": warnings}

        return library.jobs.start(work)


class Cancel(Request):
    job: Name

    def run(self, library: Library) -> None:
        library.jobs[self.job].is_cancelled = True


class Expect(Request):
    kind: Kind
    name: Annotated[str, StringConstraints(max_length=300)]
    size: Annotated[int, Field(ge=0)]

    def run(self, library: Library) -> Json:
        return {"ticket": library.uploads.expect(self.kind, self.name[:80], self.size), "piece": PIECE}


class Import(Request):
    ticket: Name

    def run(self, library: Library) -> Json:
        upload = library.uploads.take(self.ticket, "replay")

        def work(_: Path, progress: Progress) -> Json:
            notes: list[str] = []
            try:
                recording = read_replay(upload.path, notes.append, upload.name)
            finally:
                upload.discard()
            recording = replace(recording, name=library.store.shelf.unused_name(recording.title[:80]))
            battle = _import_with_photos(library.store, recording, progress, notes.append)
            return {"battle": battle, "notes": [f"“{recording.title}” is in the library.", *notes]}

        return library.jobs.start(work)


class Restore(Request):
    """From a backup that has been sent to the inbox."""

    ticket: Name

    def run(self, library: Library) -> Json:
        upload = library.uploads.take(self.ticket, "backup")

        def work(_: Path, progress: Progress) -> Json:
            try:
                with about(upload.name), archive.unpacked(library.store, upload.path, progress) as database:
                    return _restore(library, database, progress)
            finally:
                upload.discard()

        return library.jobs.start(work)


class GoBack(Request):
    """To one of the rolling backups."""

    number: Id

    def run(self, library: Library) -> Json:
        copy = library.store.backups.copies.get(self.number)
        if copy is None:
            raise InputError("that backup has given way to a newer one")
        return library.jobs.start(lambda _, progress: _restore(library, copy, progress))


class DeleteBackup(Request):
    number: Id

    def run(self, library: Library) -> None:
        library.store.backups.delete(self.number)
        library.store.album.sweep()


class DismissNotice(Request):
    def run(self, library: Library) -> None:
        with library.session.acting():
            library.store.dismiss_notice()


def shelve(store: Store, recording: Recording) -> int:
    """All but its photos."""
    replay = recording.replay
    card = Card.of(replay.log, State(replay.start).after(fact for entry in replay.log for fact in entry.facts))

    def insert(_: object) -> int:
        battle = store.battles.create(NO_SOURCE, replay, card, recording.title[:80], recording.played).id
        store.shelf.add_notes(battle, *recording.notes)
        return battle

    return store.database.change(insert)


def _import_with_photos(store: Store, recording: Recording, progress: Progress, warn: Warn) -> int:
    """Write the photos' files first, and then add the battle and its photos in one transaction."""
    with store.album.staging() as staged:
        try:
            # The player's own come first, in case there is no room for all.
            for number, photo in enumerate((*recording.of_kind("eye-level"), *recording.of_kind("table"))):
                progress(number / len(recording.photos))
                store.album.stage(staged, photo.moment, photo.kind, photo.read() or b"")
        except StorageError as problem:
            warn(f"Only {len(staged)} of its {len(recording.photos)} photos were kept: {problem}")

        def insert(_: object) -> int:
            battle = shelve(store, recording)
            store.album.attach(battle, staged)
            return battle

        return store.database.change(insert)


def _restore(library: Library, source: Path, progress: Progress) -> Json:
    """Replace everything with what that database holds. What is replaced is kept, so this can be undone."""
    store, app = library.store, library.app
    with salvaged_from([source], store.scratch, progress) as (database, salvaged):
        if not database.rows("SELECT 1 FROM battles LIMIT 1"):
            raise InputError("nothing in its database can be read")
        with app.busy:
            app.insist_on_reading(database)
            kept = store.backups.keep_before_restore()
            camera_trouble = app.replace_everything(database)
    notes = [f"Restored, with {counted(salvaged.battles, 'battle')}."]
    notes += [f"What it replaced is automatic backup {kept}, which is kept until you delete it."]
    notes += salvaged.losses
    if not salvaged.is_exact:
        notes.append("The backup is damaged, so more may be missing from it.")
    if missing := sum(not store.album.path_of(digest).is_file() for digest in store.album.digests()):
        notes.append(f"It lacks {counted(missing, 'photo')} that neither the backup nor this computer has.")
    if camera_trouble:
        notes.append(f"Pick a camera in the set-up: {camera_trouble}")
    return {"notes": notes}

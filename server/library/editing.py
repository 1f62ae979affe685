"""The commands that rename, delete and annotate battles."""

from io import BytesIO
from typing import Self

from pydantic import model_validator

from engine.table.records import InputError, Name
from server.app import App
from server.command import Command, Id
from server.replays.replay_file import NoteText
from server.storage.battle_index import Remark
from server.storage.photos import Budget, Megabytes
from vision.frames import decode_photo, jpeg_of, shrunk

SNAPSHOT_SIDE = 1600


class Rename(Command):
    battle: Id
    name: Name

    def run(self, app: App) -> None:
        app.store.shelf.rename(self.battle, self.name)


class Delete(Command):
    battle: Id

    def run(self, app: App) -> None:
        store, session = app.store, app.session
        photos = store.album.digests()
        with app.setup_lock, session.acting():
            if session.battle_id == self.battle:
                session.start_afresh()
            store.shelf.bin(self.battle)
        store.album.discard(*photos - store.album.digests())


class Undelete(Command):
    battle: Id

    def run(self, app: App) -> None:
        app.store.shelf.unbin(self.battle)


class EmptyBin(Command):
    def run(self, app: App) -> None:
        store, photos = app.store, app.store.album.digests()
        store.shelf.empty_bin()
        store.album.discard(*photos - store.album.digests())


class Annotate(Command):
    """Adds a note, an uploaded photo, or both to a moment of a battle.

    The photo is encoded again from its pixels, which drops where and when it was taken.
    """

    battle: Id
    moment: Id
    text: NoteText | None = None
    photo: Name | None = None

    @model_validator(mode="after")
    def _has_something(self) -> Self:
        if not (self.text or self.photo):
            raise InputError("write a note, or pick a photo")
        return self

    def run(self, app: App) -> None:
        store = app.store
        if self.photo:
            upload = app.uploads.take(self.photo, "photo")
            picture = decode_photo(BytesIO(upload.read()), upload.name, upright=True).colour
            store.album.add(self.battle, self.moment, "eye-level", jpeg_of(shrunk(picture, SNAPSHOT_SIDE)))
        store.shelf.add_notes(self.battle, *([Remark(self.moment, self.text)] if self.text else []))


class DeleteNote(Command):
    id: Id

    def run(self, app: App) -> None:
        app.store.shelf.delete_note(self.id)


class DeletePhoto(Command):
    id: Id

    def run(self, app: App) -> None:
        app.store.album.delete(self.id)


class SetBudget(Command):
    photos_mb: Megabytes

    def run(self, app: App) -> None:
        app.store.album.set_budget(Budget(photos_mb=self.photos_mb))

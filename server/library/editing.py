"""The commands that rename, delete and annotate battles."""

from typing import Self

from pydantic import model_validator

from engine.table.records import InputError, Name
from server.app import App
from server.command import Command, Id
from server.replays.replay_file import NoteText
from server.storage.battle_index import BattleNote
from server.storage.photos import Budget, Megabytes
from vision.frames import jpeg_of

SNAPSHOT_SIDE = 1600


class Rename(Command):
    battle: Id
    name: Name

    def run(self, app: App) -> None:
        app.store.battle_index.rename(self.battle, self.name)


class Delete(Command):
    battle: Id

    def run(self, app: App) -> None:
        store, session = app.store, app.session
        photos = store.photos.digests()
        with app.setup_lock, session.acting():
            if session.battle_id == self.battle:
                session.start_afresh()
            store.battle_index.bin(self.battle)
        store.photos.discard(*photos - store.photos.digests())


class Undelete(Command):
    battle: Id

    def run(self, app: App) -> None:
        app.store.battle_index.unbin(self.battle)


class EmptyBin(Command):
    def run(self, app: App) -> None:
        store, photos = app.store, app.store.photos.digests()
        store.battle_index.empty_bin()
        store.photos.discard(*photos - store.photos.digests())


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
            picture = app.uploads.take(self.photo, "photo").photo(SNAPSHOT_SIDE).upright()
            store.photos.add(self.battle, self.moment, "eye-level", jpeg_of(picture))
        store.battle_index.add_notes(self.battle, *([BattleNote(self.moment, self.text)] if self.text else []))


class DeleteNote(Command):
    id: Id

    def run(self, app: App) -> None:
        app.store.battle_index.delete_note(self.id)


class DeletePhoto(Command):
    id: Id

    def run(self, app: App) -> None:
        app.store.photos.delete(self.id)


class SetBudget(Command):
    photos_mb: Megabytes

    def run(self, app: App) -> None:
        app.store.photos.set_budget(Budget(photos_mb=self.photos_mb))

"""Full disks, damage, migrations and backups."""

import errno
import json
import random
import sqlite3
import zipfile
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest

from server.library.transfers import add_to_library
from server.replays.recording import Recording
from server.storage import disk, schema
from server.storage.backups import MAX_BACKUPS
from server.storage.database import DATABASE, DiskFullError, StorageError
from server.storage.store import Store
from tests.support.app import THUG, RunningApp
from tests.support.recordings import RED, file_of, jpeg, recorded
from tests.support.tables import table_of

RECORDING = recorded()
PAGE = 4096


def alter(folder, statement):
    with closing(sqlite3.connect(folder / DATABASE)) as database, database:
        database.execute(statement)


def battles_in(folder):
    with closing(Store(folder)) as store:
        return store.notice, {each.name: store.battles.get(each.id).replay for each in store.battle_index.page()}


@pytest.fixture
def folder(tmp_path):
    """Make a data folder with two battles, of which the first is in an automatic backup."""
    with closing(Store(tmp_path)) as store:
        add_to_library(store, RECORDING)
        store.backups.create()
        add_to_library(store, recorded(name="Since"))
    return tmp_path


def test_a_commit_waits_for_the_disk(no_camera):
    database = no_camera.store.database
    assert [database.column(f"PRAGMA {name}") for name in ("journal_mode", "synchronous")] == [["wal"], [2]]


def test_on_a_full_disk_the_action_is_refused_and_the_battle_stands(no_camera):
    no_camera.begin(6)
    no_camera.store.database.rows("PRAGMA max_page_count = 1")
    for x in range(7, 30):
        before, response = no_camera.at(THUG), no_camera.act("drag", figure=THUG, to=[x, 30])
        if response.status_code != 200:
            break
        no_camera.act("new-battle")
    assert (response.status_code, no_camera.at(THUG)) == (507, before)
    assert "the disk is full" in response.json["error"]
    assert zipfile.ZipFile(BytesIO(no_camera.library.download("backup.zip"))).testzip() is None
    prompt = no_camera.prompt
    no_camera.restart()
    assert (no_camera.prompt, no_camera.act("drag", figure=THUG, to=[x, 30]).status_code) == (prompt, 200)


def test_photos_of_the_table_make_room_for_facts(no_camera, monkeypatch):
    store, unlink = no_camera.store, Path.unlink
    store.photos.add(1, 1, "table", jpeg(RED))
    store.database.rows("PRAGMA max_page_count = 1")

    def freeing_the_disk(path, **options):
        store.database.rows("PRAGMA max_page_count = 100000")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", freeing_the_disk)
    assert (store.battles.get(add_to_library(store, RECORDING)).replay, store.photos.of(1)) == (RECORDING.replay, [])


def test_photos_and_backups_leave_the_reserve_alone(running, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda _: 0)
    running.begin(1)
    assert "the disk is full" in running.library.get("overview")["troubles"][0]
    with pytest.raises(DiskFullError):
        running.store.backups.create()
    assert "no room" in running.library.refusal("start-upload", kind="photo", name="a.jpg", size=1)


def test_a_file_that_cannot_be_finished_leaves_the_old_one(tmp_path):
    def write_half():
        with disk.replacing(path) as temporary:
            temporary.write_text("ne")
            raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "file").write_text("old")
    with pytest.raises(DiskFullError):
        write_half()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_the_check_fails_once_the_database_cannot_be_read(folder):
    with closing(Store(folder)) as store:
        store.check()
        with store.path.open("r+b") as file:
            file.seek(PAGE)
            file.write(bytes(store.path.stat().st_size - PAGE))
        store.database.rows("PRAGMA shrink_memory")
        with pytest.raises(StorageError, match="damaged"):
            store.check()


def test_a_second_server_is_turned_away(no_camera):
    with pytest.raises(StorageError, match="another Tablesight is using it"):
        Store(no_camera.folder)


@pytest.mark.parametrize(
    "spoil",
    [lambda _: b"", lambda data: b"not a database" + data[14:], lambda data: data[:PAGE]],
    ids=["emptied", "overwritten", "cut to a page"],
)
def test_a_ruined_database_comes_back_from_the_backup_and_is_kept(folder, spoil):
    ruin = spoil((folder / DATABASE).read_bytes())
    (folder / DATABASE).write_bytes(ruin)
    notice, battles = battles_in(folder)
    assert (battles, (folder / "damaged-1.sqlite3").read_bytes()) == ({"The ford": RECORDING.replay}, ruin)
    assert "1 backup, and holds 1 battle" in notice
    assert "The battle “Since” is lost" in notice
    assert battles_in(folder) == (notice, battles)


def test_with_any_page_lost_it_opens_with_all_that_was_backed_up_and_mostly_more(folder, tmp_path_factory):
    whole, rng, kept_since = (folder / DATABASE).read_bytes(), random.Random(0), 0
    for start in (starts := range(0, len(whole), PAGE)):
        (folder / DATABASE).write_bytes(whole[:start] + rng.randbytes(PAGE) + whole[start + PAGE :])
        _, battles = battles_in(folder)
        assert battles["The ford"] == RECORDING.replay
        kept_since += battles.get("Since") == RECORDING.replay
    assert kept_since > len(starts) / 2


def test_a_value_that_has_rotted_is_reported_and_mended_at_the_next_start(folder):
    alter(folder, "UPDATE entries SET entry = '{\"cau' WHERE battle = 1 AND number = 9")
    running = RunningApp(folder, table_of())
    assert "it is damaged" in running.library.get("battles/1")["error"]
    running.restart()
    with closing(running.session):
        assert running.library.get("battles/1")["outcome"] == "Won in round 2"
        assert "holds 2 battles" in running.view["notice"]
        running.library.ask("dismiss-notice")
        assert running.view["notice"] is None


def test_a_database_from_a_newer_release_is_refused_by_name_and_untouched(folder):
    alter(folder, "PRAGMA user_version = 99")
    before = (folder / DATABASE).read_bytes()
    with pytest.raises(StorageError, match=r"a newer Tablesight wrote it \(schema 99\)"):
        Store(folder)
    assert (folder / DATABASE).read_bytes() == before


def test_a_migrated_database_has_the_tables_of_a_new_one(folder, tmp_path_factory):
    def tables(path):
        with closing(Store(path)) as store:
            return store.database.rows("SELECT name, sql FROM sqlite_schema ORDER BY name")

    alter(folder, "DROP TABLE saves")
    alter(folder, "PRAGMA user_version = 2")
    assert tables(folder) == tables(tmp_path_factory.mktemp("new"))


def test_a_schema_version_that_was_never_released_is_damage_and_costs_no_battle(folder):
    before = battles_in(folder)[1]
    alter(folder, "PRAGMA user_version = 1")
    notice, battles = battles_in(folder)
    assert ("was damaged" in notice, battles) == (True, before)


def test_a_migration_is_backed_up_first_and_taken_whole_or_not_at_all(folder, monkeypatch):
    released, addition = schema.MIGRATIONS, "ALTER TABLE notes ADD COLUMN author TEXT"
    monkeypatch.setattr(schema, "MIGRATIONS", released | {schema.VERSION: f"{addition}; SELECT nonsense"})
    with pytest.raises(StorageError, match="nonsense"):
        Store(folder)
    monkeypatch.setattr(schema, "MIGRATIONS", released | {schema.VERSION: addition})
    monkeypatch.setattr(schema, "TABLES", f"{schema.TABLES} {addition}")
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    with closing(Store(folder)) as store:
        assert (store.database.column("SELECT author FROM notes"), len(store.backups.copies)) == ([None, None], 3)
    (folder / DATABASE).unlink()
    assert battles_in(folder)[1] == {"The ford": RECORDING.replay, "Since": RECORDING.replay}


def test_the_last_automatic_backups_are_kept_and_going_back_to_one_can_be_undone(no_camera):
    library, backups = no_camera.library, no_camera.store.backups
    for number in range(1, 8):
        library.ask("rename", battle=1, name=f"Name {number}")
        backups.create()
    assert (list(backups.copies), MAX_BACKUPS) == ([7, 6, 5, 4, 3], 5)
    library.ask("rename", battle=1, name="Latest")
    assert "automatic backup 8" in library.outcome("restore-backup", number=3)["notes"][1]
    assert library.names() == ["Name 3"]
    library.outcome("restore-backup", number=8)
    assert library.names() == ["Latest"]


def test_a_backup_restores_everything_on_another_machine(running, tmp_path):
    running.begin(6)
    running.app.camera.change_rig(done=["camera"])
    battle = running.library.import_replay(file_of(RECORDING))["battle"]
    other = RunningApp(tmp_path / "other")
    with closing(other.session):
        assert other.library.restore(running.library.download("backup.zip"))["notes"][0] == "Restored, with 2 battles."
        assert (other.prompt["text"], other.app.camera.rig) == (running.prompt["text"], running.app.camera.rig)
        assert file_of(Recording.stored(other.store, battle)) == file_of(RECORDING)
        assert len(other.library.get("battles/1")["photos"]) == 1


def rezipped(backup, members):
    file = BytesIO()
    with zipfile.ZipFile(BytesIO(backup)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name, contents in ({name: old.read(name) for name in old.namelist()} | members).items():
            new.writestr(name, contents)
    return file.getvalue()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda backup: backup[: len(backup) // 2], "not a whole zip file"),
        (lambda _: file_of(RECORDING), "not a backup"),
        (lambda backup: rezipped(backup, {"../../outside.txt": "x"}), "no part of a backup"),
        (lambda backup: rezipped(backup, {"/tmp/outside.txt": "x"}), "no part of a backup"),
        (lambda backup: rezipped(backup, {DATABASE: bytes(20_000_000)}), "more than the limit"),
        (lambda backup: rezipped(backup, {DATABASE: b"noise" * 999}), "nothing in its database can be read"),
        (lambda backup: rezipped(backup, {"manifest.json": "[" * 5000}), "deep"),
        (
            lambda backup: rezipped(backup, {"manifest.json": json.dumps({"format": "tablesight-backup/2"})}),
            "tablesight-backup/2",
        ),
    ],
)
def test_a_bad_backup_is_refused_and_replaces_nothing(no_camera, spoil, cause):
    backup = no_camera.library.download("backup.zip")
    no_camera.library.ask("rename", battle=1, name="Since")
    assert cause in no_camera.library.restore(spoil(backup))["error"]
    assert no_camera.library.names() == ["Since"]

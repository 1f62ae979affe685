"""A database that is damaged or behind is repaired at the next start, and the player is told what is lost."""

import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from server.library.transfers import add_to_library
from server.storage import schema
from server.storage.battle_index import BattleNote
from server.storage.database import DATABASE, DamagedError
from server.storage.store import Store
from tests.support.app import THUG, RunningApp
from tests.support.campaign_client import CampaignClient
from tests.support.recordings import recorded
from tests.support.tables import table_of

RECORDING = recorded()
WAL = f"{DATABASE}-wal"


def flip_a_bit(folder):
    with (folder / WAL).open("r+b") as file:
        if contents := file.read(200):
            file.seek(100)
            file.write(bytes([contents[100] ^ 1]))


def lose_the_log(folder):
    (folder / WAL).unlink()


@pytest.fixture
def killed(tmp_path_factory):
    """Copy a running server's folder, as a kill would leave it."""
    return lambda running: shutil.copytree(running.folder, tmp_path_factory.mktemp("killed"), dirs_exist_ok=True)


@pytest.fixture(params=[flip_a_bit, lose_the_log])
def spoil(request):
    return request.param


def play_on(running, *places):
    for x in places:
        assert running.act("drag", figure=THUG, to=[x, 30]).status_code == 200
    return tuple(running.session.game.log)


def notice_and_log(folder):
    with closing(Store(folder)) as store:
        return store.notice, store.battles.get(1).replay.log


def alter(folder, statement, *values):
    with closing(sqlite3.connect(folder / DATABASE)) as database, database:
        assert database.execute(statement, values).rowcount


def test_after_the_next_round_of_upkeep_the_write_ahead_log_holds_nothing_to_lose(no_camera, killed, spoil):
    no_camera.begin(6)
    log = play_on(no_camera, 7, 9)
    no_camera.app.maintenance.run_due_tasks()
    spoil(folder := killed(no_camera))
    assert (notice_and_log(folder), no_camera.store.backups.copies) == ((None, log), {})


def test_what_the_log_loses_comes_back_from_a_backup(no_camera, killed, spoil):
    no_camera.restart()
    no_camera.begin(6)
    log = play_on(no_camera, 7, 9)
    no_camera.store.backups.create()
    spoil(folder := killed(no_camera))
    notice, recovered = notice_and_log(folder)
    assert recovered == log
    assert "had lost its latest changes" in notice
    assert "Nothing was lost" in notice


@pytest.mark.parametrize("has_a_backup", [False, True])
def test_what_no_backup_has_is_named_until_the_player_has_read_it(no_camera, killed, spoil, run, has_a_backup):
    no_camera.begin(6)
    no_camera.library.ask("rename", battle=1, name="The ford")
    no_camera.restart()
    if has_a_backup:
        play_on(no_camera, 7)
        no_camera.store.backups.create()
    kept = tuple(no_camera.session.game.log)
    play_on(no_camera, 9, 11)
    spoil(folder := killed(no_camera))
    notice, log = notice_and_log(folder)
    assert (log, "2 recent changes" in notice, "“The ford” lost its last moves" in notice) == (kept, True, True)
    assert "It lost its last moves" in run("replay", "list", "--data", folder).stdout
    running = RunningApp(folder, no_camera.table)
    assert running.view["notice"] == notice
    assert "lost its last moves" in running.library.get("battles")["battles"][0]["damage"]
    running.library.ask("dismiss-notice")
    play_on(running, 9)
    running.restart()
    with closing(running.session):
        assert (running.view["notice"], running.library.get("battles")["battles"][0]["damage"]) == (None, None)


def test_the_backup_command_recovers_before_it_copies(no_camera, killed, run, tmp_path_factory):
    no_camera.restart()
    no_camera.begin(6)
    log, unpacked = play_on(no_camera, 7), tmp_path_factory.mktemp("unpacked")
    no_camera.store.backups.create()
    lose_the_log(folder := killed(no_camera))
    assert "had lost" in run("backup", "--data", folder, "--out", unpacked / "all.zip").stderr
    with zipfile.ZipFile(unpacked / "all.zip") as archive:
        archive.extractall(unpacked)
    assert notice_and_log(unpacked) == (None, log)


def test_going_back_on_purpose_is_not_taken_for_a_loss(no_camera, killed):
    no_camera.begin(6)
    log = tuple(no_camera.session.game.log)
    no_camera.store.backups.create()
    play_on(no_camera, 7, 9, 11)
    no_camera.library.outcome("restore-backup", number=1)
    assert notice_and_log(killed(no_camera)) == (None, log)


def test_a_database_in_the_last_schema_opens_whole_whatever_a_later_one_left_beside_it(no_camera):
    no_camera.begin(6)
    log = play_on(no_camera, 7)
    no_camera.store.backups.create()
    no_camera.session.close()
    with closing(sqlite3.connect(no_camera.folder / DATABASE)) as database:
        database.executescript("DROP TABLE saves; PRAGMA user_version = 2; UPDATE battles SET name = 'Renamed'")
    for _ in range(2):
        no_camera.restart()
        assert (no_camera.view["notice"], no_camera.library.names()) == (None, ["Renamed"])
        assert tuple(no_camera.session.game.log) == log
    assert no_camera.store.database.column("PRAGMA user_version") == [schema.VERSION]


@pytest.mark.parametrize("damage", ["an entry", "the whole file"])
def test_a_campaign_that_a_rebuild_shortens_is_named_in_the_notice_and_the_list(tmp_path, damage):
    running = RunningApp(tmp_path, table_of(size=(36, 36)))
    captain = CampaignClient(running, name="The Strays").go_on_to("battle")
    captain.act("write", text="The last that is kept.")
    moment = running.store.campaigns.get(captain.id).head
    running.store.backups.create()
    captain.rout_the_enemy()
    captain.ask("come-home")
    assert captain.go_on_to("travel").view["heading"]["turn"] == 2
    running.session.close()
    if damage == "an entry":
        alter(tmp_path, "UPDATE campaign_entries SET entry = '{\"cau' WHERE number = ?", moment)
        running.store.suspect_damage()
    else:
        (tmp_path / DATABASE).write_bytes(b"")
    running.start()
    with closing(running.session):
        (listed,) = running.client.get("/api/campaigns/all").json["campaigns"]
        assert "The campaign “The Strays” went back from turn 2 to turn 1." in running.view["notice"]
        assert (listed["turn"], "went back from turn 2" in listed["summary"]) == (1, True)


def test_a_backup_bridges_a_damaged_entry_and_what_came_since_is_kept(no_camera):
    no_camera.begin(6)
    no_camera.store.backups.create()
    log = play_on(no_camera, 7, 9)
    no_camera.session.close()
    alter(no_camera.folder, "UPDATE entries SET entry = '{\"cau' WHERE number = 1")
    notice, recovered = notice_and_log(no_camera.folder)
    assert (recovered, "Nothing was lost" in notice) == (log, True)


def test_a_bad_bit_in_the_list_of_tables_does_not_stop_the_start(no_camera):
    no_camera.begin(6)
    log = play_on(no_camera, 7)
    no_camera.session.close()
    path = no_camera.folder / DATABASE
    path.write_bytes(path.read_bytes().replace(b"indexnotes_of", b"indeynotes_of"))
    notice, recovered = notice_and_log(no_camera.folder)
    assert (recovered, "was damaged" in notice) == (log, True)


def test_a_backup_that_has_every_save_is_preferred_to_a_damaged_file(tmp_path):
    with closing(Store(tmp_path)) as store:
        battle = add_to_library(store, RECORDING)
        store.backups.create()
        store.suspect_damage()
    alter(tmp_path, "UPDATE notes SET text = 'A neaz thing.'")
    with closing(Store(tmp_path)) as store:
        assert [note.text for note in store.battle_index.notes(battle)] == ["A near thing."]


def test_a_rebuild_keeps_later_notes_and_leaves_deleted_battles_deleted(tmp_path):
    with closing(Store(tmp_path)) as store:
        kept, deleted = add_to_library(store, RECORDING), add_to_library(store, RECORDING)
        store.backups.create()
        store.battle_index.add_notes(kept, BattleNote(1, "Since"))
        store.battle_index.bin(deleted)
        store.battle_index.empty_bin()
        store.suspect_damage()
    alter(tmp_path, "UPDATE battles SET start = '{'")
    with closing(Store(tmp_path)) as store:
        assert [each.id for each in store.battle_index.page()] == [kept]
        assert [note.text for note in store.battle_index.notes(kept)] == ["Since", "A near thing."]


def test_an_entry_that_reads_but_cannot_be_played_does_not_stop_the_start(no_camera):
    no_camera.begin(6)
    log = tuple(no_camera.session.game.log)
    play_on(no_camera, 7)
    no_camera.session.close()
    entry = '{"cause": "edit", "facts": [{"fact": "remove", "figure": "nobody"}]}'
    alter(no_camera.folder, "UPDATE entries SET entry = ? WHERE number = ?", entry, len(log))
    no_camera.start()
    assert (tuple(no_camera.session.game.log), "lost its last moves" in no_camera.view["notice"]) == (log, True)


@pytest.mark.parametrize("name", ["kit", "veterans"])
def test_a_damaged_setting_stops_one_start_and_then_comes_from_a_backup(no_camera, name):
    no_camera.app.collection.change_kit(no_camera.session.kit)
    no_camera.act("new-battle")
    no_camera.store.backups.create()
    no_camera.library.ask("rename", battle=1, name="Since")
    saved = no_camera.store.database.rows("SELECT * FROM keepsakes ORDER BY owner, name")
    no_camera.session.close()
    alter(no_camera.folder, "UPDATE keepsakes SET value = '{\"size\": {}}' WHERE name = ?", name)
    with pytest.raises(DamagedError):
        no_camera.start()
    no_camera.store.suspect_damage()
    no_camera.store.close()
    no_camera.start()
    assert no_camera.store.database.rows("SELECT * FROM keepsakes ORDER BY owner, name") == saved
    assert "Part of the collection" in no_camera.view["notice"]


def test_a_restore_replaces_a_photo_that_was_cut_short_and_counts_those_that_it_cannot(no_camera):
    album, battle = no_camera.store.photos, add_to_library(no_camera.store, RECORDING)
    for moment in (1, 2):
        album.add(battle, moment, "eye-level", bytes([moment]) * 100)
    cut, gone = (album.path_of(photo.digest) for photo in album.of(battle))
    gone.unlink()
    backup = no_camera.library.download("backup.zip")
    cut.write_bytes(b"")
    assert "lacks 1 photo" in no_camera.library.restore(backup)["notes"][-1]
    assert cut.read_bytes() == b"\1" * 100


def test_a_short_session_with_no_battle_is_backed_up_at_the_next_start(no_camera):
    no_camera.app.camera.change_rig(done=["camera"])
    no_camera.restart()
    no_camera.app.maintenance.run_startup_tasks()
    assert list(no_camera.store.backups.copies) == [1]

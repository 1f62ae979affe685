"""One bad letter in a stored value neither stops every start nor costs anything else."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from server.library.transfers import add_to_library
from server.storage.battle_index import BattleNote
from server.storage.database import DATABASE, DamagedError, StorageError
from server.storage.store import Store
from tests.support.app import THUG, RunningApp
from tests.support.campaign_client import CampaignClient
from tests.support.recordings import recorded
from tests.support.tables import table_of

RECORDING = recorded()


def misspell(folder, table, column, word, misspelt):
    """Change the word in the last row that has it."""
    with closing(sqlite3.connect(folder / DATABASE)) as database, database:
        query = f"SELECT rowid, CAST({column} AS BLOB) FROM {table} ORDER BY rowid DESC"
        row, value = next(each for each in database.execute(query) if word in each[1])
        statement = f"UPDATE {table} SET {column} = CAST(? AS TEXT) WHERE rowid = ?"
        database.execute(statement, (value.replace(word, misspelt, 1), row))


def drag(running, x):
    assert running.act("drag", figure=THUG, to=[x, 30]).status_code == 200
    return tuple(running.session.game.log)


def arm_the_thug(running):
    assert running.submit("figure", THUG, weapons=["Shotgun"]).status_code == 200


@pytest.mark.parametrize(
    ("table", "column", "word", "misspelt"),
    [
        ("entries", "entry", b"Shotgun", b"Shotgwn"),
        ("battles", "start", b"psycho", b"psyaho"),
        ("battles", "format", b"tablesight", b"tcblesight"),
    ],
)
def test_a_backup_mends_a_value_that_the_rules_reject_and_later_play_is_kept(no_camera, table, column, word, misspelt):
    no_camera.begin(6)
    arm_the_thug(no_camera)
    drag(no_camera, 7)
    no_camera.store.backups.create()
    log = drag(no_camera, 9)
    no_camera.session.close()
    misspell(no_camera.folder, table, column, word, misspelt)
    no_camera.start()
    assert (tuple(no_camera.session.game.log), "Nothing was lost" in no_camera.view["notice"]) == (log, True)


def test_with_no_backup_the_battle_goes_back_to_before_the_rejected_value(no_camera):
    no_camera.begin(6)
    log = drag(no_camera, 7)
    arm_the_thug(no_camera)
    drag(no_camera, 9)
    no_camera.session.close()
    misspell(no_camera.folder, "entries", "entry", b"Shotgun", b"Shotgwn")
    no_camera.start()
    assert (tuple(no_camera.session.game.log), "lost its last moves" in no_camera.view["notice"]) == (log, True)
    no_camera.library.ask("dismiss-notice")
    no_camera.restart()
    assert no_camera.view["notice"] is None


def test_a_battle_that_can_only_be_watched_is_not_cut_short(no_camera):
    no_camera.begin(6)
    arm_the_thug(no_camera)
    length = len(drag(no_camera, 7))
    no_camera.store.database.run("UPDATE battles SET source = ''")
    no_camera.session.close()
    misspell(no_camera.folder, "entries", "entry", b"Shotgun", b"Ray gun")
    no_camera.start()
    assert no_camera.view["notice"] is None
    no_camera.library.restore(no_camera.library.download("backup.zip"))
    assert no_camera.store.battles.get(1).head == length


def test_options_that_the_rules_reject_come_from_a_backup(no_camera):
    no_camera.store.settings.keep("five-parsecs", "options", options := {"enemy_dice": "my own dice"})
    no_camera.store.backups.create()
    no_camera.library.ask("rename", battle=1, name="Since")
    no_camera.session.close()
    misspell(no_camera.folder, "keepsakes", "value", b"my own", b"m{ own")
    with closing(Store(no_camera.folder)) as store:
        assert store.settings.get("five-parsecs", "options") == options


def test_a_misspelt_format_is_damage_and_a_later_version_is_not(no_camera):
    store, budget = no_camera.store, no_camera.store.photos.budget
    store.settings.keep("", "budget", {"format": "tablesight-budget/2"})
    with pytest.raises(StorageError, match="needs a newer Tablesight"):
        store.settings.record("", "budget", budget)
    store.settings.keep("", "budget", {"format": "tcblesight-budget/1"})
    with pytest.raises(DamagedError):
        store.settings.record("", "budget", budget)
    store.suspect_damage()
    no_camera.restart()
    assert no_camera.store.photos.budget == budget


def test_a_campaign_that_the_rules_reject_is_mended_by_the_next_start(tmp_path):
    running = RunningApp(tmp_path, table_of(size=(36, 36)))
    captain = CampaignClient(running, name="The Strays").go_on_to("battle")
    running.store.backups.create()
    captain.act("write", text="Since the backup.")
    saved = running.store.campaigns.get(captain.id).history
    running.session.close()
    misspell(tmp_path, "campaign_entries", "entry", b'"credits":', b'"credits":"x","c":')
    running.start()
    assert "Start Tablesight again" in running.client.get(f"/api/campaigns/{captain.id}").json["error"]
    running.restart()
    with closing(running.session):
        assert running.store.campaigns.get(captain.id).history == saved


def test_text_that_cannot_be_decoded_does_not_cost_the_rows_after_it(tmp_path):
    with closing(Store(tmp_path)) as store:
        store.settings.keep("own", "first", {"word": "alpha"})
        store.backups.create()
        store.settings.keep("own", "second", {"word": "beta"})
        battle = add_to_library(store, RECORDING)
        store.battle_index.rename(battle, "The ford")
        store.battle_index.add_notes(battle, BattleNote(1, "Later"))
    misspell(tmp_path, "keepsakes", "value", b"alpha", b"alph\xe1")
    misspell(tmp_path, "notes", "text", b"near", b"ne\xe1r")
    misspell(tmp_path, "battles", "name", b"ford", b"f\xefrd")
    with closing(Store(tmp_path)) as store:
        assert [store.settings.get("own", name) for name in ("first", "second")] == [
            {"word": "alpha"},
            {"word": "beta"},
        ]
        assert [note.text for note in store.battle_index.notes(battle)] == ["Later", "A ne\ufffdr thing."]
        assert store.battle_index.listing(battle).name == "The f\ufffdrd"


def test_a_new_battle_does_not_inherit_the_seat_of_one_that_was_lost(no_camera):
    no_camera.session.seats.give_to(1, "a tablet that is gone")
    no_camera.session.close()
    misspell(no_camera.folder, "battles", "start", b"{", b"z")
    no_camera.start()
    assert no_camera.session.audience(None).role == "solo player"


def test_a_database_that_was_put_back_by_hand_can_be_gone_back_to(no_camera, tmp_path_factory):
    no_camera.library.ask("rename", battle=1, name="Earlier")
    no_camera.session.close()
    older = shutil.copy(no_camera.folder / DATABASE, tmp_path_factory.mktemp("elsewhere"))
    no_camera.start()
    no_camera.library.ask("rename", battle=1, name="Later")
    no_camera.store.backups.create()
    no_camera.session.close()
    shutil.copy(older, no_camera.folder)
    no_camera.start()
    assert (no_camera.library.names(), "go back to automatic backup 2" in no_camera.view["notice"]) == (["Later"], True)
    no_camera.library.outcome("restore-backup", number=2)
    assert no_camera.library.names() == ["Earlier"]

"""Restores, imports, exports and the bin lose nothing without saying so."""

import json
import os
import re
import shutil
from base64 import b64decode
from contextlib import closing
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from engine.play.state import State
from server.campaigns import campaign_file
from server.library.transfers import add_to_library
from server.replays import exports, photo_limits, replay_file
from server.replays.recording import Photo, Recording
from server.storage import disk
from server.storage.backups import MAX_BACKUPS
from server.storage.battle_index import BIN_SIZE
from server.storage.battle_summary import BattleSummary
from server.storage.campaigns import Campaigns
from server.storage.photos import PhotoStore
from server.storage.store import Store
from tests.support.app import RunningApp
from tests.support.campaign_client import CampaignClient
from tests.support.recordings import BLUE, RED, file_of, jpeg, recorded
from tests.support.tables import table_of

RECORDING = recorded()


@pytest.fixture
def running(tmp_path):
    running = RunningApp(tmp_path / "data", table_of(size=(36, 36)))
    yield running
    running.session.close()


@pytest.fixture
def captain(running):
    """Start a campaign whose first battle is set up."""
    captain = CampaignClient(running, name="The Strays").go_on_to("battle")
    captain.act("go-to-battle")
    return captain


def photos_of(running, battle):
    return [photo.read() for photo in Recording.stored(running.store, battle).photos]


def restart_a_month_later(running):
    for path in running.store.photos.folder.iterdir():
        os.utime(path, (1e9, 1e9))
    running.restart()
    running.app.maintenance.run_startup_tasks()


def test_going_back_after_a_restore_finds_every_photo_however_many_backups_came_since(running):
    older = running.library.download("backup.zip")
    battle = running.library.import_replay(file_of(RECORDING))["battle"]
    running.library.restore(older)
    restart_a_month_later(running)
    for _ in range(MAX_BACKUPS + 1):
        running.store.backups.create()
    running.library.restore(older)
    restart_a_month_later(running)
    backups = running.library.get("overview")["backups"]
    assert [each["before_restore"] for each in backups] == [True, *[False] * MAX_BACKUPS, True]
    running.library.outcome("restore-backup", number=backups[-1]["number"])
    assert photos_of(running, battle) == [jpeg(RED), jpeg(BLUE)]


def test_a_deleted_battles_photos_last_as_long_as_a_backup_has_it(running):
    library = running.library
    battle = library.import_replay(file_of(RECORDING))["battle"]
    running.store.backups.create()
    library.ask("delete", battle=battle)
    library.ask("empty-bin")
    library.outcome("restore-backup", number=1)
    assert photos_of(running, battle) == [jpeg(RED), jpeg(BLUE)]
    library.outcome("restore-backup", number=2)
    restart_a_month_later(running)
    for number in running.store.backups.copies:
        running.library.ask("delete-backup", number=number)
    assert list(running.store.photos.folder.iterdir()) == []


def test_on_a_full_disk_a_deleted_photo_of_the_table_goes_before_any_other(running, monkeypatch):
    album, battle = running.store.photos, add_to_library(running.store, RECORDING)
    for moment, kind in enumerate(("table", "eye-level", "table")):
        album.add(battle, moment, kind, bytes([moment]) * 100)
    running.store.backups.create()
    for photo in album.of(battle)[1:]:
        album.delete(photo.id)
    monkeypatch.setattr(disk, "free_bytes", lambda _: 0)
    album.add(battle, 3, "table", b"\3" * 100)
    assert sorted(path.read_bytes()[0] for path in album.folder.iterdir()) == [0, 1, 3]


def snapshot_after(monkeypatch, owner, method, folder):
    """Return the path of a copy of the data folder, as a kill just after that method would leave it."""
    original, copy = getattr(owner, method), folder.with_name("killed")

    def copying(*arguments):
        result = original(*arguments)
        if not copy.exists():
            shutil.copytree(folder, copy)
        return result

    monkeypatch.setattr(owner, method, copying)
    return copy


def test_a_kill_during_a_campaigns_import_leaves_none_of_it(captain, running, monkeypatch):
    file = json.loads(captain.get("/campaign.json"))
    file["battles"] = dict.fromkeys("123", json.loads(file_of(RECORDING)))
    killed = snapshot_after(monkeypatch, Campaigns, "link", running.folder)
    assert captain.import_file(json.dumps(file).encode()).status_code == 200
    assert (len(running.store.campaigns.listings()), len(running.library.names("ford"))) == (2, 3)
    with closing(Store(killed)) as store:
        assert (len(store.campaigns.listings()), store.battle_index.page("ford"), store.notice) == (1, [], None)


def test_a_kill_among_a_replays_photos_leaves_none_of_it(running, monkeypatch):
    killed = snapshot_after(monkeypatch, PhotoStore, "write_file", running.folder)
    assert len(photos_of(running, running.library.import_replay(file_of(RECORDING))["battle"])) == 2
    with closing(Store(killed)) as store:
        assert store.battle_index.page() == []


def test_an_import_past_the_photo_budget_keeps_the_players_own_and_says_so(running):
    photos = tuple(replace(photo, source=photo.source + bytes(600_000)) for photo in RECORDING.photos)
    running.library.ask("set-budget", photos_mb=1)
    outcome = running.library.import_replay(file_of(replace(RECORDING, photos=photos)))
    assert photos_of(running, outcome["battle"]) == [photos[1].source]
    assert outcome["notes"][1].startswith("Only 1 of its 2 photos were kept")


def test_a_campaigns_battle_stays_in_the_bin_until_the_campaign_is_deleted_for_good(captain, running):
    library, battle = running.library, running.session.battle_id
    for each in (battle, *(add_to_library(running.store, RECORDING) for _ in range(BIN_SIZE + 1))):
        library.ask("delete", battle=each)
    assert len(library.get("overview")["bin"]) == BIN_SIZE + 1
    captain.ask("bin", campaign=captain.id)
    library.ask("empty-bin")
    captain.ask("bin", campaign=captain.id, is_binned=False)
    assert captain.view["fight"]["battle"]["id"] == battle
    assert [(each["id"], each["campaign"]) for each in library.get("overview")["bin"]] == [(battle, "The Strays")]
    for request in ("bin", "purge"):
        captain.ask(request, campaign=captain.id)
    library.ask("empty-bin")
    assert library.get("overview")["bin"] == []


def test_search_finds_what_the_list_shows(running):
    store, library, start = running.store, running.library, RECORDING.replay.start
    for _ in range(21):
        battle = store.battles.create("", RECORDING.replay, BattleSummary.of((), State(start)), played=RECORDING.played)
    add_to_library(store, replace(RECORDING, name="[A] *?"))
    assert library.names()[:2] == ["[A] *?", f"Battle {battle.id}"]
    assert [library.names(search) for search in ("Battle 2", " battle  21")] == [["Battle 2"], ["Battle 21"]]
    assert [library.names(search) for search in ("parsecs won", "[a]", "*", "?")] == [["[A] *?"]] * 4


def noise(seed):
    file = BytesIO()
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (200, 200, 3), np.uint8)).save(file, "JPEG")
    return file.getvalue()


@pytest.mark.parametrize("kind", ["json", "html"])
def test_photos_past_the_size_of_an_export_are_scaled_down_and_the_player_is_told(
    running, monkeypatch, run, saved, tmp_path, kind
):
    monkeypatch.setattr(photo_limits, "MAX_PHOTO_BYTES", 40_000)
    large = (Photo(len(RECORDING.replay.log), "eye-level", noise(seed)) for seed in range(4))
    source = saved("in.json", file_of(replace(RECORDING, photos=(*RECORDING.photos, *large))))
    battle = running.library.import_replay(source.read_bytes())["battle"]
    outcome = running.library.outcome("export", battle=battle, kind=kind, own_photos=True)
    result = run("replay", "export", source, "--own-photos", "--out", out := tmp_path / f"out.{kind}")
    (warning,) = outcome["warnings"]
    assert "smaller copies of 4 of them" in warning
    assert warning in result.stderr
    for contents in (running.library.download(f"jobs/{outcome['job']}/file"), out.read_bytes()):
        photos = [b64decode(text) for text in re.findall(rb'[",](/9j/[^"]+)', contents)]
        assert (len(photos), photos[:2]) == (6, [jpeg(RED), jpeg(BLUE)])
        assert 20_000 < sum(map(len, photos)) <= 40_000
        assert all(100 < Image.open(BytesIO(photo)).width < 200 for photo in photos[2:])


def test_an_export_says_what_else_it_cannot_hold(monkeypatch, tmp_path):
    def warnings(name):
        return " ".join(exports.export(RECORDING, tmp_path / name, lambda _: None))

    assert warnings("whole.json") == ""
    monkeypatch.setitem(exports.WRITERS, ".gif", lambda *_: None)
    assert "leaves out your own photos" in warnings("film.gif")
    monkeypatch.setattr(exports, "MAX_PHOTOS", 1)
    assert "lacks 1 of the oldest" in warnings("fewer.json")
    assert [photo["kind"] for photo in json.loads((tmp_path / "fewer.json").read_text())["photos"]] == ["eye-level"]
    monkeypatch.setattr(replay_file, "MAX_ENTRIES", 10)
    assert "limit of 10 entries, so it cannot be imported" in warnings("long.json")


def test_a_campaign_file_that_could_not_be_imported_is_not_given_out(captain, monkeypatch):
    monkeypatch.setattr(campaign_file, "MAX_VALUES", 100)
    assert "up to 100 values" in json.loads(captain.get("/campaign.json"))["error"]

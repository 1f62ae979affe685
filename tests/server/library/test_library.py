"""Listing, annotating, deleting, resuming and branching."""

import json
from io import BytesIO

import pytest
from PIL import Image

from server.library.transfers import add_to_library
from server.storage.battle_index import BIN_SIZE
from tests.support.app import THUG, VEX
from tests.support.recordings import BLUE, file_of, jpeg, recorded

ORIENTATION, MAKE = 0x0112, 0x010F


def test_a_battle_is_listed_once_it_has_been_started(no_camera):
    assert no_camera.library.names() == []
    no_camera.begin(1)
    (listed,) = no_camera.library.get("battles")["battles"]
    assert (listed["outcome"], listed["is_on_the_table"]) == ("Unfinished, in round 1", True)


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("", ["100% ambush", "The ford"]),
        ("ZOË", ["The ford"]),
        ("zoe", ["The ford"]),
        ("Mar 7, 2026 smoke", ["100% ambush"]),
        ("April", []),
        ("ford  near", ["The ford"]),
        ("ford smoke", []),
        ("2026-03", ["100% ambush", "The ford"]),
        ("%", ["100% ambush"]),
        ("' OR 1 --", []),
    ],
)
def test_search_finds_every_word_in_names_figures_dates_and_notes(no_camera, search, found):
    add_to_library(no_camera.store, recorded(vex="Zoë"))
    no_camera.library.ask(
        "rename", battle=add_to_library(no_camera.store, recorded(note="Smoke!")), name=" 100% ambush "
    )
    assert no_camera.library.names(search) == found


def test_pages_follow_on_and_the_bin_keeps_the_last_that_were_deleted(no_camera):
    library, recording = no_camera.library, recorded()
    battles = [add_to_library(no_camera.store, recording) for _ in range(BIN_SIZE + 1)]
    pages = [library.get("battles")]
    while pages[-1]["before"]:
        pages.append(library.get("battles", before=pages[-1]["before"]))
    assert [each["id"] for page in pages for each in page["battles"]] == battles[::-1]

    for battle in battles:
        library.ask("delete", battle=battle)
    assert "no longer in the library" in library.refusal("undelete", battle=battles[0])
    library.ask("undelete", battle=battles[1])
    assert (library.names(), library.get(f"battles/{battles[1]}")["notes"][0]["text"]) == (
        ["The ford"],
        "A near thing.",
    )


def test_deleting_the_battle_on_the_table_starts_another_and_can_be_undone(no_camera):
    no_camera.begin(6)
    prompt = no_camera.prompt
    no_camera.library.ask("delete", battle=1)
    assert no_camera.prompt["key"] == "set up"
    no_camera.library.ask("undelete", battle=1)
    no_camera.library.ask("resume", battle=1)
    assert no_camera.prompt == prompt


def test_a_phones_photo_is_turned_upright_and_loses_its_exif(no_camera):
    library, exif = no_camera.library, Image.Exif()
    exif[ORIENTATION], exif[MAKE] = 6, "Secret phone"
    no_camera.begin(1)
    photo = library.send("photo", jpeg(BLUE, (3200, 1600), exif=exif))
    library.ask("annotate", battle=1, moment=no_camera.view["moment"], text=" Here they come. ", photo=photo)
    playback = library.get("battles/1")
    (note,), (snapshot,) = playback["notes"], playback["snapshots"]
    assert (note["text"], note["step"], snapshot["step"]) == ("Here they come.", *[len(playback["steps"]) - 1] * 2)
    kept = Image.open(BytesIO(library.download(snapshot["src"].removeprefix("/api/library/"))))
    assert (kept.size, dict(kept.getexif())) == ((800, 1600), {})

    library.ask("delete-photo", id=snapshot["id"])
    library.ask("delete-note", id=note["id"])
    assert (library.get("battles/1")["notes"], list(no_camera.store.photos.folder.iterdir())) == ([], [])


def test_a_note_made_in_the_middle_of_a_move_is_about_that_move(no_camera):
    no_camera.begin(1)
    no_camera.library.ask("annotate", battle=1, moment=no_camera.view["moment"], text="Before")
    no_camera.act("drag", figure=VEX, to=[8, 4])
    no_camera.library.ask("annotate", battle=1, moment=no_camera.view["moment"], text="During")
    no_camera.answer("done")
    playback = no_camera.library.get("battles/1")
    assert [playback["steps"][note["step"]]["actor"] for note in playback["notes"]] == [None, VEX]


def test_a_note_outlives_the_undoing_of_its_moment(no_camera):
    no_camera.begin(6)
    no_camera.library.ask("annotate", battle=1, moment=no_camera.view["moment"], text="Keep me")
    no_camera.act("go-to", moment=0)
    no_camera.answer("start")
    assert [note["text"] for note in no_camera.library.get("battles/1")["notes"]] == ["Keep me"]


def test_a_branch_plays_on_from_that_moment_and_leaves_the_battle_as_it_was(no_camera):
    library = no_camera.library
    battle = library.import_replay(file_of(recorded()))["battle"]
    before = library.get(f"battles/{battle}")
    after_the_first_shot = next(step for step in before["steps"] if step["outcomes"])
    library.ask("branch", battle=battle, moment=after_the_first_shot["moment"])
    assert no_camera.chores == ["Put Vex and Thug on the table, where shown."]
    no_camera.act("carry-on")
    assert (no_camera.at("vex"), no_camera.chores) == ([10, 5], [])
    assert no_camera.prompt["text"].startswith("Thug: four inches")
    assert library.names() == ["The ford, from round 1", "The ford"]
    assert library.get(f"battles/{battle}") == before


def test_a_branch_guides_the_miniatures_back_with_ghosts(running):
    running.begin(1)
    moment = running.view["moment"]
    running.move(VEX, 8, 4)
    running.answer("done")
    running.library.ask("branch", battle=1, moment=moment)
    running.loop.read_frame()
    (chore,) = running.view["chores"]
    ghost = running.view["drawings"][-1]
    assert (chore["text"], ghost["at"]) == (f"Move {VEX} onto its ghost.", pytest.approx((5, 4), abs=0.05))
    running.move(VEX, 5, 4)
    assert (running.chores, running.view["moment"]) == ([], moment)


def test_a_past_moment_is_measured_as_things_stood_then(no_camera):
    library, battle = no_camera.library, add_to_library(no_camera.store, recorded())
    first, second, _ = (step["moment"] for step in library.get(f"battles/{battle}")["steps"] if step["outcomes"])
    for moment, distance in ((first, '14"'), (second, '10"')):
        marks = library.get(f"battles/{battle}/moments/{moment}/figure", id="vex")["marks"]
        assert [mark["detail"].split()[0] for mark in marks if mark["shape"] == "line"] == [distance]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data.update(rules="chess"), "no rule set 'chess'"),
        (lambda data: data["start"]["figures"][0].update(toughness="granite"), "watched, but not played on"),
    ],
)
def test_a_replay_that_the_rules_cannot_play_can_still_be_watched(no_camera, spoil, cause):
    data = json.loads(file_of(recorded()))
    spoil(data)
    battle = no_camera.library.import_replay(json.dumps(data).encode())["battle"]
    assert no_camera.library.get(f"battles/{battle}")["outcome"] == "Won in round 2"
    assert cause in no_camera.library.refusal("branch", battle=battle, moment=5)
    assert (no_camera.session.battle_id, no_camera.at(THUG), no_camera.library.names()) == (1, [6, 16], ["The ford"])


def test_an_import_that_is_cut_off_says_what_it_lacks(no_camera):
    outcome = no_camera.library.import_replay(file_of(recorded())[:5000])
    assert "cut off, so the end of the battle may be missing" in outcome["notes"][1]
    assert "only photos" in no_camera.library.import_replay(file_of(recorded())[:-99])["notes"][1]
    assert no_camera.library.names() == ["The ford (2)", "The ford"]
    assert no_camera.library.get(f"battles/{outcome['battle']}")["outcome"] == "Unfinished, in round 1"


@pytest.mark.parametrize(
    ("request_name", "fields", "cause"),
    [
        ("rename", {"battle": 9, "name": "x"}, "no longer in the library"),
        ("rename", {"battle": 1, "name": " "}, "name"),
        ("annotate", {"battle": 1, "moment": 0}, "write a note"),
        ("annotate", {"battle": 1, "moment": 0, "photo": "nothing"}, "no longer expected"),
        (
            "start-upload",
            {"kind": "replay", "name": "big.json", "size": 10**9},
            "big.json: it is larger than the limit",
        ),
        ("start-upload", {"kind": "roster", "name": "crew.csv", "size": 5_000_001}, "limit of 5 mb"),
        ("export", {"battle": 1, "kind": "exe"}, "kind"),
        ("restore-backup", {"number": 7}, "given way"),
        ("set-budget", {"photos_mb": -1}, "at least 0"),
    ],
)
def test_bad_requests_name_their_cause(no_camera, request_name, fields, cause):
    assert cause in no_camera.library.refusal(request_name, **fields).lower()


def test_only_photos_come_out_of_the_photo_route(no_camera):
    assert no_camera.client.get("/api/library/photos/..%2Fbattles.sqlite3").status_code == 404

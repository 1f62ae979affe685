import json
from base64 import b64encode

import pytest

from engine.table.records import InputError
from server.replays import replay_file
from server.replays.replay_file import read_replay
from tests.support.recordings import RED, file_of, jpeg, recorded

WHOLE = recorded(vex="Zoë")
FILE = file_of(WHOLE)


@pytest.fixture
def read(saved):
    def contents(data):
        warnings = []
        return read_replay(saved("battle.json", data), warnings.append), warnings

    return contents


def changed(**fields):
    return json.loads(FILE) | fields


@pytest.mark.parametrize(
    "contents",
    [
        FILE,
        b"\xef\xbb\xbf" + FILE.replace(b"\n", b"\r\n"),
        FILE.decode().encode("utf-16"),
        json.dumps(json.loads(FILE), indent=4, sort_keys=True).encode(),
    ],
    ids=["as written", "from Notepad", "from PowerShell", "from a formatter"],
)
def test_it_reads_back_whole(read, contents):
    assert read(contents) == (WHOLE, [])


@pytest.mark.parametrize("padding", [b"", b"\0" * 100], ids=["cut", "zeroed"])
def test_a_file_that_is_cut_anywhere_gives_every_entry_before_the_last_that_was_begun(read, padding):
    log_starts = FILE.index(b'"log": [') + len(b'"log": [')
    inside_a_letter = FILE.rindex("ë".encode()) + 1
    log_ends = FILE.index(b'"notes"')
    for cut in (*range(1, len(FILE) - 2, 97), inside_a_letter, *range(log_ends - 8, log_ends + 12)):
        if cut < log_starts:
            with pytest.raises(InputError, match=r"battle\.json"):
                read(FILE[:cut] + padding)
            continue
        recording, warnings = read(FILE[:cut] + padding)
        begun, has_notes = FILE[:cut].count(b'\n{"cause"'), b'"notes": [' in FILE[log_ends:cut]
        kept = len(recording.replay.log)
        assert recording.replay.log == WHOLE.replay.log[:kept]
        assert kept == begun if has_notes else begun - 1 <= kept <= begun
        assert "cut off" in warnings[-1]


def test_half_an_entry_is_not_kept_however_the_file_is_laid_out(read):
    indented = json.dumps(json.loads(FILE), indent=2).encode()
    last_facts = indented.rindex(b'"facts": [')
    recording, _ = read(indented[: indented.index(b"\n", last_facts) + 1])
    assert recording.replay.log == WHOLE.replay.log[:-1]


def test_a_syntax_error_is_refused_with_its_line(read):
    with pytest.raises(InputError, match="broken JSON at line 3"):
        read(FILE.replace(b'\n"log": [', b'\n"log" [', 1))


def test_a_damaged_entry_ends_the_battle_there(read):
    data = changed()
    data["log"][6]["facts"] = [{"fact": "remove", "figure": "nobody"}]
    recording, (warning,) = read(data)
    assert (len(recording.replay.log), recording.notes[0].moment, recording.photos) == (6, 6, ())
    assert "entry 7 of 24" in warning


@pytest.mark.parametrize("picture", [b"<svg onload=alert(1)>", jpeg(RED, (5000, 8))], ids=["no JPEG", "too wide"])
def test_a_bad_photo_is_left_out(read, picture):
    recording, (warning,) = read(changed(photos=[{"moment": 1, "kind": "table", "jpeg": b64encode(picture).decode()}]))
    assert (recording.replay, recording.photos) == (WHOLE.replay, ())
    assert "1 of its photos could not be read" in warning


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (changed(format="tablesight-replay/2"), "tablesight-replay/2"),
        ({"format": "tablesight-table/1", "size": [36, 36]}, "tablesight-table/1"),
        (b"", "empty"),
        (b"<!doctype html>", "not a replay file"),
        (b"// From Sam\n" + FILE, "starts with {"),
        (jpeg(RED), "not"),
        (b"[" * 100_000, "deep"),
        (FILE[:-2] + b', "more": ' + b"[" * 40 + b"]" * 40 + b"}", "deep"),
        (b"[" + b"0," * 2_000_001, "limit of 2,000,000 values"),
        (changed(log=[{"cause": "edit"}] * 20_001), "limit of 20,000 items"),
        (changed(log=[{"cause": "edit", "facts": [{"fact": "note"}] * 50_001}]), "limit of 50,000 facts"),
        (changed(log="all of it"), "log: expected a list"),
        (
            changed(log=[{"cause": "edit", "facts": [{"fact": "set", "table": True, "values": {"size": [9, 9]}}]}]),
            "resizes",
        ),
        (changed(seed=2**70), "seed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_replay_is_refused_by_name(read, contents, cause):
    with pytest.raises(InputError, match=rf"battle\.json: .*{cause}"):
        read(contents)


def test_a_file_past_the_size_limit_is_not_read(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(replay_file.LARGEST_FILE + 1)
    with pytest.raises(InputError, match="limit of 100 MB"):
        read_replay(tmp_path / "huge.json", print)

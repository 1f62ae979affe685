"""`tablesight replay`, and what it writes."""

import json
import re
import zipfile
from base64 import b64encode
from contextlib import closing

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from server.library.transfers import add_to_library
from server.storage.store import Store
from tests.support.recordings import BLUE, RED, file_of, jpeg, recorded


@pytest.fixture
def exported(run, saved, tmp_path):
    def export(name, /, *flags, **story):
        result = run("replay", "export", saved("in.json", file_of(recorded(**story))), "--out", tmp_path / name, *flags)
        assert result.exit_code == 0, result.stderr
        return tmp_path / name

    return export


def share_of(colour, picture):
    return (np.abs(np.asarray(picture, int) - colour).max(axis=-1) < 25).mean()


def test_show_tells_how_it_went(run, saved):
    path = saved("in.json", file_of(recorded()))
    shown = json.loads(run("replay", "show", path, "--json").stdout)
    assert (shown["rules"], shown["rounds"], shown["result"]) == ("five-parsecs", 2, "player")
    assert [(figure["id"], figure["at"]) for figure in shown["table"]["figures"]] == [("vex", [10, 5])]
    assert re.search(
        r'Thug +4" +1 +0 +0 +0 of 1, 0 expected: fair +Fell in round 2', run("replay", "show", path).stdout
    )


def test_the_video_is_what_phones_play_and_ends_on_the_photo(exported):
    path = exported("film.MP4")
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    with av.open(path) as file:
        codec, seconds = file.streams.video[0].codec_context, file.duration / av.time_base
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 1280, 720)
        first, *_, last = file.decode()
    assert seconds == pytest.approx(last.time, abs=0.5)
    assert share_of(RED, first.to_image()) < 0.01 < 0.4 < share_of(RED, last.to_image())


def test_a_figure_glides_in_the_gif(exported):
    with Image.open(exported("film.gif", "--drawn")) as gif:
        frames = [(frame.info["duration"], np.asarray(frame.convert("RGB"))) for frame in ImageSequence.Iterator(gif)]
    gliding = {picture.tobytes() for duration, picture in frames if duration == 100}
    assert (frames[0][1].shape, len(gliding) >= 10) == ((480, 854, 3), True)
    assert share_of(RED, frames[-1][1]) < 0.01


def test_the_report_has_a_captioned_map_for_each_round(exported):
    path = exported("my report.md")
    text = path.read_text()
    pictures = re.findall(r"!\[(.*)]\((.*)\)", text)
    assert [caption for caption, _ in pictures] == [
        "The table as the battle begins.",
        "Round 1: 2 shots and 0 hits. Nobody falls.",
        "Round 2: 1 shot and 1 hit. Thug falls.",
    ]
    maps = [Image.open(path.parent / name.replace("%20", " ")).convert("RGB") for _, name in pictures]
    assert [share_of(RED, each) > 0.8 for each in maps] == [False, False, True]
    on_the_thugs_way = round(1200 * 10 / 36), round(1200 * (1 - 18.5 / 36))
    assert maps[0].getpixel(on_the_thugs_way) != pytest.approx(maps[1].getpixel(on_the_thugs_way), abs=40)
    assert "> A near thing." in text
    assert '| Vex | 3" | 2 | 1 | 0 | 1 | 2 of 3, 1 expected: fair |' in text


def test_the_players_words_stay_text(exported):
    words = "</script><b>[x](y) | *a* {{ b }}"
    story = {"vex": words, "name": words, "note": f"# {words}\n- two"}
    report, page = (exported(name, **story).read_text() for name in ("r.md", "r.html"))
    assert not re.search(r"<b>|(?<!\\)\[x|\) \||(?<!\\)\*a|{{|^> #|^- two", report, re.MULTILINE)
    assert "&lt;b&gt;" in report
    assert "</script><b>" not in page


@pytest.mark.parametrize(
    ("flags", "colours"), [((), [RED]), (["--own-photos"], [RED, BLUE]), (["--drawn"], [])], ids=str
)
def test_a_photo_that_may_show_the_room_is_shared_only_when_asked_for(exported, flags, colours):
    for name in ("out.html", "out.json"):
        contents = exported(name, *flags).read_bytes()
        assert [colour for colour in (RED, BLUE) if b64encode(jpeg(colour)) in contents] == colours
    with zipfile.ZipFile(exported("out.zip", *flags, name="../../The ford")) as archive:
        assert ("the-ford-pictures/photo-1.jpg" in archive.namelist()) == (BLUE in colours)


def test_the_library_is_listed_and_exported_with_no_server(run, tmp_path):
    with closing(Store(tmp_path)) as store:
        for name in ("The ford", "The mill"):
            add_to_library(store, recorded(name=name))
    assert run("replay", "list", "FORD", "--data", tmp_path).stdout == "    1  2026-03-07  The ford. Won in round 2.\n"
    run("replay", "export", "--battle", 2, "--data", tmp_path, "--out", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["name"] == "The mill"


@pytest.mark.parametrize(
    ("name", "cause"), [("film.avi", "must end in one of"), ("in.json", "the replay itself"), ("no/such.gif", "no")]
)
def test_a_bad_name_is_refused_and_the_replay_is_untouched(refusal, saved, tmp_path, name, cause):
    path = saved("in.json", file_of(recorded()))
    assert cause in refusal("replay", "export", path, "--out", tmp_path / name)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], file_of(recorded()))

"""A short battle whose every move and die is known, and pictures to go with it."""

from datetime import date
from io import BytesIO

from PIL import Image

from engine.replay.steps import steps_of
from server.replays.recording import Photo, Recording
from server.replays.replay_file import write_replay
from server.storage.battle_index import BattleNote
from tests.support.five_parsecs_battle import Battle, beyond
from tests.support.tables import box, crew, foe, piece

RED, BLUE = (200, 30, 30), (30, 30, 200)


def skirmish(vex="Vex"):
    """Vex walks 3" and misses. The thug comes 4" nearer and misses. In round 2 Vex stands still and fells it."""
    battle = Battle(
        crew("vex", 10, 2, name=vex),
        foe("thug", 10, beyond(14), name="Thug", ai="psycho"),
        piece("block", box(24, 24, 30, 30)),
        phase="setup",
    )
    battle.play("start", 1).move("vex", 10, 5).play(2).obey().play(1)
    return battle.play(1, "act:vex", 5, 6)


def jpeg(colour, size=(64, 64), **saving):
    file = BytesIO()
    Image.new("RGB", size, colour).save(file, "JPEG", **saving)
    return file.getvalue()


def recorded(vex="Vex", name="The ford", note="A near thing."):
    """At its end, the table's photo is red and the player's own is blue."""
    replay = skirmish(vex).replay
    end = steps_of(replay)[-1].moment
    photos = Photo(end, "table", jpeg(RED)), Photo(end, "eye-level", jpeg(BLUE))
    return Recording(replay, name, date(2026, 3, 7), (BattleNote(end, note),), photos)


def file_of(recording):
    file = BytesIO()
    write_replay(recording, file)
    return file.getvalue()

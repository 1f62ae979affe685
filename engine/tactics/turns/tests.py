"""A test of Savvy, Training, Combat Skill or luck (pages 24 and 25)."""

from typing import Literal

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import faces
from engine.tactics.battlefield import Battlefield
from engine.tactics.rolling import roll
from engine.tactics.troops.trooper import Trooper

Score = Literal["savvy", "training", "combat skill", "luck"]
Task = Literal["other", "communication", "technical", "brute force", "tracking"]
EXTENDED = 2
KEEN = 3


def take_a_test(
    now: Now, trooper: Trooper, score: Score, number: int, task: Task, *, is_extended: bool = False
) -> Procedure[bool]:
    if refusal := _refusal(trooper, task):
        yield Note(text=f"{trooper.label} {refusal}.")
        return False
    needs = number - bonus_for(Battlefield.of(now), trooper, score, task)
    count = 1 + (trooper.has("tech-savvy") and task == "technical")
    dice = yield from roll(now, "test", f"{trooper.label}'s test, needing {needs}+.", trooper, count, needs)
    die = max(6 if each == 1 and score == "savvy" and trooper.has("rapid analysis") else each for each in dice)
    progress = trooper.profile.progress + (die >= needs) if is_extended else 0
    is_done = (progress >= EXTENDED or die == 6) if is_extended else die >= needs
    outcome = "succeeds" if is_done else "is halfway there" if die >= needs else "fails"
    is_enraged = die < needs and not is_done and task == "technical" and trooper.has("short tempered")
    yield trooper.set(
        f"{trooper.label} rolls {faces(dice)}, needing {needs}, and {outcome}.",
        progress=0 if is_done else max(progress, trooper.profile.progress),
        has_lost_its_temper=trooper.profile.has_lost_its_temper or is_enraged,
    )
    return is_done


def _refusal(trooper: Trooper, task: Task) -> str | None:
    is_handiwork = task in ("technical", "communication") or (trooper.has("murder frenzy") and task != "brute force")
    if (trooper.has("beast") and is_handiwork) or (trooper.is_a_vehicle and task not in ("communication", "other")):
        return "cannot attempt that"
    return (
        "has lost its temper, and will not try again"
        if task == "technical" and trooper.profile.has_lost_its_temper
        else None
    )


def bonus_for(field: Battlefield, trooper: Trooper, score: Score, task: Task) -> int:
    if task == "brute force" and trooper.has("murder frenzy"):
        return KEEN
    ability = 0 if score == "luck" else int(getattr(trooper.profile, score.replace(" ", "_")))
    knacks = {
        "communication": trooper.has("widely skilled") + trooper.has("comms"),
        "technical": int(trooper.has("tech")),
        "tracking": KEEN * trooper.has("tracker"),
    }
    return ability + (score in ("savvy", "training") and field.one_mind(trooper, score)) + knacks.get(task, 0)

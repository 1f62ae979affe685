"""Tests and hazards that the player calls for (pages 24 and 25)."""

from typing import Literal

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.marks import Frozen
from engine.play.wording import faces
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.damage import inflict
from engine.tactics.firing.hits import Hit
from engine.tactics.rolling import d6, roll
from engine.tactics.troops.trooper import Trooper
from engine.tactics.troops.weapons import Weapon

Score = Literal["savvy", "training", "combat skill", "luck"]
Task = Literal["other", "communication", "technical", "brute force", "tracking"]
Danger = Literal["gas", "poison", "jamming", "no more jamming", "other harm"]
EXTENDED = 2
KEEN = 3


class Test(Frozen):
    figure: str
    score: Score
    number: int
    task: Task
    is_extended: bool


class Hazard(Frozen):
    unit: str
    danger: Danger
    damage: int


def take_a_test(
    now: Now, trooper: Trooper, score: Score, number: int, task: Task, *, is_extended: bool = False
) -> Procedure[bool]:
    if refusal := _refusal(trooper, task):
        yield Note(text=f"{trooper.label} {refusal}.")
        return False
    needs = number - _bonus(Battlefield.of(now), trooper, score, task)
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


def _bonus(field: Battlefield, trooper: Trooper, score: Score, task: Task) -> int:
    if task == "brute force" and trooper.has("murder frenzy"):
        return KEEN
    ability = 0 if score == "luck" else int(getattr(trooper.profile, score.replace(" ", "_")))
    knacks = {
        "communication": trooper.has("widely skilled") + trooper.has("comms"),
        "technical": int(trooper.has("tech")),
        "tracking": KEEN * trooper.has("tracker"),
    }
    return ability + (score in ("savvy", "training") and field.one_mind(trooper, score)) + knacks.get(task, 0)


def run_test(now: Now, test: Test) -> Procedure[None]:
    if (field := Battlefield.of(now)).has(test.figure):
        yield from take_a_test(
            now, field.trooper(test.figure), test.score, test.number, test.task, is_extended=test.is_extended
        )


def run_hazard(now: Now, hazard: Hazard) -> Procedure[None]:
    unit = Battlefield.of(now).get(hazard.unit)
    if unit is None or unit.markers.away:
        return
    if hazard.danger == "no more jamming":
        yield unit.set(f"{unit.label} is back in touch.", jammed=False)
    elif hazard.danger == "jamming":
        needs = (3 if unit.has("hardened network") else 7) - any(each.has("comms") for each in unit.troopers)
        is_spared = (
            needs <= 6 and (yield from d6(now, "jamming", f"It stays in touch on {needs}+.", unit.lead, needs)) >= needs
        )
        yield unit.set(f"{unit.label} {'stays in touch' if is_spared else 'is jammed'}.", jammed=not is_spared)
    else:
        is_toxic = hazard.danger != "other harm"
        victims = [each for each in unit.troopers if not (is_toxic and _is_sealed(each, hazard.danger))]
        yield Note(text=f"{unit.label} is {'exposed to' if victims else 'safe from'} {hazard.danger}.")
        weapon = Weapon(name=hazard.danger, damage=hazard.damage)
        yield from inflict(now, [Hit(each, weapon, kind="poison" if is_toxic else "hazard") for each in victims])


def _is_sealed(trooper: Trooper, danger: Danger) -> bool:
    is_suited = danger == "gas" and trooper.has("enviro-suit")
    return is_suited or trooper.has("synthetic") or (trooper.is_a_vehicle and not trooper.is_exposed)

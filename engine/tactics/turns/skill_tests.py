"""A test of Savvy, Training, Combat Skill or luck (pages 24 and 25)."""

from typing import Literal

from engine.play.asks import Dice, Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.wording import faces
from engine.tactics.battlefield import Battlefield
from engine.tactics.rolling import d6, roll
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit

Score = Literal["savvy", "training", "combat skill", "luck"]
Task = Literal["other", "communication", "technical", "brute force", "tracking"]
EXTENDED = 2
SPECIALIST_BONUS = 3
MAX_ABANDONED_TASKS = 20
HARDENED = 3


def take_a_test(
    now: Now, combatant: Combatant, score: Score, number: int, task: Task, job: str = "", *, is_extended: bool = False
) -> Procedure[bool]:
    """Roll a test, and return whether it succeeds. `job` names a technical task, which a Hulker does not try twice."""
    if refusal := _refusal(combatant, task, job):
        yield Note(text=f"{combatant.label} {refusal}.")
        return False
    needs = number - bonus_for(Battlefield.of(now), combatant, score, task)
    count = 1 + (combatant.has("tech-savvy") and task == "technical")
    dice = yield from roll(now, "test", f"{combatant.label}'s test, needing {needs}+.", combatant, count, needs)
    die = max(as_savvy(combatant, dice) if score == "savvy" else dice)
    progress = combatant.profile.progress + (die >= needs) if is_extended else 0
    is_done = (progress >= EXTENDED or die == 6) if is_extended else die >= needs
    outcome = "succeeds" if is_done else "is halfway there" if die >= needs else "fails"
    gives_up = die < needs and not is_done and task == "technical" and combatant.has("short tempered")
    yield combatant.set(
        f"{combatant.label} rolls {faces(dice)}, needing {needs}, and {outcome}.",
        progress=0 if is_done else max(progress, combatant.profile.progress),
        gave_up_on=[*combatant.profile.gave_up_on[-MAX_ABANDONED_TASKS:], *([job[:80]] if gives_up else [])],
    )
    return is_done


def why_hopeless(field: Battlefield, combatant: Combatant, number: int, task: Task, job: str = "") -> str:
    """Say why a figure cannot pass a Savvy test, or return nothing if it can."""
    if refusal := _refusal(combatant, task, job):
        return f"{combatant.label} {refusal}"
    needs = number - bonus_for(field, combatant, "savvy", task)
    return f"{combatant.label} would need {needs}+ on one die" if needs > 6 else ""


def stays_in_touch(now: Now, unit: Unit, needs: int) -> Procedure[bool]:
    if needs > 6:
        return False
    die = yield from d6(now, "jamming", f"{unit.label} resists the jamming on {needs}+.", unit.lead, needs)
    yield Note(text=f"{unit.label} rolls {die} against the jamming, needing {needs}+.")
    return die >= needs


def as_savvy(combatant: Combatant, dice: Dice) -> Dice:
    """Return dice as a Savvy test counts them. With Rapid Analysis a 1 counts as a 6."""
    return tuple(6 if die == 1 and combatant.has("rapid analysis") else die for die in dice)


def _refusal(combatant: Combatant, task: Task, job: str) -> str | None:
    needs_hands = task in ("technical", "communication") or (combatant.has("murder frenzy") and task != "brute force")
    if (combatant.has("beast") and needs_hands) or (combatant.is_a_vehicle and task not in ("communication", "other")):
        return "cannot attempt that"
    has_given_up = task == "technical" and job[:80] in combatant.profile.gave_up_on
    return "has lost its temper, and will not try again" if has_given_up else None


def bonus_for(field: Battlefield, combatant: Combatant, score: Score, task: Task) -> int:
    if task == "brute force" and combatant.has("murder frenzy"):
        return SPECIALIST_BONUS
    ability = 0 if score == "luck" else int(getattr(combatant.profile, score.replace(" ", "_")))
    bonuses = {
        "communication": combatant.has("widely skilled") + combatant.has("comms"),
        "technical": int(combatant.has("tech")),
        "tracking": SPECIALIST_BONUS if combatant.has("tracker") else 0,
    }
    return ability + (score in ("savvy", "training") and field.one_mind(combatant, score)) + bonuses.get(task, 0)

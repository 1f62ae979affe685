"""Runs the morale phase (page 15)."""

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.firing.odds import binomial
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress, fallen
from engine.five_parsecs.turns.activations import begin_round
from engine.play.asks import Attempt, Procedure, unless_edited
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.sides import SIDES, other
from engine.play.wording import counted, faces, percent
from engine.table.pieces import Side

FAILS_ON = 2
CREW_MORALE = 2
NAMES: dict[Side, str] = {"player": "Your crew", "enemy": "The enemy"}


def failures_to_flee(side: Side, progress: Progress, options: Options) -> int:
    if side == "player" or options.opponent == "two crews":
        return CREW_MORALE + 1 if options.heroic else CREW_MORALE
    return progress.enemy_morale or options.enemy_morale


def morale_phase(now: Now) -> Procedure[None]:
    progress = Progress.of(now())
    if untested := [side for side in SIDES if side not in progress.tested]:
        yield from _test_morale(now, untested[0], progress)
    elif len(progress.breaking) == len(SIDES):
        yield Progress.set("Both sides flee, and nobody holds the field.", result="draw", ending="fled", breaking=[])
    elif progress.breaking:
        (loser,) = progress.breaking
        yield Progress.set(f"{NAMES[loser]} flees.", result=other(loser), ending="fled", breaking=[])
    else:
        yield from begin_round(now)


def _test_morale(now: Now, side: Side, progress: Progress) -> Procedure[None]:
    field, casualties = Battlefield.of(now), [profile for _, profile in fallen(now(), side)]
    lost = [profile for profile in casualties if profile.fell == progress.round]
    everyone = (*casualties, *(combatant.profile for combatant in field.side(side)))
    has_a_communicator = any(one.effect("spares_a_morale_die") for one in everyone)
    is_spared = lost and has_a_communicator and side not in progress.spared
    causes = {
        "Casualties": len(lost),
        "Losing the leader": sum(profile.leader for profile in lost) if field.options.leadership else 0,
        "Terrified": sum(combatant.profile.terrified for combatant in field.side(side)),
        "The communicator": -1 if is_spared else 0,
    }
    failures, limit = progress.failures[side], failures_to_flee(side, progress, field.options)
    if count := sum(causes.values()):
        feasts = progress.feasts if side == "player" else 0
        risk = percent(_flee_chance(count, limit - failures + feasts))
        dice = yield from unless_edited(
            Attempt(
                key="morale",
                prompt=f"{NAMES[side]} tests morale: {counted(count, 'die', 'dice')}.",
                hint=f"Each 1 or 2 fails. It flees at {limit} failures, and has {failures}. The risk now is {risk}.",
                reasons=tuple(f"{cause}: {amount:+}." for cause, amount in causes.items() if amount),
                side=side,
                count=count,
            )
        )
        if not isinstance(dice, tuple):
            return
        failed = sum(die <= FAILS_ON for die in dice)
        ignored = min(failed, feasts)
        failed -= ignored
        shaken = tuple(each.id for each in field.side(side)) if failed else ()
        yield Note(
            text=f"{NAMES[side]} rolls {faces(dice)} for morale: {failures + failed} of {limit} failures.",
            shaken=shaken,
            side=side,
        )
        if is_spared:
            yield Note(text=f"{NAMES[side]} rolls one morale die fewer, thanks to its communicator.")
        if ignored:
            yield Progress.set(f"Well fed, your crew ignores {counted(ignored, 'failure')}.", feasts=feasts - ignored)
        breaking = [*progress.breaking, side] if failed and failures + failed >= limit else [*progress.breaking]
        yield Progress.set(failures={**progress.failures, side: failures + failed}, breaking=breaking)
    elif is_spared:
        yield Note(text=f"{NAMES[side]} takes no morale test: its communicator cancels the only die.")
    spared = [*progress.spared, side] if is_spared else [*progress.spared]
    yield Progress.set(tested=[*progress.tested, side], spared=spared)


def _flee_chance(dice: int, failures_left: int) -> float:
    return sum(chance for failed, chance in binomial(dice, FAILS_ON / 6) if failed >= max(failures_left, 1))

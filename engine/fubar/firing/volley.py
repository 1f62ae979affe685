"""The rolls and results of a unit's fire (Shooting)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, islice

from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.damage import hit_vehicle
from engine.fubar.firing.declaring import DeclaredVolley
from engine.fubar.firing.losses import roll_saves, take_fire
from engine.fubar.firing.plans import FirePlan
from engine.fubar.firing.shot import Shot, roll_needed
from engine.fubar.marks import fire_marks
from engine.fubar.rolling import roll_or_count, successes
from engine.play.asks import Procedure
from engine.play.facts import Fact, Note, Strike
from engine.play.game import Now
from engine.play.wording import counted, faces, that_hold
from engine.table.grouping import grouped


def volley(now: Now, plan: FirePlan) -> Procedure[bool]:
    """Resolve a plan's fire, and return whether it was fired, which a ruling may prevent.

    The plan may be for the table as it will be partway through a move.
    """
    declared = DeclaredVolley(plan)
    yield from declared.firing(partial(_resolve, now))
    return declared.has_shots


def _resolve(now: Now, plan: FirePlan) -> Procedure[None]:
    yield from _use_up(plan)
    for shots in grouped(plan.shots, lambda shot: shot.target.id):
        target, scored = shots[0].target, list[Shot]()
        yield Note(text=f"{plan.unit.label} fires at {target.label}.")
        for alike in grouped(shots, lambda shot: (shot.to_hit, shot.arcs, shot.firer.training.expertise)):
            scored += yield from _roll_to_hit(now, plan, alike)
        for unit in Battlefield.of(now).still_in_play([target.id]) if scored else ():
            hits = [shot.hit for shot in scored]
            if unit.is_a_machine:
                yield from hit_vehicle(now, unit.lead.id, hits)
            else:
                yield from take_fire(now, unit.id, (yield from roll_saves(now, unit, hits)))


def _use_up(plan: FirePlan) -> Iterator[Fact]:
    yield plan.unit.set(on_guard=False, aiming=False, extra_dice=0)
    for shots in grouped(plan.shots, lambda shot: shot.firer):
        firer, profile = shots[0].firer, shots[0].firer.profile
        fired = [shot.arm.slot for shot in shots if shot.weapon.shots]
        unloaded = [shot.arm.slot for shot in shots if shot.weapon.has("reloads")]
        if fired or unloaded or profile.sighted:
            yield firer.set(fired=[*profile.fired, *fired], unloaded=[*profile.unloaded, *unloaded], sighted=0)


def _roll_to_hit(now: Now, plan: FirePlan, alike: Sequence[Shot]) -> Procedure[list[Shot]]:
    """Roll for shots that need the same number, and return each shot once for each of its hits."""
    first, dice = alike[0], [shot for shot in alike for _ in range(shot.dice)]
    needs, expertise = max(first.to_hit, 1), first.firer.training.expertise
    wanted = roll_needed(needs, expertise)
    prompt = f"{plan.unit.label} fires at {first.target.label}, needing {wanted}."
    hints = {f"Roll each 6 again: it hits on {expertise}+.": needs > 6, "Each 6 brings another die.": first.arcs}
    hint = " ".join(that_hold(hints))
    dice_by_shot, hits, rolls = Counter(dice), list[Shot](), list[str]()
    while dice:
        details = {"most": len(dice) * (1 + first.arcs), "hint": hint, "marks": tuple(fire_marks(plan))}
        reply = yield from roll_or_count(now, "hit", prompt, first.firer, len(dice), min(needs, 6), **details)
        if isinstance(reply, int):
            hits += islice(cycle(dice), reply)
            break
        rolls.append(f"{'for the Arc ' if rolls else ''}{faces(reply)}, needing {min(needs, 6)}+")
        good = [shot for shot, die in zip(dice, reply, strict=True) if die >= min(needs, 6)]
        if good and needs > 6:
            confirmed, words = yield from successes(
                now, "confirm", "Roll each 6 again", first.firer, len(good), expertise
            )
            good, rolls = good[:confirmed], [*rolls, words]
        hits += good
        dice = [shot for shot, die in zip(dice, reply, strict=True) if die == 6 and first.arcs]
        prompt = f"The Arc's extra dice, needing {wanted}."
    strikes = (
        Strike(by=shot.firer.id, at=shot.target.lead.id, hits=(scored := hits.count(shot)), shots=max(count, scored))
        for shot, count in dice_by_shot.items()
    )
    rolled = f"Rolled {', then '.join(rolls)}: " if rolls else ""
    yield Note(text=f"{rolled}{counted(len(hits), 'hit')}.", strikes=tuple(strikes))
    return hits

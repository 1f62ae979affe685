"""A unit's fire, weapon by weapon (page 34)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from engine.play.asks import Attempt, Dice, Option, Procedure
from engine.play.dice import are_entered
from engine.play.facts import Note, Strike
from engine.play.game import Now
from engine.play.wording import counted, faces, listed, that_hold
from engine.table.grouping import grouped
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.blasts import blast, fire_stream, indirect_fire_test
from engine.tactics.firing.damage import VolleyEffects, roll_for_wounds
from engine.tactics.firing.declaring import DeclaredVolley
from engine.tactics.firing.flanking import is_flanked
from engine.tactics.firing.hits import Hit
from engine.tactics.firing.luck import ask_who_uses_luck, with_luck
from engine.tactics.firing.plans import FirePlan, Firing, shots_at
from engine.tactics.firing.shot import Shot
from engine.tactics.firing.targeting import target_group
from engine.tactics.firing.veteran_skills import VeteranSkills, needs_the_dice
from engine.tactics.ground.zones import without
from engine.tactics.marks import fire_marks
from engine.tactics.rolling import offer_a_reroll, roll, survives
from engine.tactics.troops.units import Unit


def volley(now: Now, plan: FirePlan) -> Procedure[list[str]]:
    """Resolve a plan's fire, and return the ids of the units that were fired at. A ruling may leave none."""
    return (yield from DeclaredVolley(plan).firing(partial(_resolve, now))) or []


def _resolve(now: Now, plan: FirePlan) -> Procedure[list[str]]:
    field, effects = plan.field, VolleyEffects()
    targets = field.still_in_play(dict.fromkeys(firing.unit for firing in plan.firings))
    direct = {firing.unit for firing in plan.firings if not firing.is_indirect}
    flanked = [unit.id for unit in targets if unit.id in direct and is_flanked(field, plan.unit, unit)]
    attacked = list({each.id: each for unit in targets for each in target_group(field, unit)}.values())
    yield Note(text=f"{plan.unit.label} fires at {plan.target.label}.")
    yield from (unit.attacked(plan.unit) for unit in attacked)
    harmful = [each for each in plan.firings if not each.shot.weapon.is_harmless]
    number = yield from ask_who_uses_luck(now, [f"{each.shot.firer.label}: {each.shot.arm.name}" for each in harmful])
    lucky, veterans = None if number is None else harmful[number], VeteranSkills()
    for batch in grouped(plan.firings, lambda firing: firing is lucky or _kind(firing)):
        attack, firer = partial(_fire, plan=plan, batch=batch, veterans=veterans), batch[0].shot.firer
        hits = yield from with_luck(now, firer, attack) if batch[0] is lucky else attack(now)
        if veterans.fires_again(firer):
            yield Note(text="The 6 gives one more shot.")
            hits += yield from _fire(now, plan, [_once(batch[0])], veterans)
        yield from effects.suffer(now, (yield from roll_for_wounds(now, hits)))
    yield from use_up(now, [firing.shot for firing in plan.firings])
    for unit_id in flanked:
        if (left := Battlefield.of(now).get(unit_id)) and any(each.can_be_suppressed for each in left.combatants):
            effects.markers[unit_id] += 1
            yield Note(text=f"{left.label} is caught in the flank.")
    yield from effects.settle(now)
    return [unit.id for unit in attacked]


def _kind(firing: Firing) -> object:
    """Return the key that batches firings. All the hits of a batch are assigned before any is resolved."""
    shot = firing.shot
    return id(firing) if shot.weapon.has("area", "stream") else (shot.weapon.name, firing.unit)


def _once(firing: Firing) -> Firing:
    arm = replace(firing.shot.arm, weapon=firing.shot.weapon.model_copy(update={"shots": 1}))
    return replace(firing, shot=replace(firing.shot, arm=arm))


def _fire(now: Now, plan: FirePlan, batch: Sequence[Firing], veterans: VeteranSkills) -> Procedure[list[Hit]]:
    field, first = Battlefield.of(now).ruled(plan.fire_options.rulings), batch[0]
    if first.point:
        is_ready = not first.is_indirect or (yield from indirect_fire_test(now, first.shot, first.point))
        blasted: list[Hit] = []
        for _ in range(first.shot.shots if is_ready else 0):
            blasted += yield from blast(now, first.shot, first.point, veterans)
        return blasted
    target, firings = field.get(first.unit), [each for each in batch if field.has(each.shot.firer.id)]
    if not (target and firings):
        return []
    field.survey([field.combatant(each.shot.firer.id) for each in firings], target.combatants)
    aims = [
        [replace(shot, is_suppressed=each.shot.is_suppressed) for shot in shots]
        for each in firings
        if (shots := shots_at(field, field.combatant(each.shot.firer.id), each.shot.arm, target, plan.fire_options))
    ]
    if aims and first.shot.weapon.has("stream"):
        aimed = next((shot for shot in aims[0] if shot.target.id == first.shot.target.id), aims[0][0])
        return (yield from fire_stream(now, aimed))
    hits: list[Hit] = []
    for alike in grouped(aims, lambda shots: shots[0].to_hit):
        hits += yield from _aimed(now, plan, target, alike, Counter(hit.victim.id for hit in hits), veterans)
    return hits


def _aimed(
    now: Now, plan: FirePlan, target: Unit, aims: Sequence[Sequence[Shot]], taken: Counter[str], veterans: VeteranSkills
) -> Procedure[list[Hit]]:
    """Roll to hit. Each die goes against the figure that would take the hit, the nearest with fewest hits so far."""
    first, count = aims[0][0], sum(shots[0].shots for shots in aims)
    guns = first.weapon.name if len(aims) == 1 else f"{len(aims)} {first.weapon.name.lower()}s"
    prompt = f"{plan.unit.label} fires at {target.label}. {guns}, needing {first.to_hit}+."
    reply = yield from _dice_or_hits(now, prompt, aims, count, plan)
    dice, to_give = (iter(reply), 0) if isinstance(reply, tuple) else (None, reply)
    strikes, hits, numbers, broken = [], list[Hit](), [], set[str]()
    for number, (shots, repeat) in enumerate((aim, each) for aim in aims for each in range(aim[0].shots)):
        if not (repeat and first.weapon.has("focused")):
            shot = min(shots, key=lambda each: taken[each.target.id])
        if dice:
            scored = shot.hits_from(die := (yield from veterans.improve(now, shot, next(dice))))
            if veterans.turns_a_miss(shot, die):
                scored = 1
                yield Note(text=f"Keen shots turn a {die} into a hit.")
            broken |= {shot.deflector} if die == 6 and shot.deflector else set()
        else:
            scored = -(-to_give // (count - number))
            to_give -= scored
        taken[shot.target.id] += scored
        hits += [shot.hit] * scored
        numbers.append(f"{shot.to_hit}+")
        strikes.append(Strike(by=shot.firer.id, at=shot.target.id, hits=min(scored, 1)))
    elsewhere = f" at {target.label}" if target.id != plan.target.id else ""
    rolled = f"{faces(reply)}, needing {' or '.join(dict.fromkeys(numbers))}. " if isinstance(reply, tuple) else ""
    yield Note(text=f"{guns}{elsewhere}: {rolled}{counted(len(hits), 'hit')}.", strikes=tuple(strikes))
    if broken:
        pieces = [piece for piece in now().table.terrain if piece.id in broken]
        yield without(now().table, pieces, f"A 6 destroys the {listed([piece.label for piece in pieces])}.")
    return hits


def _dice_or_hits(
    now: Now, prompt: str, aims: Sequence[Sequence[Shot]], count: int, plan: FirePlan
) -> Procedure[Dice | int]:
    first = aims[0][0]
    if needs_the_dice(first.firer) or not are_entered(now().table, first.firer.side):
        return (yield from roll(now, "hit", prompt, first.firer, count, first.to_hit))
    most = count * max(1, *map(first.hits_from, range(1, 7)))
    later = [f"{shot.to_hit}+" for shot in aims[0][1:count]]
    is_uneven = set(later) - {f"{first.to_hit}+"}
    hints = {
        f"Figures further back need {listed(sorted(set(later)))}, so enter the dice to be exact.": is_uneven,
        "Count a 6 as two hits.": first.weapon.has("critical"),
        "Count each hit as two.": first.weapon.has("destructive"),
        "A 6 destroys the scatter, and is no hit.": first.deflector,
    }
    reply = yield from Attempt(
        key="hit",
        prompt=prompt,
        hint=" ".join([f"Roll {counted(count, 'die', 'dice')}.", *that_hold(hints)]),
        count=count,
        roller=first.firer.id,
        side=first.firer.side,
        needs=first.to_hit,
        marks=tuple(fire_marks(plan)),
        outcomes=tuple(Option(key=str(hits), label=counted(hits, "hit")) for hits in range(most + 1)),
    )
    return (yield from offer_a_reroll(now, prompt, reply, first.firer)) if isinstance(reply, tuple) else int(str(reply))


def use_up(now: Now, shots: Sequence[Shot]) -> Procedure[None]:
    """Apply the effects of firing to the firers: ammunition, overheating, malfunctions and loss of Hidden."""
    for shot in (each for each in shots if Battlefield.of(now).has(each.firer.id)):
        field, slot = Battlefield.of(now), shot.arm.slot
        firer, unit = field.combatant(shot.firer.id), field.unit_of(shot.firer)
        if unit.markers.hidden:
            yield unit.set(hidden=False)
        if shot.weapon.has("overheat"):
            yield firer.set(overheated=sorted({*firer.profile.overheated} ^ {slot}))
        if shot.arm.is_limited:
            yield firer.set(fired=[*firer.profile.fired, slot])
        is_at_risk = firer.has("unreliable weapon") and not firer.has("tech-savvy") and slot == 0
        if is_at_risk and not (yield from survives(now, "malfunction", f"{firer.label}'s weapon", firer, 2)):
            yield firer.set(f"{firer.label}'s {shot.weapon.name.lower()} is defective.", defective=[slot])

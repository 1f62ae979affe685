"""Hits on infantry: saves, and then suppression and casualties (Shooting; Suppression and Morale)."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from engine.fubar.armies.points import weapon_cost
from engine.fubar.battlefield import COHESION, Battlefield
from engine.fubar.firing.shot import Hit
from engine.fubar.rolling import spend_a_point, successes, take_a_test
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Unit
from engine.play.asks import Choose, Menu, Procedure
from engine.play.facts import Fact, Note, Remove
from engine.play.game import Now
from engine.play.wording import counted, that_hold
from engine.squads.deciding import decide, decide_yes_or_no
from engine.table.grouping import grouped

COMMANDERS_SAVE = 4


class Split(NamedTuple):
    suppressed: int
    lost: int

    def __str__(self) -> str:
        parts = {f"{self.suppressed} suppressed": self.suppressed, f"{self.lost} lost": self.lost}
        return " and ".join(words for words, number in parts.items() if number)


def hit_order(unit: Unit, exposed: Collection[str] = ()) -> list[Combatant]:
    """Return the figures in the order that hits fall on them: the exposed first, then the most expendable.

    A team appears once for each figure that it counts as.
    """

    def value(each: Combatant) -> tuple[bool, bool, bool, int, int]:
        kit = max((weapon_cost(arm.weapon) for arm in each.profile.arms), default=0) + len(each.profile.skills)
        return each.id not in exposed, each.is_a_character, each is unit.lead, kit, -each.index

    return [each for each in sorted(unit.combatants, key=value) for _ in range(each.profile.wounds)]


def default_split(unit: Unit, hits: int) -> Split:
    if hits > unit.strength:
        return Split(0, unit.strength)
    suppressed = min(hits, max(unit.suppression_limit - unit.down, 0), unit.strength - unit.down)
    return Split(suppressed, hits - suppressed)


def allowed_splits(unit: Unit, hits: int) -> list[Split]:
    """List the ways to divide hits between suppression and casualties.

    Losing a figure that was suppressed already makes room for another.
    """
    splits = (Split(each, hits - each) for each in range(min(hits, unit.strength - unit.down), -1, -1))
    allowed = [each for each in splits if max(unit.down - each.lost, 0) + each.suppressed <= unit.suppression_limit]
    return allowed if hits <= unit.strength and default_split(unit, hits) in allowed else [default_split(unit, hits)]


def roll_saves(now: Now, unit: Unit, hits: Sequence[Hit], exposed: Collection[str] = ()) -> Procedure[list[Hit]]:
    """Spread the hits evenly over the figures, roll their saves, and return the unsaved hits."""
    throws: list[tuple[Hit, Combatant, int | None, bool]] = []
    for hit, victim in zip(hits, cycle(hit_order(unit, exposed))):
        is_lucky = yield from _spends_on_a_save(now, victim.id, hit)
        throws.append((hit, victim, COMMANDERS_SAVE if is_lucky else hit.save_of(victim), victim.has("force shield")))
    unsaved: list[Hit] = []
    for alike in grouped(throws, lambda throw: throw[2:]):
        _, victim, save, has_a_shield = alike[0]
        for what in that_hold({"Saves": save, "Force shields": save and has_a_shield}):
            saved, dice = yield from successes(now, "save", f"{what} for {unit.label}", victim, len(alike), save or 6)
            if alike:
                yield Note(text=f"{what} for {unit.label}: {dice}. {saved or 'None'} saved.")
            alike = alike[saved:]
        if not save:
            yield Note(text=f"{unit.label} has no save against {counted(len(alike), 'hit')}.")
        unsaved += [throw[0] for throw in alike]
    return unsaved


def _spends_on_a_save(now: Now, figure: str, hit: Hit) -> Procedure[bool]:
    field = Battlefield.of(now)
    victim = field.combatant(figure)
    if not victim.command_points or (hit.save_of(victim) or 7) <= COMMANDERS_SAVE:
        return False
    prompt, is_alone = f"{victim.label} is hit. Spend a Command Point for a 4+ save?", len(field.unit_of(victim)) == 1
    ask = {"key": "luck", "prompt": prompt}
    if spends := (yield from decide_yes_or_no(field, victim.side, "Spend one", "No", is_advised=is_alone, **ask)):
        yield from spend_a_point(victim, "for a 4+ save")
    return spends


def take_fire(now: Now, unit_id: str, unsaved: Sequence[Hit]) -> Procedure[None]:
    field = Battlefield.of(now)
    if not (unsaved and (unit := field.get(unit_id))):
        return
    menu, usual = Menu[Split](), default_split(unit, len(unsaved))
    for split in allowed_splits(unit, len(unsaved)) if field.options.hits == "ask me" else [usual]:
        menu.add(split, str(split.lost), str(split), rank="main" if split == usual else "plain")
    prompt = f"{unit.label} takes {counted(len(unsaved), 'hit')}. How many figures are suppressed, and how many lost?"
    split = menu[(yield from decide(field, unit.side, Choose(key="split", prompt=prompt, options=menu.options)))]
    for victim in Battlefield.of(now).still_in_play([unit_id]):
        yield from apply_losses(victim, split, unsaved)
    yield from _first_aid(now, unit_id) if split.suppressed else ()


def apply_losses(unit: Unit, split: Split, hits: Sequence[Hit], exposed: Collection[str] = ()) -> Iterator[Fact]:
    """Remove and suppress figures as the split says. Figures that were already suppressed are lost first."""
    met: Counter[Combatant] = Counter()
    bodies = []
    for each in hit_order(unit, exposed):
        met[each] += 1
        bodies.append((each, met[each] <= each.down))
    bodies.sort(key=lambda body: (body[0].id not in exposed, not body[1]))
    lost, left = bodies[: split.lost], bodies[split.lost :]
    down = Counter([each for each, is_down in left if is_down])
    down.update([each for each, is_down in left if not is_down][: split.suppressed])
    wounds, killers = Counter(each for each, _ in left), cycle([hit.by and hit.by.id for hit in hits])
    yield Note(text=f"{unit.label}: {split}." if left or len(lost) == 1 else f"{unit.label} is wiped out.")
    for each in unit.combatants:
        if not wounds[each]:
            yield Remove(figure=each.id, is_a_casualty=True, by=next(killers))
    for each in wounds:
        if (wounds[each], down[each]) != (each.profile.wounds, each.down):
            yield each.set_strength(wounds[each], down[each])


def _first_aid(now: Now, unit_id: str) -> Procedure[None]:
    field = Battlefield.of(now)
    wounded = [each.index for unit in field.still_in_play([unit_id]) for each in unit.combatants]
    medics = (each for each in field.combatants if each.has("medic") and wounded and not each.is_suppressed)
    friends = (each for each in medics if not field.is_a_foe(each, field.combatants[wounded[0]]))
    for medic in [each for each in friends if field.ranges(each)[wounded].min() <= COHESION]:
        unit = Battlefield.of(now).get(unit_id)
        if unit and unit.down:
            patient, needs = next(each for each in reversed(hit_order(unit)) if each.down), medic.training.expertise
            die = yield from take_a_test(now, "medic", f"{medic.label} sees to {unit.label}", medic, needs)
            yield Note(text=f"{medic.label} rolls {die}, and {'gets a figure up' if die >= needs else 'cannot help'}.")
            if die >= needs:
                yield patient.set_strength(patient.profile.wounds, patient.down - 1)

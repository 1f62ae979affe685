"""A side's phase: one unit of its choice, and then three dice against Reactions (pages 26 and 27)."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from engine.play.asks import Menu, Placement, Procedure
from engine.play.facts import Fact
from engine.play.game import Now
from engine.play.sides import SIDES, other, whose
from engine.play.state import State
from engine.play.wording import faces, listed
from engine.squads.deciding import pick_a_unit
from engine.squads.marks import cohesion_gaps
from engine.table.pieces import Side
from engine.tactics.ai.orders import next_unit
from engine.tactics.battlefield import COHERENCY, Battlefield
from engine.tactics.components.concealment import spring_ambushes
from engine.tactics.components.hooks import between_activations
from engine.tactics.progress import Progress
from engine.tactics.rolling import roll
from engine.tactics.scenarios.sequence import briefing, review
from engine.tactics.scenarios.victory import concede
from engine.tactics.support.calling import deliver, request_marks
from engine.tactics.troops.units import Unit
from engine.tactics.turns.special_actions import join
from engine.tactics.turns.transports import partners
from engine.tactics.turns.turn import activate

DICE = 3


def ready(field: Battlefield, side: Side) -> list[Unit]:
    """Return a side's units that can still activate.

    The AI's passengers act with their transport, and its concealed units only once they have come out.
    """
    idle = (each for each in field.forces(side) if not (each.has_acted or each.markers.crewless))
    known = (each for each in idle if not (each.markers.away == "on its way" or each.markers.is_secret))
    units = (each for each in known if each.markers.temper != "calm")
    return [each for each in units if field.is_commanded(side) or each.markers.away != "aboard"]


def open_a_phase(side: Side) -> Fact:
    fresh = {
        "has_a_free_pick": True,
        "dice": None,
        "activations": 0,
        "just_delayed": None,
        "has_handed_over": False,
        "has_called": False,
    }
    return Progress.set("", stage="phases", side=side, **fresh)


def play_on(now: Now) -> Procedure[None]:
    if Progress.of(now()).active:
        yield from activate(now)
        return
    before = now()
    yield from between_activations(now)
    yield from review(now)
    if Progress.of(now()).side == "enemy" or not ready(Battlefield.of(now), "player"):
        yield from spring_ambushes(now)
    if now() is before:
        yield from _go_on(now)


def _go_on(now: Now) -> Procedure[None]:
    field, progress = Battlefield.of(now), Progress.of(now())
    side, is_alone = progress.side, not ready(field, other(progress.side))
    units = [each for each in ready(field, side) if each.id != progress.just_delayed]
    is_free = progress.has_a_free_pick or is_alone
    allowed = [each for each in units if is_free or any(die <= each.score("reactions") for die in progress.dice or ())]
    needs_dice = units and not is_free and progress.dice is None
    if delayed := next((each for each in units if each.markers.delaying), None):
        yield from _start(now, delayed)
    elif progress.requests and not (allowed or needs_dice):
        yield from deliver(now)
    elif not any(ready(field, each) for each in SIDES):
        yield Progress.set(stage="closing")
    elif needs_dice:
        yield from _roll_the_dice(now, units[0])
    elif not allowed:
        yield open_a_phase(other(side))
    elif field.is_commanded(side):
        yield from _pick(now, allowed, is_alone)
    else:
        yield from _spend_on(now, next_unit(field, allowed, progress.activations))


def _roll_the_dice(now: Now, roller: Unit) -> Procedure[None]:
    title = f"{whose(roller.side).capitalize()} initiative dice"
    dice = yield from roll(now, "initiative", f"{title}.", roller.lead, DICE)
    yield Progress.set(f"{title}: {faces(dice)}.", dice=sorted(dice), has_a_free_pick=False)
    for _ in range(dice.count(6)):
        yield from _inspire(Battlefield.of(now), roller.side)


def _inspire(field: Battlefield, side: Side) -> Iterator[Fact]:
    """Lift a Suppression marker from a Swift unit. If the side's own have none, it must help the other's (page 162)."""
    swift = [each for each in field.units() if each.has("bonds of inspiration")]
    shaken = (each for each in swift if each.suppression)
    helped = min(shaken, key=lambda each: (each.side != side, -each.suppression), default=None)
    if helped and any(each.side == side for each in swift):
        yield helped.suppressed_by(-1, f"The 6 lifts a Suppression marker from {helped.label}.")


def _assign(now: Now, unit: Unit) -> Iterator[Fact]:
    """Spend the highest initiative die that the unit can use, which leaves the most for the rest."""
    progress = Progress.of(now())
    dice = list(progress.dice or ())
    if not progress.has_a_free_pick and (fitting := [die for die in dice if die <= unit.score("reactions")]):
        dice.remove(max(fitting))
        yield Progress.set(dice=dice)
    yield Progress.set(has_a_free_pick=False, activations=progress.activations + 1)


def _spend_on(now: Now, unit: Unit, first: Placement | None = None) -> Procedure[None]:
    yield from _assign(now, unit)
    yield from _start(now, unit, first)


def _start(now: Now, unit: Unit, first: Placement | None = None) -> Procedure[None]:
    together = [unit, *(each for each in partners(Battlefield.of(now), unit) if not each.has_acted)]
    text = f"{listed([each.label for each in together])} act together." if len(together) > 1 else ""
    yield Progress.set(text, active=[each.id for each in together])
    yield from activate(now, first)


def _delay(now: Now, unit: Unit) -> Procedure[None]:
    yield from _assign(now, unit)
    yield unit.set(f"{unit.label} delays until the next phase.", delaying=True, has_delayed=True)
    yield Progress.set(just_delayed=unit.id)


def _be_heroic(now: Now, unit: Unit) -> Procedure[None]:
    text = f"{unit.label} has a Heroic Activation."
    yield Progress.set(text, active=[unit.id], is_a_bonus=True, has_been_heroic=True)
    yield from activate(now)


def merged(unit: Unit, host: Unit) -> Procedure[None]:
    """Merge two squads by Horde Tactics. Their Observation bonuses are lost (page 160)."""
    yield from join(unit, host, f"{unit.label} merges with {host.label}.")
    yield host.suppressed_by(unit.suppression)
    yield from (each.set(observation=0) for each in (*unit.combatants, *host.combatants) if each.profile.observation)


def may_merge(state: State, side: Side) -> Iterator[tuple[Unit, Unit]]:
    field = Battlefield.on(state.table)
    hordes = (each for each in field.units(side) if each.has("horde tactics"))
    squads = [each for each in hordes if not (each.is_an_individual or each.is_a_gun_crew)]
    if Progress.of(state).scenario.kind != "Skirmish" and not any(each.has_acted for each in field.forces(side)):
        for number, host in enumerate(squads):
            yield from ((each, host) for each in squads[number + 1 :] if field.apart(each, host) <= COHERENCY)


def _choices(now: Now, allowed: Sequence[Unit], is_alone: bool) -> Menu[Callable[[], Procedure[None]]]:
    field, progress, menu = Battlefield.of(now), Progress.of(now()), Menu[Callable[[], Procedure[None]]]()
    side, has_dice = progress.side, not (progress.has_a_free_pick or is_alone)
    for unit in allowed:
        rank, where = "main" if len(allowed) == 1 else "plain", unit.markers.away or ""
        menu.add(partial(_spend_on, now, unit), f"unit:{unit.id}", unit.label, detail=where, rank=rank)
    if progress.has_a_free_pick and not is_alone:
        menu.add(partial(_roll_the_dice, now, allowed[0]), "dice", "Go straight to the dice", rank="more")
    for unit in (each for each in allowed if has_dice and not (each.markers.has_delayed or progress.just_delayed)):
        menu.add(partial(_delay, now, unit), f"delay:{unit.id}", f"Delay {unit.label}", rank="more")
    if field.options.heroic_activation and side == "player" and not progress.has_been_heroic:
        for unit in (each for each in field.units(side) if each.is_an_individual):
            label = f"Heroic Activation: {unit.label}"
            menu.add(partial(_be_heroic, now, unit), f"heroic:{unit.id}", label, rank="more")
    for unit, host in may_merge(now(), side):
        label = f"Merge {unit.label} with {host.label}"
        menu.add(partial(merged, unit, host), f"merge:{unit.id}:{host.id}", label, rank="more")
    if side == "player":
        menu.add(partial(concede, now), "concede", "Give up the battle", rank="more")
    return menu


def _pick(now: Now, allowed: Sequence[Unit], is_alone: bool) -> Procedure[None]:
    field, progress, menu = Battlefield.of(now), Progress.of(now()), _choices(now, allowed, is_alone)
    side, has_dice = progress.side, not (progress.has_a_free_pick or is_alone)
    usable = [str(die) for die in progress.dice or () if any(die <= each.score("reactions") for each in allowed)]
    what = f"a unit. Initiative dice left: {listed(usable)}" if has_dice else "any unit"
    yield from pick_a_unit(
        field,
        allowed,
        menu,
        lambda put: _spend_on(now, field.unit_with(put.figure), put),
        key="phase",
        prompt=f"{whose(side).capitalize()} phase: activate {what}.",
        hint="Move one of its figures, or pick it here.",
        reasons=tuple(briefing(now())),
        marks=(*cohesion_gaps(field), *request_marks(progress)),
    )

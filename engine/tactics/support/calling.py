"""Calling for Support, and its arrival at the end of the phase (pages 65 and 66)."""

from collections.abc import Iterator
from functools import partial

import shapely

from engine.play.asks import Choose, Option, Procedure
from engine.play.facts import Fact, Set
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.marks import Area
from engine.play.secrecy import in_secret
from engine.play.sides import SIDES, whose
from engine.play.state import State
from engine.table.pieces import Side
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import Call
from engine.tactics.progress import Asset, Progress, Request
from engine.tactics.rolling import two_d6
from engine.tactics.support import point_options, unit_options
from engine.tactics.support.base import Caller, Proposal, Support
from engine.tactics.support.engineers import Engineers
from engine.tactics.support.point_options import FireSupport
from engine.tactics.support.unit_options import RAISED_BY
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.turns.picking_points import CANCEL, pick_a_point
from engine.tactics.turns.skill_tests import as_savvy, bonus_for

STRIKES = {
    "Light": FireSupport(0, 3),
    "Medium": FireSupport(1, 3),
    "Heavy": FireSupport(1, 4),
    "Focused": FireSupport(2, 1.5, bonus=1),
    "Scattered": FireSupport(0, 5, bonus=-1),
    "Armor Kill": FireSupport(4, 1.5, dice=2),
}
OPTIONS: dict[str, Support] = {
    "Area Denial": point_options.AreaDenial(),
    "Countermeasures": unit_options.Countermeasures(),
    "Engineers": Engineers(),
    "Evac": unit_options.Evac(),
    **{f"Fire Support, {name}": strike for name, strike in STRIKES.items()},
    "Illumination": unit_options.Illumination(),
    "Intel Update": unit_options.IntelUpdate(),
    "Interdiction": unit_options.Interdiction(),
    "Mine Laying": point_options.MineLaying(),
    "Obscuration": point_options.Obscuration(),
    "Resupply": unit_options.Resupply(),
    "Scanner Sweep": point_options.ScannerSweep(),
    "Scramble": unit_options.Scramble(),
    "Targeting Guidance": unit_options.TargetingGuidance(),
}
AI_GIVES_UP_AT = 11
"""The AI does not give up a shot for a call that needs this much on the dice."""
IN_BATTLE = 8


def grant(state: State, side: Side, name: str, needs: int) -> Set:
    progress = Progress.of(state)
    others = (each for each in progress.support if (each.side, each.name) != (side, name))
    text = f"You can call {name} on {needs}+." if side == "player" else ""
    return Progress.set(text, support=(*others, Asset(side=side, name=name, needs=needs)))


def grant_scenario_support(now: Now) -> Iterator[Fact]:
    """Give each side the scenario's Support.

    A force that is at least half Human is Well Organized, and its first option is 1 easier (page 153).
    """
    scenario = Progress.of(now()).scenario
    for side, names in zip(SIDES, (scenario.support, scenario.enemy_support), strict=True):
        species = [each.profile.species for unit in Battlefield.of(now).forces(side) for each in unit.combatants]
        species = species or [Progress.of(now()).species]
        for number, name in enumerate(names):
            needs = int(scenario.support_numbers[: number + 1][-1].rstrip("+"))
            yield grant(now(), side, name, needs - (number == 0 and 2 * species.count("Human") >= len(species)))


def caller_of(now: Now, field: Battlefield, unit: Unit) -> Caller | None:
    """Return the unit's best figure to call Support, preferring a plain soldier, or None if it cannot call."""
    progress = Progress.of(now())
    able = [each for each in unit.combatants if not (each.has("beast") or each.profile.is_spent)]
    if progress.has_called or unit.is_cut_off or unit.markers.away or not able:
        return None
    return Caller(field, progress, max(able, key=lambda each: (_bonus(field, each), not each.figure.sign)))


def on_call(caller: Caller | None) -> list[Asset]:
    if caller is None:
        return []
    assets = (each for each in caller.progress.support_of(caller.side) if each.refused_in != caller.progress.round)
    return [each for each in assets if needs_of(caller, each) <= 12 and OPTIONS[each.name].choices(caller)]


def needs_of(caller: Caller, asset: Asset) -> int:
    return asset.needs - _bonus(caller.field, caller.combatant)


def _bonus(field: Battlefield, combatant: Combatant) -> int:
    return bonus_for(field, combatant, "savvy", "other") + combatant.has("comms")


def wanted_by_the_ai(caller: Caller | None) -> Asset | None:
    """Return the Support that the AI would call, if any.

    A gunner, or a vehicle without a radio operator, fires instead.
    """
    if caller is None or caller.combatant.crewed_gun:
        return None
    if caller.combatant.is_a_vehicle and not caller.combatant.has("comms"):
        return None
    hopeful = [each for each in on_call(caller) if needs_of(caller, each) < AI_GIVES_UP_AT]
    hopeful.sort(key=lambda each: each.needs)
    return next((each for each in hopeful if _best_proposal(caller, OPTIONS[each.name])), None)


def _best_proposal(caller: Caller, support: Support) -> Proposal | None:
    proposals = (each for each in support.proposals(caller) if not each.point or caller.field.table.holds(each.point))
    return next((each for each in proposals if not (each.point and support.objection(caller, each.point))), None)


def call(now: Now, caller: Caller, asset: Asset) -> Procedure[None]:
    """Aim a call for Support, and then roll for it. The player can cancel until the roll."""
    aiming = _aim(now, caller, asset.name)
    if not (request := (yield from in_secret(aiming) if caller.side == "enemy" else aiming)):
        return
    combatant, needs = caller.combatant, needs_of(caller, asset)
    prompt = f"{combatant.label} calls for {asset.name}, needing {needs}+ on two dice."
    total = yield from two_d6(now, "support", prompt, combatant, partial(as_savvy, combatant))
    yield Progress.set(has_called=True)
    if not (combatant.is_a_vehicle and combatant.has("comms")):
        yield combatant.set(is_spent=True)
    progress, said = Progress.of(now()), f"{combatant.label} calls for {asset.name} and rolls {total}, needing {needs}"
    if total >= needs:
        yield progress.change_support(
            asset, f"{said}. It comes at the end of the phase.", needs=asset.needs + RAISED_BY
        )
        yield Progress.set(requests=(*progress.requests, request))
    else:
        yield progress.change_support(
            asset, f"{said}. The call fails, and cannot be tried again in this round.", refused_in=progress.round
        )


def _aim(now: Now, caller: Caller, name: str) -> Procedure[Request | None]:
    support = OPTIONS[name]
    proposal, choices = _best_proposal(caller, support) or Proposal(), support.choices(caller)
    choice = proposal.choice if proposal.choice in choices else next(iter(choices))
    if choices[choice] and caller.field.is_commanded(caller.side):
        units = {each.id: each.lead.id for each in caller.field.units()}
        options = [
            Option(key=f"choice:{key}", label=label, rank="main" if key == choice else "plain", figure=units.get(key))
            for key, label in choices.items()
        ]
        options.append(Option(key=CANCEL, label="Cancel"))
        reply = yield from Choose(key="support", prompt=f"{name}.", hint=f"{support.summary}.", options=tuple(options))
        if reply == CANCEL:
            return None
        choice = reply.removeprefix("choice:")
    if not support.is_aimed(choice):
        return Request(side=caller.side, name=name, choice=choice)
    objection, suggested = partial(support.objection, caller), filter(None, [proposal.point])
    point = yield from pick_a_point(now, caller.side, f"Tap the point for {name}.", objection, suggested)
    return Request(side=caller.side, name=name, choice=choice, point=point) if point else None


def deliver(now: Now) -> Procedure[None]:
    """Resolve the first request that is on its way."""
    progress = Progress.of(now())
    request = progress.requests[0]
    yield Progress.set(f"{whose(request.side).capitalize()} {request.name} arrives.", requests=progress.requests[1:])
    yield from OPTIONS[request.name].arrive(now, request)


class OfferSupport(Call):
    title, group, button = "Support on call", "This battle", "Set"
    option: str = form_field("", "Option")
    side: Side = form_field("player", "For")
    needs: int = form_field(7, "Called on", "4 or 5 is nearly sure, and 9 or 10 unlikely.", ge=2, le=20)

    @classmethod
    def choices(cls, state: State) -> dict[str, dict[str, str]]:
        return {"option": {name: name for name in OPTIONS}}

    def run(self, now: Now) -> Procedure[None]:
        yield grant(now(), self.side, self.option, self.needs)


class BattleSupport(Call):
    title, group, button = "Use Battle Support", "This battle", "Use it"
    option: str = form_field("", "Option", f"It is called on {IN_BATTLE}+.")

    @classmethod
    def choices(cls, state: State) -> dict[str, dict[str, str]]:
        progress = Progress.of(state)
        own = [each.name for each in progress.support_of("player")]
        others = [name for name in OPTIONS if name not in own] if progress.advantages.get("Battle Support") else []
        return {"option": {name: name for name in others}}

    def run(self, now: Now) -> Procedure[None]:
        yield Progress.of(now()).spend("Battle Support")
        yield grant(now(), "player", self.option, IN_BATTLE)


def request_marks(progress: Progress) -> Iterator[Area]:
    """Mark the points at which requested Support will arrive."""
    for request in progress.requests:
        if request.point:
            yield Area.of(shapely.Point(request.point).buffer(0.5), "blast", request.name)

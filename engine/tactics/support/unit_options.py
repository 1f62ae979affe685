"""The Support options that are for a unit, or for the whole battle (pages 67 and 68)."""

from collections.abc import Iterable, Iterator

from engine.play.asks import Choose, Option, Procedure
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.sides import other, whose
from engine.play.wording import counted, listed
from engine.squads.arrivals import ask_to_place
from engine.squads.deciding import decide_yes_or_no
from engine.table.pieces import Side
from engine.table.records import Point
from engine.tactics.battlefield import COHERENCY, Battlefield
from engine.tactics.components.concealment import concealed
from engine.tactics.ground.spots import feature_at
from engine.tactics.progress import Progress, Request
from engine.tactics.support.base import Caller, Proposal, Support, aim_of
from engine.tactics.terrain_fields import Light
from engine.tactics.troops.units import Unit
from engine.tactics.troops.weapons import SUPPLY
from engine.tactics.turns.leaving import get_away
from engine.tactics.turns.skill_tests import HARDENED, stays_in_touch

EVACUATED_BEYOND = 6
RAISED_BY = 2
SUPPORT, ARRIVALS, HIDERS = "support", "arrivals", "hiders"


def _named(units: Iterable[Unit]) -> dict[str, str]:
    return {each.id: each.label for each in units}


def _still_to_come(field: Battlefield, side: Side) -> list[Unit]:
    return [each for each in field.forces(side) if each.markers.away in ("on its way", "in reserve")]


class Countermeasures(Support):
    summary = f"One of their Support options is {RAISED_BY} harder to call"

    def proposals(self, caller: Caller) -> Iterable[Proposal]:
        if any(each.needs <= 9 for each in caller.progress.support_of(other(caller.side))):
            yield Proposal()

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        """Make one of their options harder to call. It is picked only now, so that cancelling reveals nothing."""
        field, progress, side = Battlefield.of(now), Progress.of(now()), other(request.side)
        theirs = {each.name: each for each in progress.support_of(side)}
        if not theirs:
            yield Note(text="There is no Support to counter.")
            return
        name = min(theirs, key=lambda each: theirs[each].needs)
        if field.is_commanded(request.side) and len(theirs) > 1:
            options = tuple(Option(key=each, label=each) for each in sorted(theirs))
            name = yield from Choose(key="counter support", prompt="Which option do you counter?", options=options)
        text = f"{name} is {RAISED_BY} harder to call from now on."
        yield progress.change_support(theirs[name], text, needs=theirs[name].needs + RAISED_BY)


class Evac(Support):
    summary = f'Infantry over {EVACUATED_BEYOND}" from the enemy leave the battle, and are no loss'

    def choices(self, caller: Caller) -> dict[str, str]:
        field, gap = caller.field, caller.field.far(EVACUATED_BEYOND)
        infantry = (each for each in field.units(caller.side) if not each.is_a_vehicle and caller.sees(each))
        return _named(each for each in infantry if all(field.apart(each, foe) > gap for foe in field.enemies(each)))

    def proposals(self, caller: Caller) -> Iterator[Proposal]:
        """Evacuate the last figure of a squad."""
        units = caller.field.still_in_play(self.choices(caller))
        return (Proposal(each.id) for each in units if len(each) == 1 < len(each.markers.members))

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        field = Battlefield.of(now)
        for unit in (each for each in field.still_in_play([request.choice]) if not each.markers.away):
            beside = [each for each in field.friends(unit, COHERENCY) if not each.is_a_vehicle]
            yield from get_away(now, unit, f"{unit.label} is evacuated.")
            for each in beside:
                ask = {"key": "evac", "prompt": f"Does {each.label} go with them?"}
                if (yield from decide_yes_or_no(field, unit.side, "Evacuate", "Stay", is_advised=False, **ask)):
                    yield from get_away(now, each, f"{each.label} goes with them.")


class Illumination(Support):
    summary = "Visibility is normal for the rest of the round"

    def proposals(self, caller: Caller) -> Iterable[Proposal]:
        if caller.field.is_dim and caller.enemies_in_sight():
            yield Proposal()

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        yield Light(is_dim=False).set("The table is lit for the rest of the round.")


class IntelUpdate(Support):
    summary = "A true answer about the other side"

    def choices(self, caller: Caller) -> dict[str, str]:
        return {SUPPORT: "Their Support", ARRIVALS: "Their reinforcements", HIDERS: "Is anyone hidden in a feature?"}

    def is_aimed(self, choice: str) -> bool:
        return choice == HIDERS

    def objection(self, caller: Caller, point: Point) -> str:
        return "" if feature_at(caller.field, point) else "Tap a terrain feature."

    def proposals(self, caller: Caller) -> Iterable[Proposal]:
        return ()

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        field, progress, side = Battlefield.of(now), Progress.of(now()), other(request.side)
        if request.choice == SUPPORT:
            answer = f"Their Support: {listed([each.name for each in progress.support_of(side)]) or 'none'}."
        elif request.choice == ARRIVALS:
            coming = _still_to_come(field, side)
            certain = sum(each.markers.is_held_up or 0 < each.markers.due <= progress.clock + 1 for each in coming)
            rolled = " More are rolled for in each round." if side == "enemy" and progress.reinforcements else ""
            answer = f"They have {counted(len(coming), 'unit')} to come, and {certain} certain for next round.{rolled}"
        else:
            feature = feature_at(field, aim_of(request))
            who = "Somebody" if any(hideout is feature for _, hideout in concealed(now(), side)) else "Nobody"
            answer = f"{who} is hidden in the {feature.piece.label if feature else 'feature'}."
        yield Note(text=answer)
        yield from ask_to_place(answer)


class Interdiction(Support):
    summary = "Their reserves come a round later"

    def proposals(self, caller: Caller) -> Iterable[Proposal]:
        are_rolled_for = caller.side == "player" and caller.progress.reinforcements
        if caller.progress.round > 1 and (are_rolled_for or _still_to_come(caller.field, other(caller.side))):
            yield Proposal()

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        side = other(request.side)
        text = f"{whose(side).capitalize()} reserves are held up for a round."
        yield Progress.set(text, interdicted=[*Progress.of(now()).interdicted, side])


class Resupply(Support):
    summary = "A unit gets another full load for each weapon that has few shots"

    def choices(self, caller: Caller) -> dict[str, str]:
        in_need = {each.unit for each in caller.own if any(arm.is_limited for arm in each.profile.carried)}
        return _named(each for each in caller.field.units(caller.side) if each.id in in_need and caller.sees(each))

    def proposals(self, caller: Caller) -> Iterator[Proposal]:
        for unit in caller.field.still_in_play(self.choices(caller)):
            if any(len(each.profile.fired) >= SUPPLY * each.profile.loads - 1 for each in unit.combatants):
                yield Proposal(unit.id)

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        for unit in (each for each in Battlefield.of(now).units() if each.id == request.choice):
            yield Note(text=f"{unit.label} is resupplied.")
            yield from (each.set(loads=each.profile.loads + 1) for each in unit.combatants)


class Scramble(Support):
    summary = "They cannot call Support, or spot for each other, for the rest of the round"

    def proposals(self, caller: Caller) -> Iterable[Proposal]:
        has_mortars = any(arm.weapon.has("indirect fire") for each in caller.theirs for arm in each.profile.arms)
        if has_mortars or caller.progress.support_of(other(caller.side)):
            yield Proposal()

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        side = other(request.side)
        yield Note(text=f"{whose(side).capitalize()} communications are scrambled for the rest of the round.")
        for unit in Battlefield.of(now).forces(side):
            is_spared = unit.has("hardened network") and (yield from stays_in_touch(now, unit, HARDENED))
            yield unit.set(f"{unit.label} stays in touch." if is_spared else "", is_scrambled=not is_spared)


class TargetingGuidance(Support):
    summary = (
        "For the rest of the round a unit needs no spotting in the dark, and Lock On and Pin-point are +1 against it"
    )

    def choices(self, caller: Caller) -> dict[str, str]:
        field, own = caller.field, caller.field.units(caller.side)
        return _named(each for each in field.enemies(caller.unit) if any(field.sees(unit, each) for unit in own))

    def proposals(self, caller: Caller) -> Iterator[Proposal]:
        guns = (arm.weapon for each in caller.own for arm in each.profile.arms if not arm.is_thrown)
        is_guided = any(each.has("lock on", "pin-point") for each in guns)
        units = caller.field.still_in_play(self.choices(caller))
        return (Proposal(each.id) for each in units if caller.field.is_dim or (is_guided and each.is_a_vehicle))

    def arrive(self, now: Now, request: Request) -> Procedure[None]:
        if unit := Battlefield.of(now).get(request.choice):
            yield unit.set(f"{unit.label} is marked for the rest of the round.", is_marked=True)

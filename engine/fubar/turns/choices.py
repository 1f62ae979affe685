"""The orders that a move leaves open, as buttons. The first advisable one is the obvious choice."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.fubar.battlefield import Rulings
from engine.fubar.firing.odds import odds_of
from engine.fubar.firing.plans import FirePlan, WeaponTargets, fire_plans
from engine.fubar.ground.shelter import is_by_cover
from engine.fubar.moving.infantry import can_arrive, chargers, may_reach
from engine.fubar.moving.paces import moves_left
from engine.fubar.orders import MOVE, Action, Orders
from engine.fubar.troops.units import ACTIONS
from engine.fubar.turns.command_points import commander_in
from engine.fubar.turns.move_preview import MovePreview
from engine.fubar.turns.skill_actions import repairs_for, walls_for
from engine.fubar.turns.transports import altitudes_for, transports_for
from engine.play.asks import Rank
from engine.play.wording import inches

COMMAND_POINT = "Costs a Command Point"


class Choice(NamedTuple):
    orders: Orders
    label: str
    detail: str = ""
    rank: Rank = "plain"
    plan: FirePlan | None = None
    barred: str = ""

    @property
    def is_advisable(self) -> bool:
        """Whether it may be the main button."""
        return self.rank == "plain" and not (self.barred or (self.plan and self.plan.is_a_long_shot))


class Choices:
    def __init__(
        self, preview: MovePreview, weapon_targets: WeaponTargets, rulings: Rulings, busy: tuple[str, ...]
    ) -> None:
        """Take the move that is being tried. `busy` names the units that are in the middle of an activation."""
        self._preview, self._weapon_targets, self._busy = preview, weapon_targets, busy
        self._rulings = rulings
        self._field, self._unit, markers = preview.after, preview.moved, preview.unit.markers
        self._left = markers.actions - preview.moves
        is_climbing = any("scaled" in trip.conditions for trip in preview.trips)
        self._may_fight = not (markers.has_used_a_skill or is_climbing or markers.on_guard)
        self._is_fresh = markers.actions == ACTIONS and not preview.trips

    def __iter__(self) -> Iterator[Choice]:
        unit, markers = self._unit, self._unit.markers
        if markers.away:
            is_down = all(not each.is_airborne for each in self._field.still_in_play([markers.transport or ""]))
            if is_down:
                yield self._choice("Get out", "disembark", detail="Takes both actions")
        elif self._preview.field.opponents(self._preview.unit):
            yield self._choice("Stay", "done")
            yield self._choice("Retreat", "retreat", detail='It falls back D6", and the enemy may follow')
            return
        elif markers.must_charge and not all(each.barred for each in self._charges()):
            yield from (each._replace(rank="plain") for each in self._charges())
            return
        elif markers.must_charge or markers.is_a_second_roll:
            if not markers.must_charge:
                yield self._choice("Go On Guard", "guard")
            yield from self._charges()
        else:
            yield from (*self._fire(), *self._stances(), *self._charges(), *self._skill_actions(), *self._commands())
        must_declare = self._preview.trips and self._preview.hides_ranges and moves_left(self._preview.unit) > 1
        done = self._choice("Stay aboard" if markers.away else "Move once" if must_declare else "Done", "done")
        if any(trip.is_slowed for trip in self._preview.trips) and not (must_declare or unit.is_a_vehicle):
            # An action that is left over makes up for what the difficult ground takes.
            moves = MOVE * max(moves_left(self._preview.unit), self._preview.moves)
            done = done._replace(orders=replace(done.orders, actions=(*moves, "done")))
        yield done
        if must_declare:
            yield Choice(Orders(unit.id, ("move", "move"), self._preview.trips), "Move twice")
        if self._preview.trips and self._left > 0:
            yield self._choice("Keep the other action", rank="more")

    def _choice(
        self, label: str, *actions: Action, target: str | None = None, detail: str = "", rank: Rank = "plain"
    ) -> Choice:
        """Build a choice whose actions follow the move, unless they are a kind of move themselves."""
        moves = () if {"sneak", "hide"} & {*actions} else MOVE * self._preview.moves
        orders = Orders(
            self._unit.id, (*moves, *actions), self._preview.trips, target, self._weapon_targets, rulings=self._rulings
        )
        return Choice(orders, label, detail, rank)

    @property
    def may_fire(self) -> bool:
        """Whether it has an action left to fire with, whether or not it has a target."""
        unit, markers = self._unit, self._unit.markers
        is_bound = (
            markers.away
            or markers.must_charge
            or markers.is_a_second_roll
            or self._preview.field.opponents(self._preview.unit)
        )
        return self._left > 0 and self._may_fight and not (is_bound or unit.markers.weapons_fired)

    def _fire(self) -> Iterator[Choice]:
        field, unit = self._field, self._unit
        if not self.may_fire:
            return
        if self._left > 1:
            snipers = (each for each in unit.combatants if each.has("sniper"))
            aims = [unit.set(aiming=True), *(each.set(sighted=each.profile.sighted + 1) for each in snipers)]
            yield from self._volleys(MovePreview(field.after(aims), unit, ()), "Aim and fire at {}", "aim", "shoot")
            for each in self._volleys(self._preview, "Fire at {}, then move", "shoot"):
                yield each._replace(rank="more")
        else:
            yield from self._volleys(self._preview, "Fire at {}", "shoot")

    def _volleys(self, preview: MovePreview, label: str, *actions: Action) -> Iterator[Choice]:
        field = preview.after.ruled(self._rulings)
        unit = field.unit(self._unit.id)
        if preview.hides_ranges:
            seen = field.in_sight(unit)
            for each in sorted(field.enemies(unit), key=lambda each: (each not in seen, each.label)):
                rank: Rank = "plain" if each in seen else "more"
                yield self._choice(label.format(each.label), *actions, target=each.id, rank=rank)
            return
        for plan in fire_plans(field, unit, self._weapon_targets, keeps_moving=self._left > len(actions)):
            target = plan.target
            odds = odds_of(plan) + (". It is in close combat" if field.opponents(target) else "")
            yield self._choice(label.format(target.label), *actions, target=target.id, detail=odds)._replace(plan=plan)

    def _stances(self) -> Iterator[Choice]:
        unit, markers = self._unit, self._unit.markers
        if self._left > 0 and not (markers.weapons_fired or markers.on_guard):
            if self._left > 1:
                yield self._choice("Aim and go On Guard", "aim", "guard")
            else:
                yield self._choice("Go On Guard", "guard")
        if markers.actions == ACTIONS and self._preview.moves <= 1 and not unit.is_a_vehicle:
            if is_by_cover(self._field, unit):
                yield self._choice("Hide", "hide", detail="Adds 1 to its cover")
            yield self._choice(
                "Sneak", "sneak", detail="Counts as soft cover", rank="plain" if self._preview.trips else "more"
            )
        if self._left > 0:
            yield self._choice("Aim", "aim", rank="more")
            if any(each.profile.unloaded for each in unit.combatants):
                yield self._choice("Reload", "reload")

    def _charges(self) -> Iterator[Choice]:
        """Yield the charges from where the unit began, each with all the actions that it has left."""
        field, unit = self._preview.field, self._preview.unit
        if self._may_fight and chargers(unit) and (moves := moves_left(unit)):
            for each in (each for each in self._preview.enemies if not each.is_airborne):
                if self._preview.hides_ranges or may_reach(field, unit, each, moves):
                    rank: Rank = "more" if self._preview.hides_ranges else "plain"
                    orders = Orders(unit.id, (*MOVE * (moves - 1), "charge"), target=each.id)
                    arrives = self._preview.hides_ranges or can_arrive(field, unit.id, each.id, moves)
                    barred = "" if arrives else "No route gets it into contact"
                    yield Choice(orders, f"Charge {each.label}", rank=rank, barred=barred)

    def _skill_actions(self) -> Iterator[Choice]:
        field, unit, markers = self._field, self._unit, self._unit.markers
        for vehicle in transports_for(field, unit) if self._is_fresh else ():
            yield self._choice(f"Board {vehicle.label}", "embark", target=vehicle.id)
        for pilot in (each for each in field.passengers(unit) if each.is_at_the_controls and not unit.is_airborne):
            if self._is_fresh:
                yield self._choice(f"{pilot.label} gets out", "disembark", target=pilot.id, rank="more")
        for way, height in altitudes_for(field, unit).items():
            label = f"{way.capitalize()} to {inches(height)}" if height else "Land"
            if not self._preview.trips:
                yield self._choice(label, way, rank="more" if unit.is_airborne else "plain")
        if markers.weapons_fired or self._left < 1:
            return
        for job in repairs_for(field, unit):
            yield self._choice(f"Repair {job.machine.label}", "repair", target=job.machine.id)
        for wall_id, (_, wall) in walls_for(field, unit).items():
            yield self._choice(f"Blow a hole in the {wall.piece.label}", "breach", target=wall_id)
        may_leap = not (markers.has_used_a_skill or self._preview.trips)
        if may_leap and any(each.has("jump-pistons") for each in unit.combatants):
            yield self._choice("Leap", "leap")

    def _commands(self) -> Iterator[Choice]:
        """Yield the uses of a Command Point. They take no action, and leave any move still to be confirmed."""
        unit = self._unit

        def command(label: str, action: Action, target: str | None = None) -> Choice:
            return Choice(Orders(unit.id, (action,), target=target), label, COMMAND_POINT, "more")

        if commander_in(unit):
            if moves_left(unit):
                yield command('D6" more movement', "hurry")
            if not unit.markers.weapons_fired:
                yield command("One more Fire Point", "focus")
            yield command("A feat that the players agree", "feat")
        may_command_others = commander_in(unit, of_others=True) and not self._preview.trips
        for each in self._field.army(unit.army) if may_command_others else ():
            if each.id not in self._busy and not each.is_at_the_controls:
                yield command(f"Push {each.label}", "push", each.id)
            if each.markers.retreating:
                yield command(f"Rally {each.label}", "rally", each.id)._replace(rank="plain")

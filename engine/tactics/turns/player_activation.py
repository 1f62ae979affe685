"""The activation of a unit that the player commands. The player moves first, and is offered what the move allows."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice

from engine.play.asks import Ask, Menu, Placement, Procedure, unless_edited
from engine.play.facts import Note
from engine.play.game import Now
from engine.play.rulings import RULINGS, Ruling
from engine.play.wording import counted
from engine.squads.declaring import LOOK_AT, look_options
from engine.squads.pending_moves import PendingMove, followers_hint
from engine.squads.trips import Trip
from engine.squads.wording import turn_label, with_other_fire
from engine.table.pieces import Figure
from engine.tactics.ai.orders import think_of_a_plan
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.declaring import DeclaredVolley
from engine.tactics.firing.plans import FireOptions, FirePlan
from engine.tactics.marks import fire_marks
from engine.tactics.moving.paces import Gait
from engine.tactics.moving.player_moves import MOVEMENT
from engine.tactics.progress import Asset, Progress
from engine.tactics.support.base import Caller
from engine.tactics.support.calling import call, caller_of, needs_of, on_call, wanted_by_the_ai
from engine.tactics.troops.units import Unit
from engine.tactics.turns import activation, overwatch
from engine.tactics.turns.actions import FOR_A_GOAL, ActionHandler, SpecialAction
from engine.tactics.turns.activation import carry_out, fire_at, with_covering_fire
from engine.tactics.turns.charging import can_arrive, launch_an_assault
from engine.tactics.turns.figure_choices import pick_a_weapon, split_actions
from engine.tactics.turns.move_advice import MoveAdviser
from engine.tactics.turns.move_preview import MovePreview
from engine.tactics.turns.observation import targets_to_spot
from engine.tactics.turns.special_actions import special_actions

Step = Callable[[], Procedure[bool]]
"""The handler of a button, which returns whether the activation is over."""
TURNS = 15, 45
ADVISE = "advise"


class PlayerActivation:
    def __init__(self, now: Now, unit_id: str, first: Placement | None) -> None:
        self._now, self._id, self._pending = now, unit_id, PendingMove(MOVEMENT, unit_id)
        self._fire_options = FireOptions()
        self._advised_key: str | None = None
        self._reasons: tuple[str, ...] = ()
        self._called_from: Figure | None = None
        self._looked_at: str | None = None
        """The target that the player wants on the shot's card, in place of the best."""
        if first:
            self._pending.put(first)

    def run(self) -> Procedure[None]:
        while unit := (field := Battlefield.of(self._now)).get(self._id):
            preview = MovePreview(field, unit, self._pending.trips(field), self._fire_options)
            menu = self._menu(preview)
            main = self._main(menu)
            declared = self._declared(preview, main)
            reply = yield from unless_edited(self._ask(preview, menu, main, declared))
            if isinstance(reply, Placement):
                self._pending.put(reply)
                self._advised_key, self._reasons = None, ()
                self._forget_rulings()
            elif declared and reply in RULINGS:
                yield from self._rule(declared, reply)
            elif reply and reply.startswith(LOOK_AT):
                self._looked_at = reply.removeprefix(LOOK_AT)
            elif reply and (yield from menu[reply]()):
                return
        yield from activation.finish(self._now)

    def _main(self, menu: Menu[Step]) -> str:
        ranks = {option.key: option.rank for option in menu.options if not option.barred}
        wanted = (key for key in (f"fire:{self._looked_at}", self._advised_key) if key and key in ranks)
        return next(chain(wanted, (key for key, rank in ranks.items() if rank == "plain")), "done")

    def _declared(self, preview: MovePreview, main: str) -> DeclaredVolley | None:
        """Return the volley for the shot's card: at the target that is looked at, or else the main button's."""
        if target := next((each for each in preview.enemies_to_look_at if each.id == self._looked_at), None):
            return DeclaredVolley(FirePlan(preview.after, preview.moved, target, preview.fire_options))
        return next((DeclaredVolley(each) for each in preview.plans if main == f"fire:{each.target.id}"), None)

    def _rule(self, declared: DeclaredVolley, ruling: Ruling) -> Iterator[Note]:
        self._looked_at = None if ruling == "blocked" else declared.plan.target.id
        yield from declared.rule(ruling)
        self._fire_options = replace(self._fire_options, rulings=declared.plan.fire_options.rulings)

    def _forget_rulings(self) -> None:
        self._fire_options, self._looked_at = replace(self._fire_options, rulings={}), None

    def _ask(
        self, preview: MovePreview, menu: Menu[Step], main: str, declared: DeclaredVolley | None
    ) -> Ask[Placement | str]:
        unit, plan = preview.unit, next((each for each in preview.plans if main == f"fire:{each.target.id}"), None)
        firsts = (mark for each in preview.plans if each is not plan for mark in islice(fire_marks(each), 1))
        others = (mark.model_copy(update={"chosen": False}) for mark in firsts)
        ask = preview.ask(
            "activation",
            (*menu.options, *look_options(preview.enemies_to_look_at, declared)),
            main,
            hint=f"{preview.hint} {'' if preview.trips else followers_hint(unit)}".strip(),
            warnings=(*preview.warnings(), *self._strayed(preview)),
            reasons=self._reasons,
            advice=cache(MoveAdviser(preview.field, preview, self._pending).advice),
            marks=(*preview.marks(), *(fire_marks(plan) if plan else ()), *others),
        )
        return declared.shown_on(ask) if declared else ask

    def _strayed(self, preview: MovePreview) -> Iterator[str]:
        called, after = self._called_from, preview.after
        if called and after.has(called.id) and math.dist(called.at, after.combatant(called.id).figure.at) > 1:
            yield f"{called.label} called for Support from somewhere else, and must end its move there."

    def _menu(self, preview: MovePreview) -> Menu[Step]:
        menu, unit, options = Menu[Step](), preview.unit, preview.field.options

        def offer(key: str, label: str, act: ActionHandler | None, **fields: str) -> None:
            menu.add(partial(self._commit, preview.trips, act), key, label, **fields)

        def offer_a_special(special: SpecialAction) -> None:
            is_covered = special.task_of and preview.may_act
            act = with_covering_fire(special, preview.fire_options) if is_covered else special.act
            offer(special.key, special.label, act, rank="more" if special.is_rare else "plain", barred=special.barred)

        def offer_an_assault(target: Unit) -> None:
            arrives = target.id in touched or can_arrive(preview.field, unit.id, target.id)
            step, barred = partial(self._assault, preview, target), "" if arrives else "No route gets it into contact"
            menu.add(step, f"assault:{target.id}", f"Assault {target.label}", barred=barred)

        in_reach, touched = preview.within_a_charge(), [each.id for each in preview.touched]
        if engaged := [each for each in in_reach if each.id in touched]:
            offer_an_assault(engaged[0])
            offer("done", "End its turn without fighting", None, rank="more")
            return menu
        specials = list(special_actions(self._now, preview.after, preview.moved))
        specials = [each for each in specials if preview.may_act or not each.is_an_action]
        for special in (each for each in specials if each.key.startswith(FOR_A_GOAL)):
            offer_a_special(special)
        for plan in sorted(preview.plans, key=lambda each: -each.worth):
            fire = fire_at(plan.target.id, preview.fire_options)
            offer(f"fire:{plan.target.id}", f"Fire at {plan.target.label}", fire, detail=_odds(plan))
        offer("done", "Done" if preview.gait <= Gait.WALK else preview.haste, None)
        for key, label, act in preview.plain_actions():
            # Scan is on offer whether or not anybody is concealed, so that it gives nothing away.
            is_rare = key == "scan" and not targets_to_spot(preview.after, preview.moved)
            offer(key, label, act, rank="more" if is_rare else "plain")
        for target in in_reach:
            offer_an_assault(target)
        for special in (each for each in specials if not each.key.startswith(FOR_A_GOAL)):
            offer_a_special(special)
        if options.individual_actions and len(unit) > 1 and preview.gait <= Gait.DASH:
            split = partial(split_actions, dashed=preview.dashers, fire_options=self._fire_options)
            offer("split", "Give each figure its own action", split)
        self._add_adjustments(menu, preview)
        return menu

    def _add_adjustments(self, menu: Menu[Step], preview: MovePreview) -> None:
        """Add the options that leave the activation open."""
        unit, options = preview.unit, preview.field.options
        if preview.may_act and (caller := caller_of(self._now, preview.after, preview.moved)):
            for asset in on_call(caller):
                step, key = partial(self._call, caller, asset), f"support:{asset.name}"
                detail = f"{needs_of(caller, asset)}+ on two dice"
                menu.add(step, key, f"Call {asset.name}", detail=detail, is_secret=unit.side == "enemy")
        if preview.may_act and any(each.profile.guns for each in unit.combatants):
            menu.add(partial(self._pick_a_weapon, unit), "weapons", "Pick weapons", rank="more")
        if any(plan.target.is_a_vehicle for plan in preview.plans):
            is_chosen = self._fire_options.wants_the_tracks
            menu.add(self._switch_tracks, "tracks", "Aim at the tracks", chosen=is_chosen, rank="more")
        if unit.has("cavalry") and not preview.trips:
            menu.add(partial(self._dismount, unit), "dismount", "Dismount", rank="more")
        if not unit.markers.away:
            menu.add(partial(self._advise, unit), ADVISE, "What would the AI do?", rank="more")
        may_turn = (unit.is_a_vehicle or options.facing) and not (unit.lead.profile.immobilised or unit.markers.away)
        for degrees in (way * turn for turn in TURNS for way in (1, -1) if may_turn):
            menu.add(partial(self._turn, degrees), f"turn:{degrees}", turn_label(degrees), rank="more")

    def _commit(self, trips: Sequence[Trip], act: ActionHandler | None) -> Procedure[bool]:
        """Make the move and take the action.

        If Overwatch fires before the move, return False so the player can rethink.
        """
        if act is not activation.fall_back and (yield from overwatch.before_a_move(self._now, self._id, trips)):
            self._forget_advice()
            return False
        yield from carry_out(self._now, self._id, trips, act)
        return True

    def _assault(self, preview: MovePreview, target: Unit) -> Procedure[bool]:
        destinations = {trip.figure: trip.end[:2] for trip in preview.trips}
        is_launched = yield from launch_an_assault(self._now, preview.unit.id, target.id, destinations)
        if not is_launched:
            self._forget_advice()
        return is_launched

    def _forget_advice(self) -> None:
        if self._advised_key:
            self._pending.take_advice(())
            self._forget_rulings()
        self._advised_key, self._reasons = None, ()

    def _call(self, caller: Caller, asset: Asset) -> Procedure[bool]:
        yield from call(self._now, caller, asset)
        if caller.combatant.profile.moved and Progress.of(self._now()).has_called:
            self._called_from = caller.combatant.figure
        self._forget_advice()
        return False

    def _advise(self, unit: Unit) -> Procedure[bool]:
        self._forget_rulings()
        if asset := wanted_by_the_ai(caller_of(self._now, Battlefield.of(self._now), unit)):
            self._pending.take_advice(())
            self._advised_key, self._reasons = f"support:{asset.name}", (f"It would call for {asset.name} first.",)
            return False
        plan = yield from think_of_a_plan(self._now, unit)
        self._pending.take_advice(plan.trips)
        targeted = {"fire": "fire", "melee": "assault"}.get(plan.action)
        untargeted = plan.action.replace("none", "done")
        self._advised_key = f"{targeted}:{plan.target.id}" if targeted and plan.target else untargeted
        self._reasons = (plan.summary, *plan.reasons)
        return False

    def _pick_a_weapon(self, unit: Unit) -> Procedure[bool]:
        self._fire_options = yield from pick_a_weapon(unit, self._fire_options)
        return False

    def _switch_tracks(self) -> Procedure[bool]:
        self._fire_options = replace(self._fire_options, wants_the_tracks=not self._fire_options.wants_the_tracks)
        yield from ()
        return False

    def _turn(self, degrees: float) -> Procedure[bool]:
        self._pending.turn(Battlefield.of(self._now), degrees)
        self._forget_rulings()
        yield from ()
        return False

    def _dismount(self, unit: Unit) -> Procedure[bool]:
        for number, each in enumerate(unit.combatants):
            on_foot = [ability for ability in each.profile.abilities if ability != "cavalry"]
            text = f"{unit.label} dismounts." if number == 0 else ""
            yield each.set(text, abilities=on_foot, dismounted=True, moved=True)
        return False


def _odds(plan: FirePlan) -> str:
    shots = sum(each.shot.shots for each in plan.at_the_target)
    elsewhere = sum(each.shot.shots for each in plan.firings) - shots
    if any(each.shot.hit.can_harm for each in plan.at_the_target):
        outcome = f"worth about {plan.worth:.1f} Kill Points"
    else:
        outcome = "which can only Suppress it" if plan.worth else "which can do it no damage"
    return with_other_fire(f"{counted(shots, 'shot')}, {outcome}", elsewhere)

"""The activation of a unit that the player commands. They move first, and are offered what the move allows."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from engine.play.asks import Menu, Place, Procedure, Put, unless_edited
from engine.play.game import Now
from engine.play.wording import counted
from engine.squads.pending_moves import PendingMove, who_follows
from engine.squads.trips import Trip
from engine.squads.wording import turn_label, with_other_fire
from engine.table.pieces import Figure
from engine.tactics.ai.orders import plan_for
from engine.tactics.battlefield import Battlefield
from engine.tactics.firing.plans import FirePlan, Wishes
from engine.tactics.marks import fire_marks
from engine.tactics.moving.judging import MOVEMENT
from engine.tactics.moving.paces import Gait
from engine.tactics.progress import Asset, Progress
from engine.tactics.support.calling import call, caller_of, needs_of, on_call, wanted_by_the_ai
from engine.tactics.support.kinds import Caller
from engine.tactics.tablet.maps import reach_marks
from engine.tactics.troops.units import Unit
from engine.tactics.turns import activation, overwatch
from engine.tactics.turns.activation import carry_out, fire_at, with_covering_fire
from engine.tactics.turns.acts import FOR_A_GOAL, Act, Deed
from engine.tactics.turns.charging import launch_an_assault
from engine.tactics.turns.deeds import deeds
from engine.tactics.turns.observation import suspect_features
from engine.tactics.turns.picking import pick_a_weapon, split_actions
from engine.tactics.turns.trial import Trial

Step = Callable[[], Procedure[bool]]
"""It says whether the activation is over."""
TURNS = 15, 45
ADVISE = "advise"


class Command:
    def __init__(self, now: Now, unit_id: str, first: Put | None) -> None:
        self._now, self._id, self._draft, self._wishes = now, unit_id, PendingMove(MOVEMENT, unit_id), Wishes()
        self._favourite: str | None = None
        self._reasons: tuple[str, ...] = ()
        self._called_from: Figure | None = None
        if first:
            self._draft.put(first)

    def run(self) -> Procedure[None]:
        while unit := (field := Battlefield.of(self._now)).get(self._id):
            trial = Trial(field, unit, self._draft.trips(field), self._wishes)
            menu = self._menu(trial)
            reply = yield from unless_edited(self._ask(trial, menu))
            if isinstance(reply, Put):
                self._draft.put(reply)
                self._favourite, self._reasons = None, ()
            elif reply and (yield from menu[reply]()):
                return
        yield from activation.finish(self._now)

    def _ask(self, trial: Trial, menu: Menu[Step]) -> Place:
        unit, keys = trial.unit, [option.key for option in menu.options if option.rank == "plain"]
        main = self._favourite if self._favourite and self._favourite in menu else next(iter(keys), "done")
        plan = next((each for each in trial.plans if main == f"fire:{each.target.id}"), None)
        others = (
            mark.model_copy(update={"chosen": False})
            for each in trial.plans
            if each is not plan
            for mark in list(fire_marks(each))[:1]
        )
        return trial.ask(
            "activation",
            menu.options,
            main,
            hint=f"{trial.hint} {'' if trial.trips else who_follows(unit)}".strip(),
            warnings=(*trial.warnings(), *self._strayed(trial)),
            reasons=self._reasons,
            marks=(*trial.marks(), *(fire_marks(plan) if plan else ()), *others),
            backdrop=partial(reach_marks, trial.field, unit),
        )

    def _strayed(self, trial: Trial) -> Iterator[str]:
        called = self._called_from
        if (
            called
            and trial.after.has(called.id)
            and math.dist(called.at, trial.after.combatant(called.id).figure.at) > 1
        ):
            yield f"{called.label} called for Support from somewhere else, and must end its move there."

    def _menu(self, trial: Trial) -> Menu[Step]:
        menu, unit, options = Menu[Step](), trial.unit, trial.field.options

        def offer(key: str, label: str, act: Act | None, **fields: str) -> None:
            menu.add(partial(self._commit, trial.trips, act), key, label, **fields)

        def offer_a_deed(deed: Deed) -> None:
            act = with_covering_fire(deed, trial.wishes) if deed.task_of and trial.may_act else deed.act
            offer(deed.key, deed.label, act, rank="more" if deed.is_rare else "plain")

        def offer_an_assault(target: Unit) -> None:
            menu.add(partial(self._assault, trial, target), f"assault:{target.id}", f"Assault {target.label}")

        in_reach, touched = trial.within_a_charge(), [each.id for each in trial.touched]
        if engaged := [each for each in in_reach if each.id in touched]:
            offer_an_assault(engaged[0])
            offer("done", "Leave it so", None, rank="more")
            return menu
        open_deeds = [
            each for each in deeds(self._now, trial.after, trial.moved) if trial.may_act or not each.is_an_action
        ]
        for deed in (each for each in open_deeds if each.key.startswith(FOR_A_GOAL)):
            offer_a_deed(deed)
        for plan in sorted(trial.plans, key=lambda each: -each.worth):
            offer(
                f"fire:{plan.target.id}",
                f"Fire at {plan.target.label}",
                fire_at(plan.target.id, trial.wishes),
                detail=_odds(plan),
            )
        offer("done", "Done" if trial.gait <= Gait.WALK else trial.haste, None)
        for key, label, act in trial.plain_actions(
            has_suspicions=bool(suspect_features(self._now(), trial.after, trial.moved))
        ):
            offer(key, label, act)
        for target in in_reach:
            offer_an_assault(target)
        for deed in (each for each in open_deeds if not each.key.startswith(FOR_A_GOAL)):
            offer_a_deed(deed)
        if options.individual_actions and len(unit) > 1 and trial.gait <= Gait.DASH:
            offer("split", "Each its own action", partial(split_actions, dashed=trial.dashers, wishes=self._wishes))
        self._add_adjustments(menu, trial)
        return menu

    def _add_adjustments(self, menu: Menu[Step], trial: Trial) -> None:
        """These leave the activation open."""
        unit, options = trial.unit, trial.field.options
        caller = caller_of(self._now, trial.after, trial.moved) if trial.may_act else None
        if caller:
            for asset in on_call(caller):
                detail = f"{needs_of(caller, asset)}+ on two dice"
                menu.add(
                    partial(self._call, caller, asset),
                    f"support:{asset.name}",
                    f"Call {asset.name}",
                    detail=detail,
                    is_secret=unit.side == "enemy",
                )
        if trial.may_act and any(each.profile.guns for each in unit.combatants):
            menu.add(partial(self._pick_a_weapon, unit), "weapons", "Pick weapons", rank="more")
        if any(plan.target.is_a_vehicle for plan in trial.plans):
            menu.add(
                self._switch_tracks, "tracks", "Aim at the tracks", chosen=self._wishes.wants_the_tracks, rank="more"
            )
        if unit.has("cavalry") and not trial.trips:
            menu.add(partial(self._dismount, unit), "dismount", "Dismount", rank="more")
        if not unit.markers.away:
            menu.add(partial(self._advise, unit), ADVISE, "What would the AI do?", rank="more")
        may_turn = (unit.is_a_vehicle or options.facing) and not (unit.lead.profile.immobilised or unit.markers.away)
        for degrees in (way * turn for turn in TURNS for way in (1, -1) if may_turn):
            menu.add(partial(self._turn, degrees), f"turn:{degrees}", turn_label(degrees), rank="more")

    def _commit(self, trips: Sequence[Trip], act: Act | None) -> Procedure[bool]:
        """Overwatch that catches it before it moves lets the player think again."""
        if act is not activation.fall_back and (yield from overwatch.before_a_move(self._now, self._id, trips)):
            self._forget_advice()
            return False
        yield from carry_out(self._now, self._id, trips, act)
        return True

    def _assault(self, trial: Trial, target: Unit) -> Procedure[bool]:
        wishes = {trip.figure: trip.end[:2] for trip in trial.trips}
        is_launched = yield from launch_an_assault(self._now, trial.unit.id, target.id, wishes)
        if not is_launched:
            self._forget_advice()
        return is_launched

    def _forget_advice(self) -> None:
        if self._favourite:
            self._draft.take_advice(())
        self._favourite, self._reasons = None, ()

    def _call(self, caller: Caller, asset: Asset) -> Procedure[bool]:
        yield from call(self._now, caller, asset)
        if caller.combatant.profile.moved and Progress.of(self._now()).has_called:
            self._called_from = caller.combatant.figure
        self._forget_advice()
        return False

    def _advise(self, unit: Unit) -> Procedure[bool]:
        if asset := wanted_by_the_ai(caller_of(self._now, Battlefield.of(self._now), unit)):
            self._draft.take_advice(())
            self._favourite, self._reasons = f"support:{asset.name}", (f"It would call for {asset.name} first.",)
            return False
        plan = yield from plan_for(self._now, unit)
        self._draft.take_advice(plan.trips)
        targeted = {"fire": "fire", "melee": "assault"}.get(plan.action)
        self._favourite = (
            f"{targeted}:{plan.target.id}" if targeted and plan.target else plan.action.replace("none", "done")
        )
        self._reasons = (plan.summary, *plan.reasons)
        return False

    def _pick_a_weapon(self, unit: Unit) -> Procedure[bool]:
        self._wishes = yield from pick_a_weapon(unit, self._wishes)
        return False

    def _switch_tracks(self) -> Procedure[bool]:
        self._wishes = replace(self._wishes, wants_the_tracks=not self._wishes.wants_the_tracks)
        yield from ()
        return False

    def _turn(self, degrees: float) -> Procedure[bool]:
        self._draft.turn(Battlefield.of(self._now), degrees)
        yield from ()
        return False

    def _dismount(self, unit: Unit) -> Procedure[bool]:
        for number, each in enumerate(unit.combatants):
            on_foot = [ability for ability in each.profile.abilities if ability != "cavalry"]
            yield each.set(
                f"{unit.label} dismounts." if number == 0 else "", abilities=on_foot, dismounted=True, moved=True
            )
        return False


def _odds(plan: FirePlan) -> str:
    shots = sum(each.shot.shots for each in plan.at_the_target)
    elsewhere = sum(each.shot.shots for each in plan.firings) - shots
    return with_other_fire(f"{counted(shots, 'shot')}, about {plan.worth:.1f} KP", elsewhere)

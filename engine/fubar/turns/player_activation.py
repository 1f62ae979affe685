"""The activation of a unit that a player commands. The player moves first, and is offered what the move allows."""

from dataclasses import replace
from functools import cache

from engine.fubar.ai.planning import think_of_orders
from engine.fubar.battlefield import Battlefield, Rulings
from engine.fubar.firing.declaring import DeclaredVolley
from engine.fubar.firing.plans import FirePlan, WeaponTargets
from engine.fubar.marks import fire_marks
from engine.fubar.moving.player_moves import MOVEMENT
from engine.fubar.orders import Orders
from engine.fubar.progress import Progress
from engine.fubar.troops.units import Unit
from engine.fubar.turns.acting import carry_out
from engine.fubar.turns.choices import Choice, Choices
from engine.fubar.turns.move_advice import MoveAdviser
from engine.fubar.turns.move_preview import MovePreview
from engine.fubar.turns.split_fire import split_fire, targets_in_words
from engine.play.asks import Ask, Option, Placement, Procedure, unless_edited
from engine.play.game import Now
from engine.play.marks import Line
from engine.play.rulings import RULINGS
from engine.squads.declaring import LOOK_AT, look_options
from engine.squads.inspection import NEAR_TARGETS
from engine.squads.marks import zone
from engine.squads.pending_moves import PendingMove, followers_hint
from engine.squads.wording import turn_label

ADVISE, FOLLOW_ADVICE, SPLIT = "advise", "obey", "split"
TURNS = 45, -45, 15, -15


class PlayerActivation:
    """Asks for a unit's orders until some of its actions are spent, or another unit is Pushed."""

    def __init__(self, now: Now, unit_id: str, first: Placement | None) -> None:
        self._now, self._id, self._pending = now, unit_id, PendingMove(MOVEMENT, unit_id)
        self._weapon_targets: WeaponTargets = {}
        self._advice: Orders | None = None
        self._rulings: Rulings = {}
        self._looked_at: str | None = None
        """The target that the player wants on the shot's card, in place of the best."""
        if first:
            self._pending.put(first)

    def run(self) -> Procedure[None]:
        while (unit := (field := Battlefield.of(self._now)).get(self._id)) and unit.markers.actions:
            preview = MovePreview(field, unit, self._pending.trips(field))
            offered = Choices(preview, self._weapon_targets, self._rulings, Progress.of(self._now()).active)
            choices = {each.orders.key: each for each in offered}
            enemies = _enemies_to_look_at(preview, choices) if offered.may_fire and not self._advice else []
            main = self._main(choices)
            declared = None if self._advice else self._declared(preview, choices[main], enemies)
            ask = self._ask(preview, choices, main, look_options(enemies, declared))
            reply = yield from unless_edited(declared.shown_on(ask) if declared else ask)
            advice, self._advice = self._advice, None
            if isinstance(reply, Placement):
                self._pending.put(reply)
                self._rulings, self._looked_at = {}, None
            elif declared and reply in RULINGS:
                self._looked_at = None if reply == "blocked" else declared.plan.target.id
                yield from declared.rule(reply)
                self._rulings = declared.plan.field.rulings
            elif reply and reply.startswith(LOOK_AT):
                self._looked_at = reply.removeprefix(LOOK_AT)
            elif reply == ADVISE:
                self._advice = yield from think_of_orders(self._now(), unit)
            elif reply == SPLIT:
                self._weapon_targets = yield from split_fire(preview, self._weapon_targets)
            elif reply and reply.startswith("turn:"):
                self._pending.turn(field, float(reply.partition(":")[2]))
                self._rulings = {}
            elif reply and (orders := advice if reply == FOLLOW_ADVICE else choices[reply].orders):
                yield from carry_out(self._now, orders, is_ordered=reply == FOLLOW_ADVICE)
                if orders.cost or Progress.of(self._now()).active[:1] != (self._id,):
                    return

    def _main(self, choices: dict[str, Choice]) -> str:
        plain = {key: each.orders for key, each in choices.items() if each.rank == "plain"}
        advisable = (key for key, each in choices.items() if each.is_advisable)
        wanted = (key for key, each in plain.items() if "shoot" in each.actions and each.target == self._looked_at)
        return FOLLOW_ADVICE if self._advice else next(wanted, next(advisable))

    def _declared(self, preview: MovePreview, main: Choice, enemies: list[Unit]) -> DeclaredVolley | None:
        """Return the volley for the shot's card: at the target that is looked at, or else the main button's."""
        wanted = self._looked_at or ("shoot" in main.orders.actions and main.orders.target)
        if main.plan and main.plan.target.id == wanted:
            return DeclaredVolley(main.plan)
        field, targets = preview.after.ruled(self._rulings), (each for each in enemies if each.id == wanted)
        return next((DeclaredVolley(FirePlan(field, preview.moved, each)) for each in targets), None)

    def _ask(
        self, preview: MovePreview, choices: dict[str, Choice], main: str, looks: list[Option]
    ) -> Ask[Placement | str]:
        unit, advice = preview.unit, self._advice
        options = [
            Option(key=key, label=each.label, detail=each.detail, rank=each.rank, barred=each.barred)
            for key, each in choices.items()
        ]
        options += [Option(key=FOLLOW_ADVICE, label="Do that", detail=advice.summary(preview.field))] if advice else []
        options += _adjustments(preview, may_fire=any("shoot" in key for key in choices))
        followers = followers_hint(unit) if preview.may_move and not preview.trips else ""
        ask = preview.ask(
            "actions",
            [*options, *looks],
            main,
            hint=" ".join([preview.hint, followers, *targets_in_words(preview, self._weapon_targets)]).strip(),
            warnings=tuple(preview.warnings()),
            advice=cache(MoveAdviser(preview, self._pending, self._weapon_targets).advice),
            marks=(*preview.marks(), *_lines(list(choices.values()), main)),
        )
        if advice:
            marks = *zone(unit, advice.trips), *advice.marks(preview.field)
            return replace(ask, reasons=advice.reasons, marks=marks, advice=None)
        return ask


def _enemies_to_look_at(preview: MovePreview, choices: dict[str, Choice]) -> list[Unit]:
    """Return the enemies that it can fire at, and the nearest others, which the player may rule that it sees."""
    targets = {each.orders.target for each in choices.values() if "shoot" in each.orders.actions}
    enemies = preview.enemies if any(each.profile.arms for each in preview.unit.combatants) else []
    return preview.after.still_in_play(
        each.id for number, each in enumerate(enemies) if number < NEAR_TARGETS or each.id in targets
    )


def _lines(choices: list[Choice], main: str) -> list[Line]:
    """Return all the lines of the main button's fire, and one line for each other target."""
    lines: dict[str, Line] = {}
    for each in sorted(choices, key=lambda each: each.orders.key != main):
        is_main = each.orders.key == main
        for line in fire_marks(each.plan) if each.plan and each.rank == "plain" else ():
            if is_main or line.chosen:
                lines.setdefault(line.target, line.model_copy(update={"chosen": is_main and line.chosen}))
    return list(lines.values())


def _adjustments(preview: MovePreview, *, may_fire: bool) -> list[Option]:
    """Return the options that spend no action."""
    weapons = sum(len(each.profile.arms) for each in preview.unit.combatants)
    labels = {
        SPLIT: "Split its fire" if may_fire and weapons > 1 else "",
        ADVISE: "" if preview.hides_ranges else "What would the AI do?",
    }
    if preview.unit.is_a_vehicle and preview.may_move:
        labels |= {f"turn:{each}": turn_label(each) for each in TURNS}
    return [Option(key=key, label=label, rank="more") for key, label in labels.items() if label]

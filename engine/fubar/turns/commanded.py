"""The actions of a unit that a player commands. They move first, and are offered what the move allows."""

from dataclasses import replace
from functools import partial

from engine.fubar.ai.planning import orders_for
from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.plans import Wishes
from engine.fubar.marks import fire_marks
from engine.fubar.moving.judging import MOVEMENT
from engine.fubar.orders import Orders
from engine.fubar.progress import Progress
from engine.fubar.tablet.maps import reach_marks
from engine.fubar.turns.acting import carry_out
from engine.fubar.turns.choices import Choice, Choices
from engine.fubar.turns.splitting import split_fire, wishes_in_words
from engine.fubar.turns.trial import Trial
from engine.play.asks import Option, Place, Procedure, Put, unless_edited
from engine.play.game import Now
from engine.play.marks import Line
from engine.squads.marks import zone
from engine.squads.pending_moves import PendingMove, who_follows
from engine.squads.wording import turn_label

ADVISE, OBEY, SPLIT = "advise", "obey", "split"
TURNS = 45, -45, 15, -15


class Command:
    """Until some of its actions are spent, or another unit is Pushed."""

    def __init__(self, now: Now, unit_id: str, first: Put | None) -> None:
        self._now, self._id, self._draft = now, unit_id, PendingMove(MOVEMENT, unit_id)
        self._wishes: Wishes = {}
        self._advice: Orders | None = None
        if first:
            self._draft.put(first)

    def run(self) -> Procedure[None]:
        while (unit := (field := Battlefield.of(self._now)).get(self._id)) and unit.markers.actions:
            trial = Trial(field, unit, self._draft.trips(field))
            choices = {each.orders.key: each for each in Choices(trial, self._wishes, Progress.of(self._now()).active)}
            reply = yield from unless_edited(self._ask(trial, choices))
            advice, self._advice = self._advice, None
            if isinstance(reply, Put):
                self._draft.put(reply)
            elif reply == ADVISE:
                self._advice = orders_for(self._now(), unit)
            elif reply == SPLIT:
                self._wishes = yield from split_fire(trial, self._wishes)
            elif reply and reply.startswith("turn:"):
                self._draft.turn(field, float(reply.partition(":")[2]))
            elif reply and (orders := advice if reply == OBEY else choices[reply].orders):
                yield from carry_out(self._now, orders, is_ordered=reply == OBEY)
                if orders.cost or Progress.of(self._now()).active[:1] != (self._id,):
                    return

    def _ask(self, trial: Trial, choices: dict[str, Choice]) -> Place:
        unit, advice = trial.unit, self._advice
        main = OBEY if advice else next(key for key, each in choices.items() if each.rank == "plain")
        options = [
            Option(key=key, label=each.label, detail=each.detail, rank=each.rank) for key, each in choices.items()
        ]
        options += [Option(key=OBEY, label="Do that", detail=advice.summary(trial.field))] if advice else []
        options += _adjustments(trial, may_fire=any("shoot" in key for key in choices))
        followers = who_follows(unit) if trial.may_move and not trial.trips else ""
        ask = trial.ask(
            "actions",
            options,
            main,
            hint=" ".join([trial.hint, followers, *wishes_in_words(trial, self._wishes)]).strip(),
            warnings=tuple(trial.warnings()),
            marks=(*trial.marks(), *_lines(list(choices.values()), main)),
            backdrop=partial(reach_marks, trial.field, unit) if trial.may_move and not trial.is_blind else tuple,
        )
        if advice:
            marks = *zone(unit, advice.trips), *advice.marks(trial.field)
            return replace(ask, reasons=advice.reasons, marks=marks)
        return ask


def _lines(choices: list[Choice], main: str) -> list[Line]:
    """All of the main button's fire, and one line for each other target."""
    lines: dict[str, Line] = {}
    for each in sorted(choices, key=lambda each: each.orders.key != main):
        is_main = each.orders.key == main
        for line in fire_marks(each.plan) if each.plan and each.rank == "plain" else ():
            if is_main or line.chosen:
                lines.setdefault(line.target, line.model_copy(update={"chosen": is_main and line.chosen}))
    return list(lines.values())


def _adjustments(trial: Trial, *, may_fire: bool) -> list[Option]:
    """These spend nothing."""
    weapons = sum(len(each.profile.arms) for each in trial.unit.combatants)
    labels = {
        SPLIT: "Split its fire" if may_fire and weapons > 1 else "",
        ADVISE: "" if trial.is_blind else "What would the AI do?",
    }
    if trial.unit.is_a_vehicle and trial.may_move:
        labels |= {f"turn:{each}": turn_label(each) for each in TURNS}
    return [Option(key=key, label=label, rank="more") for key, label in labels.items() if label]

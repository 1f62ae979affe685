"""The activation roll, and what follows from passing or failing it (Activation; Suppression and Morale)."""

from collections.abc import Iterator

from engine.fubar.ai.assessment import best_charge
from engine.fubar.ai.retreat import retreat_of
from engine.fubar.battlefield import Battlefield
from engine.fubar.firing.losses import Split, apply_losses, roll_saves
from engine.fubar.firing.shot import Hit
from engine.fubar.melee.blows import blow_of
from engine.fubar.melee.rounds import withdraw
from engine.fubar.moving.infantry import may_reach
from engine.fubar.orders import Orders
from engine.fubar.progress import Progress
from engine.fubar.rolling import commands_others, roll, successes, take_a_test
from engine.fubar.troops.units import ACTIONS, ActivationState, Markers, Unit
from engine.fubar.turns.morale import ActivationTarget, activation_target, recover
from engine.fubar.turns.moves import make_the_move
from engine.play.asks import Procedure
from engine.play.facts import Fact, Note, Remove
from engine.play.game import Now
from engine.play.thinking import think
from engine.play.wording import counted, faces, inches, listed
from engine.squads.deciding import decide_yes_or_no
from engine.squads.troops import SquadMarkers
from engine.table.pieces import Table

BLOODLUST = 2
DEFAULT_STATE = ActivationState().model_dump(mode="json", exclude=set(SquadMarkers.model_fields))


def try_to_activate(now: Now, unit: Unit) -> Procedure[None]:
    """Make a unit's activation roll, and leave it active if it has anything to do."""
    need = activation_target(Battlefield.of(now), unit)
    is_shaken = unit.markers.retreating or 2 * unit.down > unit.strength
    die = yield from take_a_test(
        now, "activation", f"{unit.label} rolls to activate", unit.leader, need.number,
        is_worth_a_point=lambda commander: need.chance >= 0.5 and (is_shaken or not commands_others(commander)),
    )  # fmt: skip
    yield unit.set(acted=True, was_pinned=2 * unit.down >= unit.strength)
    if unit.markers.last_speed:
        yield unit.set(last_speed=0)
    outcome = "activates" if die >= need.number else "fails to activate"
    yield Note(text=f"{unit.label} rolls {die}, needing {need}, and {outcome}.")
    yield from recover(now, unit.id)
    yield from _mutiny(now, unit.id) if die == 1 else ()
    if die >= need.number or (yield from _passes_by_bloodlust(now, unit.id, need, die, ACTIONS)):
        if unit.markers.retreating:
            yield unit.set(f"{unit.label} rallies.", retreating=False)
        yield from begin(now, unit.id)
        return
    order = Progress.of(now()).order
    yield Progress.set(order=[*order[1:], *order[:1]])
    field = Battlefield.of(now)
    for left in (each for each in field.still_in_play([unit.id]) if not each.markers.away):
        if is_shaken:
            yield from _retreat(now, left)
        elif not field.opponents(left) and (yield from _second_roll(now, left, need)):
            yield from begin(now, unit.id, actions=1)
            return
    yield from clear_activation_state(Battlefield.of(now), unit.id)


def begin(now: Now, unit_id: str, actions: int = ACTIONS) -> Procedure[None]:
    for unit in Battlefield.of(now).still_in_play([unit_id]):
        yield Progress.set(active=[unit_id, *Progress.of(now()).active])
        yield unit.set(actions=actions, is_a_second_roll=actions < ACTIONS)
        if any(each.has("mounted") for each in unit.combatants) and not unit.markers.away:
            prompt = f"{unit.label} is mounted: roll 2 dice for each move, and add that many inches."
            dice = yield from roll(now, "gallop", prompt, unit.leader, 2 * actions)
            extras = [sum(dice[move * 2 : move * 2 + 2]) for move in range(actions)]
            longer = listed([inches(each) for each in extras])
            yield unit.set(f"Mounted, it rolls {faces(dice)}, so its moves are {longer} longer.", gallop=extras)


def finish(now: Now) -> Iterator[Fact]:
    unit_id, *waiting = Progress.of(now()).active
    yield from clear_activation_state(Battlefield.of(now), unit_id)
    yield Progress.set(active=waiting)


def clear_activation_state(field: Battlefield, unit_id: str) -> Iterator[Fact]:
    if markers := field.markers.get(unit_id):
        values = markers.model_dump(mode="json", include=set(DEFAULT_STATE))
        stale = {name: DEFAULT_STATE[name] for name, value in values.items() if value != DEFAULT_STATE[name]}
        if stale:
            yield Markers.set(unit_id, **stale)
    yield from (each.set(scaled=False) for each in field.combatants if each.profile.scaled)


def _second_roll(now: Now, unit: Unit, need: ActivationTarget) -> Procedure[bool]:
    prompt = f"A second roll for {unit.label}, needing {need.number}+."
    (die,) = yield from roll(now, "second roll", prompt, unit.leader, needs=need.number)
    yield Note(text=f"Its second roll is {die}, which {'passes' if die >= need.number else 'fails too'}.")
    return die >= need.number or (yield from _passes_by_bloodlust(now, unit.id, need, die, 1))


def _passes_by_bloodlust(now: Now, unit_id: str, need: ActivationTarget, die: int, moves: int) -> Procedure[bool]:
    """Offer to turn a near miss into a charge, and return whether the unit takes it."""
    field = Battlefield.of(now)
    unit = field.get(unit_id)
    if not (unit and unit.has("bloodlust") and die >= need._replace(score=need.score - BLOODLUST).number):
        return False
    is_free = not (unit.markers.away or field.opponents(unit))
    if not (is_free and any(may_reach(field, unit, each, moves) for each in field.enemies(unit))):
        return False
    ask = {"key": "bloodlust", "prompt": f"With Bloodlust, {unit.label} passes if it charges."}
    is_advised = best_charge(field, unit, moves) is not None
    charges = yield from decide_yes_or_no(field, unit.side, "Charge", "Take the failure", is_advised=is_advised, **ask)
    if charges:
        yield unit.set(f"Bloodlust carries {unit.label} forward.", must_charge=True)
    return charges


def _retreat(now: Now, unit: Unit) -> Procedure[None]:
    field = Battlefield.of(now)
    yield unit.set(f"{unit.label} retreats.", retreating=True)
    if field.opponents(unit):
        yield from withdraw(now, unit.id)
    elif (orders := (yield from think(_retreat_on, field.table, unit.id))) is None:
        yield Note(text=f"{unit.label} runs off the table.")
        yield from (Remove(figure=each.id) for each in unit.combatants)
    elif orders.trips:
        yield Progress.set(active=[unit.id])
        yield unit.set(actions=0)
        yield from make_the_move(now, orders, is_ordered=True)
        yield Progress.set(active=[])


def _retreat_on(table: Table, unit_id: str) -> Orders | None:
    field = Battlefield.on(table)
    return retreat_of(field, *field.still_in_play([unit_id]))


def _mutiny(now: Now, unit_id: str) -> Procedure[None]:
    """Have a unit's unruly figures attack its leader."""
    for unit in (each for each in Battlefield.of(now).still_in_play([unit_id]) if not each.markers.away):
        if mutineers := [each for each in unit.combatants if each.has("unruly") and each is not unit.leader]:
            blows = [blow_of(each, unit.leader, is_charging=False) for each in mutineers]
            what, dice = f"{unit.label} turns on its leader", sum(each.dice for each in blows)
            count, words = yield from successes(now, "blows", what, mutineers[0], dice, blows[0].needs)
            yield Note(text=f"{what}: {words}. {counted(count, 'hit')}.")
            alone = Unit(unit.id, unit.leader.label, unit.side, unit.markers, (unit.leader,))
            if unsaved := (yield from roll_saves(now, alone, [Hit(mutineers[0])] * count)):
                yield from apply_losses(alone, Split(0, min(len(unsaved), alone.strength)), unsaved)

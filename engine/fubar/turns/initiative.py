"""A turn: the roll-off, and each army activating until it fails (Initiative and Playing the Game)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from engine.fubar.ai.planning import next_unit, think_of_orders
from engine.fubar.battlefield import Battlefield
from engine.fubar.melee.rounds import fight_on, next_combat
from engine.fubar.progress import Progress
from engine.fubar.rolling import roll
from engine.fubar.troops.combatant import Combatant
from engine.fubar.troops.units import Colour, Markers, Unit
from engine.fubar.turns.acting import carry_out
from engine.fubar.turns.activation import clear_activation_state, finish, try_to_activate
from engine.fubar.turns.command_points import hosts_for, joins, leaves
from engine.fubar.turns.morale import activation_target
from engine.fubar.turns.player_activation import PlayerActivation
from engine.play.asks import Menu, Placement, Procedure
from engine.play.facts import Fact, Note
from engine.play.game import Now
from engine.play.thinking import think
from engine.play.wording import listed, percent
from engine.squads.deciding import pick_a_unit
from engine.squads.marks import cohesion_gaps
from engine.table.grouping import grouped
from engine.table.pieces import Table

Picks = Menu[Callable[[], Procedure[None]]]


def open_a_turn(now: Now) -> Procedure[None]:
    order = yield from _roll_off(now, Battlefield.of(now).armies, opening=f"Round {Progress.of(now()).round + 1}.")
    yield from _reset_for_the_turn(Battlefield.of(now))
    text = f"{order[0]} has the initiative."
    yield Progress.set(text, round=Progress.of(now()).round + 1, stage="close combat", order=order, active=[])


def _roll_off(now: Now, armies: Sequence[Colour], opening: str = "A tie.") -> Procedure[list[Colour]]:
    if len(armies) < 2:
        return list(armies)
    field, scores = Battlefield.of(now), {}
    yield Note(text=opening)
    for army in armies:
        units = field.army(army)
        (die,) = yield from roll(now, "initiative", f"{army} rolls for the initiative.", units[0].lead)
        are_marines = 2 * sum(each.is_of("Planetary Marines") for each in units) > len(units)
        scores[army] = die + (field.options.initiative_bonus if army == "Blue" else 0), are_marines
    yield Note(text=f"Initiative: {listed([f'{army} {score}' for army, (score, _) in scores.items()])}.")
    order: list[Colour] = []
    for tied in grouped(sorted(armies, key=lambda army: scores[army], reverse=True), scores.get):
        order += yield from _roll_off(now, tied)
    return order


def _reset_for_the_turn(field: Battlefield) -> Iterator[Fact]:
    for unit, markers in field.markers.items():
        yield from clear_activation_state(field, unit)
        if markers.acted or markers.has_reacted:
            yield Markers.set(unit, acted=False, has_reacted=False)
    for each in field.combatants:
        if each.profile.acted:
            yield each.set(acted=False)
        if field.options.command_refreshes and each.profile.command_spent > 0:
            yield each.set(command_spent=0)


def continue_close_combat(now: Now) -> Procedure[None]:
    units = next_combat(Battlefield.of(now))
    yield from fight_on(now, units) if units else [Progress.set(stage="activations")]


def ready(field: Battlefield, army: Colour) -> list[Unit]:
    return [each for each in field.army(army) if not each.has_acted]


def play_on(now: Now, first: Placement | None = None) -> Procedure[None]:
    field, progress = Battlefield.of(now), Progress.of(now())
    order = list(dict.fromkeys([*progress.order, *field.armies]))
    army = next((each for each in order if ready(field, each)), None)
    if progress.active:
        unit = field.get(progress.active[0])
        if not (unit and unit.markers.actions):
            yield from finish(now)
        elif field.is_commanded(unit.side):
            yield from PlayerActivation(now, unit.id, first).run()
        else:
            yield from carry_out(now, (yield from think_of_orders(now(), unit)), is_ordered=True)
    elif army is None:
        yield Progress.set(stage="closing")
    elif progress.order[:1] != (army,):
        yield Progress.set(order=order[order.index(army) :] + order[: order.index(army)])
    elif field.is_commanded((units := ready(field, army))[0].side):
        yield from _pick(now, army, units)
    else:
        unit, character = yield from think(_next_of, field.table, army)
        yield from _activate(now, unit.id, joins(character, unit) if character else ())


def _next_of(table: Table, army: Colour) -> tuple[Unit, Unit | None]:
    field = Battlefield.on(table)
    return next_unit(field, ready(field, army))


def _activate(now: Now, unit_id: str, changes: Iterable[Fact] = (), first: Placement | None = None) -> Procedure[None]:
    yield from changes
    for unit in Battlefield.of(now).still_in_play([unit_id]):
        yield from try_to_activate(now, unit)
    if first and Progress.of(now()).active:
        yield from play_on(now, first)
    elif first and now().table.has(first.figure):
        yield Note(text="Put it back where it was.")


def pick_key(unit: Unit, character: Unit | None = None) -> str:
    return f"unit:{unit.id}" + (f"+{character.id}" if character else "")


def _add_detach_options(menu: Picks, now: Now, unit: Unit, character: Combatant) -> None:
    parting, home = list(leaves(unit, character)), str(character.profile.home)
    menu.add(partial(_activate, now, home, parting), f"alone:{character.id}", f"{character.label} alone", rank="more")
    label = f"{unit.label} without {character.label}"
    menu.add(partial(_activate, now, unit.id, parting), f"without:{character.id}", label, rank="more")
    apart = Battlefield.of(now).after(parting)
    for alone in apart.still_in_play([home]):
        for host in (each for each in hosts_for(apart, alone) if each.id != unit.id):
            together = partial(_activate, now, host.id, [*parting, *joins(alone, host)])
            menu.add(together, pick_key(host, alone), f"{host.label} with {alone.label}", rank="more")


def _joint_chance(field: Battlefield, character: Unit, host: Unit) -> float:
    after = field.after(joins(character, host))
    return activation_target(after, after.unit_of(host.lead)).chance


def _pick(now: Now, army: Colour, units: Sequence[Unit]) -> Procedure[None]:
    field, menu = Battlefield.of(now), Picks()
    needs = {unit: activation_target(field, unit) for unit in units}
    for unit, need in sorted(needs.items(), key=lambda each: -each[1].chance):
        detail = f"Activates on {need}, a {percent(need.chance)} chance"
        rank = "main" if len(units) == 1 else "plain"
        menu.add(partial(_activate, now, unit.id), pick_key(unit), unit.label, detail=detail, rank=rank)
        for host in hosts_for(field, unit):
            together = partial(_activate, now, host.id, joins(unit, host))
            detail = f"One roll for both, a {percent(_joint_chance(field, unit, host))} chance"
            menu.add(together, pick_key(host, unit), f"{host.label} with {unit.label}", detail=detail)
        for each in (each for each in unit.combatants if each.profile.home and not unit.markers.away):
            _add_detach_options(menu, now, unit, each)
    yield from pick_a_unit(
        field,
        units,
        menu,
        lambda put: _activate(now, field.combatant(put.figure).unit, first=put),
        key="pick",
        prompt=f"{army} to play: activate a unit.",
        hint="If its roll fails, the next army takes over.",
        marks=() if field.options.declare_first else tuple(cohesion_gaps(field, units)),
    )

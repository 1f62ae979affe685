"""Items: carrying them, hiding them and searching for them (pages 126 and 130)."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Literal

from engine.play.asks import Procedure
from engine.play.facts import Fact, Note, Set
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.secrecy import in_secret
from engine.play.state import State
from engine.play.wording import mid_sentence
from engine.table.arrays import EPSILON
from engine.table.pieces import MAX_OBJECTIVES, Objective, Side, Table
from engine.table.records import Name, Point
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import SECRETS, Call, tapped
from engine.tactics.ground.contact import BESIDE, gap_to_point
from engine.tactics.ground.spots import sees_point
from engine.tactics.objective_fields import ItemFields
from engine.tactics.progress import Progress
from engine.tactics.rolling import d6, roll, survives
from engine.tactics.scenarios.markers import IN_CONTACT, carried_by, taken_away
from engine.tactics.troops.combatant import Combatant
from engine.tactics.troops.units import Unit
from engine.tactics.turns.actions import SpecialAction, able_figures, task

NOTICED_WITHIN, SEARCHED_WITHIN = 8, 4
EXPERT = 2
MAX_HIDDEN = 50
Trait = Literal["cumbersome", "complicated", "fragile", "human-sized"]


class Item(Call):
    title, group, button = "An item", SECRETS, "Place"
    name: Name = form_field("The item", "Name")
    traits: tuple[Trait, ...] = form_field((), "It is", max_length=4)
    showing: Literal["in plain view", "not obvious", "hidden"] = form_field(
        "in plain view", "It lies", 'One that is not obvious is seen from 8".'
    )
    number: int = form_field(0, "If hidden, it is found on", "0 to roll for that.", ge=0, le=8)

    def run(self, now: Now) -> Procedure[None]:
        if point := (yield from in_secret(tapped(now, "it"))):
            yield from self.at(now, point)

    def at(self, now: Now, point: Point) -> Procedure[None]:
        table, progress = now().table, Progress.of(now())
        taken = {*progress.carried_off, *(each.id for each in (*table.objectives, *progress.hidden_items))}
        key = next(each for number in count(1) if (each := f"item-{number}") not in taken)
        fields = ItemFields.model_validate(dict.fromkeys(("item", *self.traits), True))
        item = fields.on(Objective(id=key, name=self.name, at=point))
        if self.showing == "hidden":
            hiding = in_secret(roll(now, "hiding", "How well it is hidden", count=2))
            yield _hide(now(), item, self.number or max((yield from hiding)))
        elif self.showing == "not obvious":
            yield _hide(now(), item, 0)
        else:
            yield _shown(table, item, f"{item.label} is on the table.")


def _hide(state: State, item: Objective, number: int) -> Set:
    new = ItemFields(number=number).on(item.model_copy(update={"carrier": None}))
    hidden = *Progress.of(state).hidden_items[-MAX_HIDDEN:], new
    return Progress.set(hidden_items=[each.as_json() for each in hidden])


def _shown(table: Table, item: Objective, text: str) -> Fact:
    if len(table.objectives) >= MAX_OBJECTIVES:
        return Note(text="The table has no room for another marker.")
    return Set.objective(table, item, text)


def uncover(now: Now, item: Objective, text: str) -> Iterator[Fact]:
    yield Progress.set(hidden_items=[each.as_json() for each in Progress.of(now()).hidden_items if each.id != item.id])
    yield _shown(now().table, item, text)


def find_items(now: Now, unit_id: str) -> Procedure[None]:
    """Let a unit notice items, and pick up those that it touches. A figure carries one at a time."""
    field = Battlefield.of(now)
    unit = field.get(unit_id)
    if not unit or unit.markers.away:
        return
    for item in Progress.of(now()).hidden_items if field.is_commanded(unit.side) else ():
        is_near = gap_to_point(unit.combatants, item.at) <= field.far(NOTICED_WITHIN)
        if is_near and not ItemFields.of(item).number and sees_point(field, unit.combatants, item.at):
            yield from uncover(now, item, f"{unit.label} notices {mid_sentence(item.label)}.")
    for item in (each for each in now().table.objectives if ItemFields.of(each).item and not each.carrier):
        gaps = {each: gap_to_point([each], item.at) for each in able_figures(unit)}
        near = (each for each, gap in gaps.items() if gap <= IN_CONTACT + EPSILON)
        if takers := [each for each in near if can_take(Battlefield.of(now), each, item)]:
            taker = min(takers, key=gaps.__getitem__)
            yield Set.objective(
                now().table, _given_to(taker, item), f"{taker.label} picks up {mid_sentence(item.label)}."
            )


def _given_to(carrier: Combatant, item: Objective) -> Objective:
    return item.model_copy(update={"carrier": carrier.id, "at": carrier.figure.at})


def can_take(field: Battlefield, combatant: Combatant, item: Objective) -> bool:
    is_an_expert = combatant.is_an_individual or combatant.has("tech", "leader") or combatant.profile.savvy >= EXPERT
    is_laden = any(each.carrier == combatant.id for each in field.table.objectives)
    has_a_free_hand = not (is_laden or combatant.is_a_vehicle or combatant.has("beast"))
    return has_a_free_hand and (is_an_expert or not ItemFields.of(item).complicated)


def check_fragile_items(now: Now) -> Procedure[None]:
    """Roll for each fragile item that was carried and is now on the ground, for whatever reason."""
    for item in (each for each in now().table.objectives if ItemFields.of(each).fragile):
        was_carried = ItemFields.of(item).was_carried
        if was_carried != bool(item.carrier):
            yield Set.objective(now().table, ItemFields(was_carried=not was_carried).on(item), "")
            if was_carried and not (yield from survives(now, "item", item.label)):
                yield taken_away(now().table, [item], f"{item.label} is broken.")


def carried_off(now: Now, item: Objective, side: Side, text: str) -> Iterator[Fact]:
    yield taken_away(now().table, [item])
    yield Progress.set(text, carried_off=Progress.of(now()).carried_off | {item.id: side})


def item_actions(now: Now, field: Battlefield, unit: Unit) -> Iterator[SpecialAction]:
    for item in carried_by(field, unit):
        carrier, name = field.combatant(str(item.carrier)), mid_sentence(item.label)
        yield SpecialAction(f"drop:{item.id}", f"Put {name} down", partial(_put_down, item=item.id), is_rare=True)
        yield task(f"hide:{item.id}", f"Hide {name}", carrier, partial(_hide_carried, item=item), is_rare=True)
        for each in field.combatants:
            is_beside = each is not carrier and field.ranges(carrier)[each.index] <= BESIDE
            if is_beside and each.side == unit.side and can_take(field, each, item):
                label, hand_over = f"Hand {name} to {each.label}", partial(_hand_over, item=item, receiver=each)
                yield SpecialAction(f"hand:{item.id}:{each.id}", label, hand_over, is_rare=True)
    is_still = not any(each.profile.moved for each in unit.combatants)
    if is_still and able_figures(unit):
        # It is on offer whether or not anything is hidden. Only what the scenario has announced makes it prominent.
        is_announced = "hidden item" in Progress.of(now()).scenario.perils
        yield SpecialAction("search", "Search here", _search, is_an_action=True, is_rare=not is_announced)


def _put_down(now: Now, unit: Unit, item: str) -> Procedure[None]:
    for each in (each for each in now().table.objectives if each.id == item):
        yield Set.objective(now().table, each.model_copy(update={"carrier": None}), f"{each.label} is put down.")


def _hand_over(now: Now, unit: Unit, item: Objective, receiver: Combatant) -> Procedure[None]:
    if Progress.of(now()).has_handed_over:
        yield Note(text=f"{item.label} has changed hands once in this phase already.")
    elif now().table.has(receiver.id):
        yield Set.objective(
            now().table, _given_to(receiver, item), f"{receiver.label} takes {mid_sentence(item.label)}."
        )
        yield Progress.set(has_handed_over=True)


def _hide_carried(now: Now, by: Combatant, item: Objective) -> Procedure[None]:
    hiding = d6(now, "hiding", "How well it is hidden", by)
    die = yield from in_secret(hiding) if by.side == "enemy" else hiding
    yield taken_away(now().table, [item], f"{by.label} hides {mid_sentence(item.label)}.")
    yield _hide(now(), item.model_copy(update={"at": by.figure.at}), max(die, 2))


def _search(now: Now, unit: Unit) -> Procedure[None]:
    """Search for hidden items. The die is rolled even if there are none, so as to give nothing away."""
    field, searchers = Battlefield.of(now), able_figures(unit)
    has_a_feral = any(each.profile.species == "Feral" for each in searchers)
    bonus = sum([len(searchers) > 1, has_a_feral, unit.includes("investigator")])
    die = yield from d6(now, "search", f"{unit.label} searches.", unit.lead)
    total = die + bonus
    reaches = {each: field.far(SEARCHED_WITHIN + each.profile.savvy) + EPSILON for each in searchers}
    findable = (item for item in Progress.of(now()).hidden_items if total >= ItemFields.of(item).number)
    found = [item for item in findable if any(gap_to_point([each], item.at) <= reaches[each] for each in searchers)]
    yield Note(text=f"{unit.label} searches, rolls {die} and scores {total}{'' if found else ', which finds nothing'}.")
    for item in found:
        yield from uncover(now, item, f"It finds {mid_sentence(item.label)}.")

"""Prices and makes the purchases that Campaign Points pay for (pages 107 and 108)."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from pydantic import JsonValue

from engine.campaign.asks import SideAction
from engine.play.asks import Choose, Option, Procedure, unless_edited
from engine.play.facts import Note
from engine.table.records import InputError
from engine.tactics.armies.designs import Design, Enlisted
from engine.tactics.armies.kinds import SKILLS
from engine.tactics.armies.library import Army
from engine.tactics.armies.organisation import of_a_platoon
from engine.tactics.campaign.records import Veteran
from engine.tactics.campaign.war import War
from engine.tactics.progress import Advantage

SKILL, RETRAINING, REFIT, CUSTOMISING, REPLACEMENT, ADDITION = 4, 2, 1, 1, 1, 3
PROMOTIONS = {"Hero": 2, "Leader": 4}
ADVANTAGES: dict[Advantage, tuple[int, str]] = {
    "Battle Support": (2, "One Support option for one battle: called on 7+, or on 8+ if it is picked in play."),
    "Battle Finesse": (1, "The Clock is rolled twice in one round, and you pick."),
    "Battle Luck": (1, "One figure's attacks are rolled twice, and you pick."),
    "Battle Initiative": (1, "You choose who goes first."),
}
Bill = dict[str, int]


def general_type(design: Design) -> str:
    template = design.template
    if template.element == "specialist":
        return "specialist"
    return "squad" if template.type == "weapon-team" else template.type


def bill_for(veteran: Veteran | None, new: Design) -> Bill:
    """Return the Campaign Points for changing a unit to a design, or for adding it if there is no unit."""
    if veteran is None or (veteran.design.kind, veteran.design.species) != (new.kind, new.species):
        if veteran and general_type(veteran.design) != general_type(new):
            raise InputError(f"a replacement must be of the same general type, which is {general_type(veteran.design)}")
        bill = {"a replacement": REPLACEMENT} if veteran else {"a new unit": ADDITION}
        old = new.model_copy(update={"skills": (), "added": (), "removed": ()})
    else:
        bill, old = {}, veteran.design
    lists = {SKILLS[each].holder for each in old.skills}
    for skill in (each for each in new.skills if each not in old.skills):
        bill[skill] = RETRAINING if SKILLS[skill].holder in lists else SKILL
    bill |= {each: price for each, price in PROMOTIONS.items() if each in new.options and each not in old.options}
    is_refitted = _equipment(old) != _equipment(new) and not (veteran and veteran.may_refit)
    swaps = max(
        (Counter(one) - Counter(two)).total() + (Counter(two) - Counter(one)).total()
        for one, two in ((old.added, new.added), (old.removed, new.removed))
    )
    bill |= {"a refit": REFIT if is_refitted else 0, "other weapons": CUSTOMISING * swaps}
    return {name: price for name, price in bill.items() if price}


def _equipment(design: Design) -> object:
    return sorted(each for each in design.options if each not in PROMOTIONS), design.armor, design.deployment


def as_earned(old: Design | None, new: Design) -> Design:
    """Mark the upgrades that were bought with Campaign Points, which add nothing to a unit's points."""
    paid_for = {*old.skills, *old.options} - {*old.earned} if old and old.kind == new.kind else {*new.options}
    upgrades = (*new.skills, *(each for each in new.options if each in PROMOTIONS))
    return new.model_copy(update={"earned": tuple(each for each in upgrades if each not in paid_for)})


def platoon_for(war: War, design: Design) -> int:
    """Return the first platoon that has room for a unit, or else a new one."""
    carriers = {each.design.transport for each in war.living}
    platoons = sorted({each.platoon for each in war.living})
    for number in platoons:
        units = [war.enlisted(each) for each in war.living if each.platoon == number and each.id not in carriers]
        is_armored = all(each.design.template.type == "vehicle" or each.carrier for each in units)
        army = Army(species=war.species, organisation="armored platoon" if is_armored else "platoon")
        if len([*of_a_platoon(army, [*units, Enlisted(design=design)])]) <= len([*of_a_platoon(army, units)]):
            return number
    return max(platoons, default=-1) + 1


def purchases(war: War) -> Iterator[SideAction]:
    for name, (price, _) in ADVANTAGES.items():
        yield SideAction(name, "Buy one", partial(_buy, war, name, price), f"{price} CP", barred=_too_dear(war, price))
    for veteran in war.units.values():
        if veteran.is_lost:
            replace, barred = partial(_replace_lost, war, veteran), _too_dear(war, REPLACEMENT)
            yield SideAction(veteran.id, "Replace it", replace, f"{REPLACEMENT} CP", "plain", barred=barred)
        elif war.points >= SKILL and _teachable(veteran.design):
            yield SideAction(veteran.id, "Gain a veteran skill", partial(_teach, war, veteran), f"{SKILL} CP", "plain")


def _too_dear(war: War, price: int) -> str:
    return f"It costs {price} CP, and you have {war.points}" if price > war.points else ""


def _buy(war: War, name: Advantage, price: int) -> Procedure[None]:
    war.advantages[name] = war.advantages.get(name, 0) + 1
    yield Note(text=f"You buy {name}{war.spend(price)}, and now have {war.advantages[name]}.")


def _replace_lost(war: War, veteran: Veteran) -> Procedure[None]:
    old = veteran.design
    options = tuple(each for each in old.options if each not in old.earned)
    veteran.design = old.model_copy(update={"skills": (), "earned": (), "options": options, "own": {}})
    veteran.is_lost, veteran.is_weakened, veteran.rest, veteran.battles, veteran.may_refit = False, False, 0, 0, True
    yield Note(text=f"{veteran.name} is replaced{war.spend(REPLACEMENT)}. You can change its weapons at no cost.")


def is_a_replacement(old: JsonValue, new: JsonValue) -> bool:
    before, after = Veteran.model_validate(old), Veteran.model_validate(new)
    fills_a_loss = before.is_lost and not after.is_lost and after.may_refit and not after.battles
    return fills_a_loss or (before.design.kind, before.design.species) != (after.design.kind, after.design.species)


def _teachable(design: Design) -> dict[str, Design]:
    lists = {*design.template.holders} - {SKILLS[each].holder for each in design.skills}
    taught = {
        each.name: as_earned(design, design.model_copy(update={"skills": (*design.skills, each.name)}))
        for each in SKILLS
        if each.holder in lists
    }
    faults = len([*design.faults()])
    return {name: each for name, each in taught.items() if len([*each.faults()]) <= faults}


def _teach(war: War, veteran: Veteran) -> Procedure[None]:
    skills = (
        Option(key=name, label=name, detail=SKILLS[name].summary, rank="plain" if number else "main")
        for number, name in enumerate(_teachable(veteran.design))
    )
    prompt, options = f"Which skill does {veteran.name} gain?", (*skills, Option(key="none", label="Cancel"))
    reply = yield from unless_edited(Choose(key="skill", prompt=prompt, options=options))
    if design := _teachable(veteran.design).get(reply or ""):
        veteran.design = design
        yield Note(text=f"{veteran.name} gains {reply}{war.spend(SKILL)}.")

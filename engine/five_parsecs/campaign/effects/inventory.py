"""The effects that change Credits and items."""

from functools import partial

from engine.campaign.asks import amount_of, pick
from engine.five_parsecs.campaign.effect_context import EffectContext, EffectFunction, pick_at_random
from engine.five_parsecs.campaign.state import MAX_CREW
from engine.five_parsecs.campaign.tables import FINDS
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted

REPAIR_COST = 3
WEAPON_TABLES = {"Low-Tech": "low-tech", "Military": "military", "Hi-Tech": "hi-tech"}


def _credits(context: EffectContext, credits: int) -> Procedure[None]:
    yield context.campaign.add_credits(credits)


def _bill(context: EffectContext, credits: int) -> Procedure[None]:
    yield context.campaign.add_credits(-credits)


def _roll(context: EffectContext, kind: str) -> Procedure[None]:
    yield from context.roll_on(kind)


def _trade(context: EffectContext, _: int) -> Procedure[None]:
    yield from context.roll_on("trade", as_a_job=True)


def _item(context: EffectContext, name: str, **fields: int) -> Procedure[None]:
    item = context.campaign.add(name, context.recipient, **fields)
    where = f"For {context.recipient.name}" if context.recipient and item.holder else "Into the stash"
    yield Note(text=f"{where}: {item.label}.")


def _find(context: EffectContext, table: str, **fields: int) -> Procedure[None]:
    yield from _item(context, (yield from FINDS[table].roll()).name, **fields)


def _relics(context: EffectContext, count: int) -> Procedure[None]:
    for _ in range(count):
        context.campaign.add("alien relic")
    yield Note(text=f"Into the stash: {counted(count, 'alien relic')}.")


def _weapons(context: EffectContext, state: str) -> Procedure[None]:
    encounter = context.campaign.encounter
    default = "Military" if encounter and encounter.opposition and encounter.opposition.tough else "Low-Tech"
    table = yield from pick("weapon table", "Two weapons. Which table fits best?", WEAPON_TABLES, suggested=default)
    for _ in range(2):
        yield from _find(context, table, repair_cost=REPAIR_COST if state == "broken" else 0)


def _free_wages(context: EffectContext, count: int) -> Procedure[None]:
    context.campaign.free_wages = total = min(context.campaign.free_wages + count, MAX_CREW)
    yield Note(text=f"At the next upkeep, {'the crew' if total == MAX_CREW else total} will need no pay.")


def _hosts(context: EffectContext, _: int) -> Procedure[None]:
    context.campaign.is_hosted = True
    yield Note(text="The next upkeep is free, if you stay on this world.")


def _tip(context: EffectContext, credits: int) -> Procedure[None]:
    context.campaign.diary.tip += credits
    yield Note(text=f"An Opportunity mission this turn pays {counted(context.campaign.diary.tip, 'Credit')} more.")


def _long_shot(context: EffectContext, needs: int) -> Procedure[None]:
    die = yield from one_die("bargain", f"The bargain pays off on a {needs}.", needs=needs)
    yield Note(text=f"A {die}: it {'pays off' if die >= needs else 'comes to little'}.")
    yield from context.apply({"roll": "loot"} if die >= needs else {"credits": 1})


def _lose_item(context: EffectContext, where: str) -> Procedure[None]:
    holders = (context.who.id, None) if where == "carried or stashed" else (context.who.id,)
    items = [item for item in context.tradable("item") if where == "anywhere" or item.holder in holders]
    if items:
        yield context.campaign.discard(
            (yield from pick("lose", "What is lost?", context.campaign.labelled(items))), "Lost"
        )
    else:
        yield Note(text="There is nothing to lose.")


def _tax(context: EffectContext, count: int) -> Procedure[None]:
    campaign = context.campaign
    main_options = {"Pay 1D6 Credits": "pay"}
    main_options |= {f"Give up {count} items": "items"} if len(context.tradable("item")) >= count else {}
    favors = {f"Call in the {item.name}": item for item in campaign.goods_for("bail")}
    way = yield from pick(
        "tax", "Taxes are due.", main_options | favors, f"You have {counted(campaign.credits, 'Credit')}."
    )
    if not isinstance(way, str):
        yield campaign.use_up(way)
    elif way == "pay":
        yield from _bill(context, int((yield from amount_of("1D6", "the tax"))))
    else:
        yield from context.apply({"lose_item": ("anywhere",) * count})


def _malfunction(context: EffectContext, _: int) -> Procedure[None]:
    campaign = context.campaign
    if not (items := [item for item in campaign.stash if not item.is_destroyed]):
        yield Note(text="There is nothing in the stash to break.")
        return
    item = yield from pick_at_random(items, "Which item of the stash")
    kits = {f"Use the {kit.name}": kit for kit in campaign.goods_for("protection") if kit is not item}
    if kit := (yield from pick("malfunction", f"It is the {item.title}.", kits | {"Let it go": None})):
        yield campaign.discard(kit, f"Used up to save the {item.title}")
    else:
        item.is_destroyed = True
        yield Note(text=f"Destroyed: the {item.title}. A fixer or spare parts can mend it.")


def _mend(context: EffectContext, _: int) -> Procedure[None]:
    if damaged := context.campaign.labelled(item for item in context.campaign.available_items if not item.works):
        item = yield from pick("mend", "Mend what?", damaged)
        item.repair_cost, item.is_destroyed = 0, False
        yield Note(text=f"Mended: the {item.title}.")


def _duplicate(context: EffectContext, _: int) -> Procedure[None]:
    if originals := context.campaign.labelled(context.tradable("item")):
        item = yield from pick("copy", "Copy what?", originals)
        yield from _item(context, **item.model_dump(exclude={"id", "holder"}))


EFFECTS: dict[str, EffectFunction] = {
    "credits": _credits,
    "bill": _bill,
    "roll": _roll,
    "trade": _trade,
    "item": _item,
    "broken_item": partial(_item, repair_cost=REPAIR_COST),
    "find": _find,
    "find_broken": partial(_find, repair_cost=REPAIR_COST),
    "relics": _relics,
    "weapons": _weapons,
    "free_wages": _free_wages,
    "hosts": _hosts,
    "tip": _tip,
    "long_shot": _long_shot,
    "lose_item": _lose_item,
    "tax": _tax,
    "malfunction": _malfunction,
    "mend": _mend,
    "duplicate": _duplicate,
}

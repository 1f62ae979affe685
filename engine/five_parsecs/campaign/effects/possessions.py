"""Effects on Credits and things."""

from functools import partial

from engine.campaign.asking import amount_of, pick
from engine.five_parsecs.campaign.ledger import MAX_CREW
from engine.five_parsecs.campaign.occasion import Effect, Occasion, at_random
from engine.five_parsecs.campaign.tables import FINDS
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted

REPAIR_COST = 3
WEAPON_TABLES = {"Low-Tech": "low-tech", "Military": "military", "Hi-Tech": "hi-tech"}


def _credits(at: Occasion, credits: int) -> Procedure[None]:
    yield at.books.earn(credits)


def _bill(at: Occasion, credits: int) -> Procedure[None]:
    yield at.books.earn(-credits)


def _roll(at: Occasion, kind: str) -> Procedure[None]:
    yield from at.roll_on(kind)


def _trade(at: Occasion, _: int) -> Procedure[None]:
    yield from at.roll_on("trade", as_a_job=True)


def _item(at: Occasion, name: str, **fields: int) -> Procedure[None]:
    thing = at.books.add(name, at.bearer, **fields)
    yield Note(text=f"{f'For {at.bearer.name}' if at.bearer and thing.holder else 'Into the stash'}: {thing.label}.")


def _find(at: Occasion, table: str, **fields: int) -> Procedure[None]:
    yield from _item(at, (yield from FINDS[table].roll()).name, **fields)


def _relics(at: Occasion, count: int) -> Procedure[None]:
    for _ in range(count):
        at.books.add("alien relic")
    yield Note(text=f"Into the stash: {counted(count, 'alien relic')}.")


def _weapons(at: Occasion, state: str) -> Procedure[None]:
    encounter = at.books.encounter
    usual = "Military" if encounter and encounter.opposition and encounter.opposition.tough else "Low-Tech"
    table = yield from pick("weapon table", "Two weapons. Which table fits best?", WEAPON_TABLES, suggested=usual)
    for _ in range(2):
        yield from _find(at, table, repair_cost=REPAIR_COST if state == "broken" else 0)


def _free_wages(at: Occasion, count: int) -> Procedure[None]:
    at.books.free_wages = total = min(at.books.free_wages + count, MAX_CREW)
    yield Note(text=f"At the next upkeep, {'the crew' if total == MAX_CREW else total} will need no pay.")


def _hosts(at: Occasion, _: int) -> Procedure[None]:
    at.books.is_hosted = True
    yield Note(text="The next upkeep is free, if you stay on this world.")


def _tip(at: Occasion, credits: int) -> Procedure[None]:
    at.books.diary.tip += credits
    yield Note(text=f"An Opportunity mission this turn pays {counted(at.books.diary.tip, 'Credit')} more.")


def _long_shot(at: Occasion, needs: int) -> Procedure[None]:
    die = yield from one_die("bargain", f"The bargain pays off on a {needs}.", needs=needs)
    yield Note(text=f"A {die}: it {'pays off' if die >= needs else 'comes to little'}.")
    yield from at.apply({"roll": "loot"} if die >= needs else {"credits": 1})


def _lose_item(at: Occasion, where: str) -> Procedure[None]:
    holders = (at.who.id, None) if where == "carried or stashed" else (at.who.id,)
    things = [thing for thing in at.tradable("item") if where == "anywhere" or thing.holder in holders]
    if things:
        yield at.books.discard((yield from pick("lose", "What is lost?", at.books.labelled(things))), "Lost")
    else:
        yield Note(text="There is nothing to lose.")


def _tax(at: Occasion, items: int) -> Procedure[None]:
    books = at.books
    ways = {"Pay 1D6 Credits": "pay"}
    ways |= {f"Give up {items} items": "items"} if len(at.tradable("item")) >= items else {}
    favors = {f"Call in the {thing.name}": thing for thing in books.serving("bail")}
    way = yield from pick("tax", "Taxes are due.", ways | favors, f"You have {counted(books.credits, 'Credit')}.")
    if not isinstance(way, str):
        yield books.use_up(way)
    elif way == "pay":
        yield from _bill(at, int((yield from amount_of("1D6", "the tax"))))
    else:
        yield from at.apply({"lose_item": ("anywhere",) * items})


def _malfunction(at: Occasion, _: int) -> Procedure[None]:
    books = at.books
    if not (things := [thing for thing in books.stash if not thing.is_destroyed]):
        yield Note(text="There is nothing in the stash to break.")
        return
    thing = yield from at_random(things, "Which item of the stash")
    kits = {f"Use the {kit.name}": kit for kit in books.serving("protection") if kit is not thing}
    if kit := (yield from pick("malfunction", f"It is the {thing.title}.", kits | {"Let it go": None})):
        yield books.discard(kit, f"Used up to save the {thing.title}")
    else:
        thing.is_destroyed = True
        yield Note(text=f"Destroyed: the {thing.title}. A fixer or spare parts can mend it.")


def _mend(at: Occasion, _: int) -> Procedure[None]:
    if damaged := at.books.labelled(thing for thing in at.books.at_hand if not thing.works):
        thing = yield from pick("mend", "Mend what?", damaged)
        thing.repair_cost, thing.is_destroyed = 0, False
        yield Note(text=f"Mended: the {thing.title}.")


def _duplicate(at: Occasion, _: int) -> Procedure[None]:
    if originals := at.books.labelled(at.tradable("item")):
        thing = yield from pick("copy", "Copy what?", originals)
        yield from _item(at, **thing.model_dump(exclude={"id", "holder"}))


EFFECTS: dict[str, Effect] = {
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

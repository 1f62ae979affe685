"""Who carries what (page 35)."""

from collections.abc import Iterator
from functools import partial

from engine.campaign.asking import Deed, pick
from engine.five_parsecs.campaign.deeds import aboard_ship
from engine.five_parsecs.campaign.ledger import MAX_CARRIED, Ledger
from engine.five_parsecs.campaign.records import MAX_FITTINGS, Character, Thing
from engine.five_parsecs.figures.weapons import FITTINGS
from engine.five_parsecs.muster.characters import worth
from engine.play.asks import Option, Procedure, Rank
from engine.play.facts import Note
from engine.play.wording import listed

SHARE = "Share out the stash"


def equip(books: Ledger) -> Procedure[bool]:
    unarmed = [each.name for each in books.fit if not books.profile(each).arms]
    can_arm = unarmed and _next_share(books)
    reply = yield from aboard_ship(
        books,
        "Hand out the equipment.",
        [Option(key="ready", label="Ready", rank="plain" if can_arm else "main")],
        handing_over(books, "main" if can_arm else "plain"),
        hint="Tap an item to give it to someone, fit it or use it.",
        warnings=(f"With no weapon: {listed(unarmed)}.",) if unarmed else (),
    )
    return reply is not None


def handing_over(books: Ledger, sharing: Rank = "plain") -> Iterator[Deed]:
    if _next_share(books):
        yield Deed(None, SHARE, partial(share_out, books), "To whoever can use it best", sharing)
    things, takers = books.loose, _takers(books)
    for thing in things:
        if not thing.is_bound:
            for each in (each for each in takers if each.id != thing.holder):
                yield Deed(thing.id, f"Give to {each.name}", partial(_give, thing, each))
            if thing.holder:
                yield Deed(thing.id, "Put in the stash", partial(_give, thing, None))
        if weapons := _suited(thing, things):
            detail = "For good" if FITTINGS[thing.name].is_permanent else ""
            yield Deed(thing.id, "Fit to a weapon", partial(_fit, books, thing, weapons), detail)
        for name in (name for name in thing.fittings if not FITTINGS[name].is_permanent):
            yield Deed(thing.id, f"Take off the {name}", partial(_unfit, books, thing, name))


def share_out(books: Ledger) -> Procedure[None]:
    """A better gun sends a worse one of its kind back to the stash, and so on to someone else."""
    while share := _next_share(books):
        thing, taker = share
        guns = _guns(books, taker) if _is_a_gun(thing) else []
        worse = [old for old in guns if not old.is_bound and _is_a_pistol(old) == _is_a_pistol(thing)]
        for old in worse:
            old.holder = None
        yield from _give(thing, taker, *worse)


def _takers(books: Ledger) -> list[Character]:
    settled = (each for each in books.aboard if each.id not in books.diary.recruits)
    return [each for each in settled if len(books.carried_by(each)) < MAX_CARRIED]


def _is_a_gun(thing: Thing) -> bool:
    return bool(thing.works and thing.weapon and worth(thing.weapon)[0])


def _is_a_pistol(thing: Thing) -> bool:
    return bool(thing.weapon and "pistol" in thing.weapon.traits)


def _guns(books: Ledger, character: Character) -> list[Thing]:
    return list(filter(_is_a_gun, books.carried_by(character)))


def _next_share(books: Ledger) -> tuple[Thing, Character] | None:
    takers = [each for each in _takers(books) if each.is_fit]
    firepower = {
        each.id: max((worth(gun.weapon) for gun in _guns(books, each)), default=worth(None)) for each in takers
    }
    for thing in sorted(
        (each for each in books.stash if each.works), key=lambda each: worth(each.weapon), reverse=True
    ):
        if _is_a_gun(thing):
            wanting = [each for each in takers if firepower[each.id] < worth(thing.weapon)]
            wanting.sort(key=lambda each: (firepower[each.id], -each.combat_skill))
        else:
            wanting = [each for each in takers if _could_use(books, each, thing)]
            wanting.sort(key=lambda each: (firepower[each.id][0] and bool(thing.weapon), len(books.carried_by(each))))
        if wanting:
            return thing, wanting[0]
    return None


def _could_use(books: Ledger, character: Character, thing: Thing) -> bool:
    """What cannot be undone is left to the player."""
    carried = books.carried_by(character)
    if any(thing.name in (each.name, *each.fittings) for each in carried):
        return False
    if weapon := thing.weapon:
        return "melee" not in weapon.traits or not any(
            each.weapon and "melee" in each.weapon.traits for each in carried
        )
    if thing.name in FITTINGS:
        return not FITTINGS[thing.name].is_permanent and bool(_suited(thing, carried))
    return bool(thing.gear and (thing.gear.effects or thing.gear.use) and not thing.gear.implanted)


def _suited(fitting: Thing, things: list[Thing]) -> list[Thing]:
    if not (fitting.works and fitting.name in FITTINGS):
        return []
    kind = FITTINGS[fitting.name]
    weapons = [each for each in things if each.weapon and kind.suits(each.weapon) and len(each.fittings) < MAX_FITTINGS]
    weapons = [each for each in weapons if kind.is_permanent or kind.name not in each.fittings]
    return [each for each in weapons if each.holder == fitting.holder or not fitting.is_bound]


def _give(thing: Thing, taker: Character | None, *replaced: Thing) -> Procedure[None]:
    thing.holder = taker.id if taker else None
    exchange = f", in place of the {listed([old.label for old in replaced])}" if replaced else ""
    yield Note(text=f"{f'For {taker.name}' if taker else 'Into the stash'}: {thing.label}{exchange}.")


def _fit(books: Ledger, fitting: Thing, weapons: list[Thing]) -> Procedure[None]:
    weapon = yield from pick("fit", f"Fit the {fitting.name} to what?", books.labelled(weapons))
    note = books.discard(fitting, f"Fitted to the {weapon.title}")
    weapon.fittings += (fitting.name,)
    yield note


def _unfit(books: Ledger, weapon: Thing, name: str) -> Procedure[None]:
    weapon.fittings = tuple(each for each in weapon.fittings if each != name)
    books.add(name, books.characters.get(weapon.holder or ""))
    yield Note(text=f"Taken off the {weapon.title}: the {name}.")

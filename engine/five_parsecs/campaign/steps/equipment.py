"""Lets the player hand out and fit equipment (page 35)."""

from collections.abc import Iterator
from functools import partial

from engine.campaign.asks import SideAction, pick
from engine.five_parsecs.campaign.records import MAX_FITTINGS, Character, InventoryItem
from engine.five_parsecs.campaign.ship_actions import ask_with_ship_actions
from engine.five_parsecs.campaign.state import MAX_CARRIED, CrewCampaign
from engine.five_parsecs.figures.weapons import FITTINGS
from engine.five_parsecs.muster.characters import rating
from engine.play.asks import Option, Procedure, Rank
from engine.play.facts import Note
from engine.play.wording import listed

SHARE = "Share out the stash"


def equip(campaign: CrewCampaign) -> Procedure[bool]:
    unarmed = [each.name for each in campaign.fit if not campaign.profile(each).usable_weapons]
    can_arm = unarmed and _next_handout(campaign)
    reply = yield from ask_with_ship_actions(
        campaign,
        "Hand out the equipment.",
        [Option(key="ready", label="Ready", rank="plain" if can_arm else "main")],
        equipment_actions(campaign, "main" if can_arm else "plain"),
        hint="Tap an item to give it to someone, fit it or use it.",
        warnings=(f"With no weapon: {listed(unarmed)}.",) if unarmed else (),
    )
    return reply is not None


def equipment_actions(campaign: CrewCampaign, sharing: Rank = "plain") -> Iterator[SideAction]:
    if _next_handout(campaign):
        yield SideAction(
            None, SHARE, partial(share_out, campaign), "Each item goes to whoever can use it best", sharing
        )
    items, recipients = campaign.transferable_items, _recipients(campaign)
    for item in items:
        if not item.is_bound:
            for each in (each for each in recipients if each.id != item.holder):
                yield SideAction(item.id, f"Give to {each.name}", partial(_give, item, each))
            if item.holder:
                yield SideAction(item.id, "Put in the stash", partial(_give, item, None))
        if weapons := _suitable_weapons(item, items):
            detail = "It cannot be taken off again" if FITTINGS[item.name].is_permanent else ""
            yield SideAction(item.id, "Fit to a weapon", partial(_fit, campaign, item, weapons), detail)
        for name in (name for name in item.fittings if not FITTINGS[name].is_permanent):
            yield SideAction(item.id, f"Take off the {name}", partial(_unfit, campaign, item, name))


def share_out(campaign: CrewCampaign) -> Procedure[None]:
    """Give the stash's items to those who can use them. A gun that is replaced is passed on in its turn."""
    while share := _next_handout(campaign):
        item, recipient = share
        guns = _guns(campaign, recipient) if _is_a_gun(item) else []
        worse = [old for old in guns if not old.is_bound and old.has_trait("pistol") == item.has_trait("pistol")]
        for old in worse:
            old.holder = None
        yield from _give(item, recipient, *worse)


def _recipients(campaign: CrewCampaign) -> list[Character]:
    settled = (each for each in campaign.aboard if each.id not in campaign.diary.recruits)
    return [each for each in settled if len(campaign.carried_by(each)) < MAX_CARRIED]


def _is_a_gun(item: InventoryItem) -> bool:
    return bool(item.works and item.weapon and rating(item.weapon)[0])


def _guns(campaign: CrewCampaign, character: Character) -> list[InventoryItem]:
    return list(filter(_is_a_gun, campaign.carried_by(character)))


def _next_handout(campaign: CrewCampaign) -> tuple[InventoryItem, Character] | None:
    """Find the best item in the stash that somebody can use, and who needs it most."""
    recipients = [each for each in _recipients(campaign) if each.is_fit]
    firepower = {
        each.id: max((rating(gun.weapon) for gun in _guns(campaign, each)), default=rating(None)) for each in recipients
    }
    working = [each for each in campaign.stash if each.works]
    for item in sorted(working, key=lambda each: rating(each.weapon), reverse=True):
        if _is_a_gun(item):
            wanting = [each for each in recipients if firepower[each.id] < rating(item.weapon)]
            wanting.sort(key=lambda each: (firepower[each.id], -each.combat_skill))
        else:
            wanting = [each for each in recipients if _could_use(campaign, each, item)]
            wanting.sort(key=lambda each: (firepower[each.id][0] and bool(item.weapon), len(campaign.carried_by(each))))
        if wanting:
            return item, wanting[0]
    return None


def _could_use(campaign: CrewCampaign, character: Character, item: InventoryItem) -> bool:
    """Say whether sharing out may give the item to the character. Permanent choices are left to the player."""
    carried = campaign.carried_by(character)
    if any(item.name in (each.name, *each.fittings) for each in carried):
        return False
    if item.weapon:
        return not (item.has_trait("melee") and any(each.has_trait("melee") for each in carried))
    if item.name in FITTINGS:
        return not FITTINGS[item.name].is_permanent and bool(_suitable_weapons(item, carried))
    return bool(item.gear and (item.gear.effects or item.gear.use) and not item.gear.implanted)


def _suitable_weapons(fitting: InventoryItem, items: list[InventoryItem]) -> list[InventoryItem]:
    if not (fitting.works and fitting.name in FITTINGS):
        return []
    kind = FITTINGS[fitting.name]
    weapons = [each for each in items if each.weapon and kind.suits(each.weapon) and len(each.fittings) < MAX_FITTINGS]
    weapons = [each for each in weapons if kind.is_permanent or kind.name not in each.fittings]
    return [each for each in weapons if each.holder == fitting.holder or not fitting.is_bound]


def _give(item: InventoryItem, recipient: Character | None, *replaced: InventoryItem) -> Procedure[None]:
    item.holder = recipient.id if recipient else None
    exchange = f", in place of the {listed([old.label for old in replaced])}" if replaced else ""
    yield Note(text=f"{f'For {recipient.name}' if recipient else 'Into the stash'}: {item.label}{exchange}.")


def _fit(campaign: CrewCampaign, fitting: InventoryItem, weapons: list[InventoryItem]) -> Procedure[None]:
    weapon = yield from pick("fit", f"Fit the {fitting.name} to what?", campaign.labelled(weapons))
    note = campaign.discard(fitting, f"Fitted to the {weapon.title}")
    weapon.fittings += (fitting.name,)
    yield note


def _unfit(campaign: CrewCampaign, weapon: InventoryItem, name: str) -> Procedure[None]:
    weapon.fittings = tuple(each for each in weapon.fittings if each != name)
    campaign.add(name, campaign.characters.get(weapon.holder or ""))
    yield Note(text=f"Taken off the {weapon.title}: the {name}.")

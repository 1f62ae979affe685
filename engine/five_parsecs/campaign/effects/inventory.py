"""The effects that change Credits and items."""

from functools import partialmethod

from engine.campaign.asks import amount_of, pick
from engine.five_parsecs.campaign.effect_context import EffectContext, pick_at_random
from engine.five_parsecs.campaign.records import InventoryItem
from engine.five_parsecs.campaign.state import MAX_CREW
from engine.five_parsecs.campaign.tables import FINDS
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted

REPAIR_COST = 3
WEAPON_TABLES = {"Low-Tech": "low-tech", "Military": "military", "Hi-Tech": "hi-tech"}


class InventoryEffects(EffectContext):
    def credits(self, credits: int) -> Procedure[None]:
        yield self.campaign.add_credits(credits)

    def bill(self, credits: int) -> Procedure[None]:
        yield self.campaign.add_credits(-credits)

    def roll(self, kind: str) -> Procedure[None]:
        return self.roll_on(kind)

    def trade(self, _: int) -> Procedure[None]:
        return self.roll_on("trade", as_a_job=True)

    def item(self, name: str, **fields: int) -> Procedure[None]:
        item = self.campaign.add(name, self.recipient, **fields)
        where = f"For {self.recipient.name}" if self.recipient and item.holder else "Into the stash"
        yield Note(text=f"{where}: {item.label}.")

    def find(self, table: str, **fields: int) -> Procedure[None]:
        yield from self.item((yield from FINDS[table].roll()).name, **fields)

    broken_item = partialmethod(item, repair_cost=REPAIR_COST)
    find_broken = partialmethod(find, repair_cost=REPAIR_COST)

    def relics(self, count: int) -> Procedure[None]:
        for _ in range(count):
            self.campaign.add("alien relic")
        yield Note(text=f"Into the stash: {counted(count, 'alien relic')}.")

    def weapons(self, state: str) -> Procedure[None]:
        encounter = self.campaign.encounter
        default = "Military" if encounter and encounter.opposition and encounter.opposition.tough else "Low-Tech"
        table = yield from pick(
            "weapon table",
            "You find two weapons. Which table suits the enemy that had them?",
            WEAPON_TABLES,
            suggested=default,
        )
        for _ in range(2):
            yield from self.find(table, repair_cost=REPAIR_COST if state == "broken" else 0)

    def free_wages(self, count: int) -> Procedure[None]:
        self.campaign.free_wages = total = min(self.campaign.free_wages + count, MAX_CREW)
        yield Note(
            text=f"At the next upkeep, {'the crew' if total == MAX_CREW else f'{total} of the crew'} will need no pay."
        )

    def hosts(self, _: int) -> Procedure[None]:
        self.campaign.is_hosted = True
        yield Note(text="The next upkeep is free, if you stay on this world.")

    def tip(self, credits: int) -> Procedure[None]:
        self.campaign.diary.tip += credits
        yield Note(text=f"An Opportunity mission this turn pays {counted(self.campaign.diary.tip, 'Credit')} more.")

    def long_shot(self, needs: int) -> Procedure[None]:
        die = yield from one_die("bargain", f"The bargain pays off on a {needs}.", needs=needs)
        yield Note(
            text=f"The bargain {'pays off' if die >= needs else 'comes to little'} (rolled {die}, needing {needs})."
        )
        yield from self.roll("loot") if die >= needs else self.credits(1)

    def lose_item(self, where: str) -> Procedure[None]:
        holders = (self.who.id, None) if where == "carried or stashed" else (self.who.id,)
        items = [item for item in self.tradable("item") if where == "anywhere" or item.holder in holders]
        if items:
            lost = yield from pick("lose", "Which item do you lose?", self.campaign.labelled(items))
            yield self.campaign.discard(lost, "Lost")
        else:
            yield Note(text="There is no item that could be lost.")

    def tax(self, count: int) -> Procedure[None]:
        campaign = self.campaign
        ways: dict[str, str | InventoryItem] = {"Pay 1D6 Credits": "pay"}
        if len(self.tradable("item")) >= count:
            ways[f"Give up {count} items"] = "items"
        ways |= {f"Call in the {item.name}": item for item in campaign.goods_for("bail")}
        way = yield from pick("tax", "Taxes are due.", ways, campaign.balance)
        if not isinstance(way, str):
            yield campaign.use_up(way)
        elif way == "pay":
            yield from self.bill(int((yield from amount_of("1D6", "the tax"))))
        else:
            yield from self.apply({"lose_item": ("anywhere",) * count})

    def malfunction(self, _: int) -> Procedure[None]:
        campaign = self.campaign
        if not (items := [item for item in campaign.stash if not item.is_destroyed]):
            yield Note(text="There is nothing in the stash to break.")
            return
        item = yield from pick_at_random(items, "Which item of the stash")
        kits = {f"Use the {kit.name}": kit for kit in campaign.goods_for("protection") if kit is not item}
        if kit := (
            yield from pick("malfunction", f"The {item.title} is about to be destroyed.", kits | {"Let it go": None})
        ):
            yield campaign.discard(kit, f"Used up to save the {item.title}")
        else:
            item.is_destroyed = True
            yield Note(text=f"Destroyed: the {item.title}. A fixer or spare parts can mend it.")

    def mend(self, _: int) -> Procedure[None]:
        if damaged := self.campaign.labelled(item for item in self.campaign.available_items if not item.works):
            item = yield from pick("mend", "Which item do you mend?", damaged)
            item.repair_cost, item.is_destroyed = 0, False
            yield Note(text=f"Mended: the {item.title}.")

    def duplicate(self, _: int) -> Procedure[None]:
        if originals := self.campaign.labelled(self.tradable("item")):
            item = yield from pick("copy", "Which item do you copy?", originals)
            yield from self.item(**item.model_dump(exclude={"id", "holder"}))

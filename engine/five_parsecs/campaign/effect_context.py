"""Applies the effects of a table's entry or of using an item."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from engine.campaign.asks import amount_of, pick
from engine.five_parsecs.campaign.records import Character, InventoryItem
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.tables import CHARTS, FINDS, Recipient, TableEntry
from engine.five_parsecs.figures.items import Effect
from engine.five_parsecs.muster.characters import Effects
from engine.play.asks import Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted, first_that_holds

T = TypeVar("T")

DECLINE = "No, thank you"
ROLLS_TWICE: dict[str, Effect] = {"trade": "trades_twice", "exploration": "explores_twice"}
OFFICIAL_ENEMIES = "Enforcers", "Secret agents", "Black ops", "Guild troops"
"""The Enemies that count as authorities."""


@dataclass(frozen=True)
class EffectContext:
    """The campaign and the character that effects apply to. The subclasses in `effects/` define the effects."""

    campaign: CrewCampaign
    who: Character
    recipient: Character | None = None
    """The character who gets any item that is found. With None, items go into the stash."""
    using: InventoryItem | None = None

    def apply(self, does: Effects) -> Procedure[None]:
        """Call each effect's method with its value, or once with each of its values. Any dice are rolled first."""
        for name, values in does.items():
            for value in values if isinstance(values, tuple) else [values]:
                yield from getattr(self, name)((yield from amount_of(value, name.replace("_", " "))))

    def roll_on(self, kind: str, *, as_a_job: bool = False) -> Procedure[None]:
        chart, rolls = CHARTS[kind], 2 if as_a_job and self.campaign.effect(self.who, ROLLS_TWICE[kind]) else 1
        whose = f"{self.who.name}'s {kind}" if as_a_job or kind == "character event" else kind.capitalize()
        dice = yield from Roll(key=kind, prompt=f"{whose}: roll D100.", count=rolls, sides=100)
        choices = {chart.at(die).name.capitalize(): die for die in dice}
        die = yield from pick("either", f"{self.who.name} rolls twice. Which result do you keep?", choices)
        yield Note(text=f"{whose} (rolled {die}): {chart.at(die).name}.")
        yield from self.play(chart.at(die))

    def play(self, entry: TableEntry, *, is_suggested: bool = True) -> Procedure[None]:
        """Apply an entry. If it is an offer, ask first, and again for as many times as it can be taken."""
        if not entry.offer:
            yield from self.apply(entry.does)
            return
        price = f" for {counted(entry.cost, 'Credit')}" if entry.cost else ""
        choices = {f"{entry.offer}{price}": True, DECLINE: False}
        for number in range(entry.times):
            if missing_requirement := self.missing_requirement(entry):
                if number == 0:
                    yield Note(text=f"You cannot take that up without {missing_requirement}.")
                return
            hint = self.campaign.balance if entry.cost else ""
            upkeep = len(self.campaign.crew) if entry.cost else 0
            is_cheap = not entry.swaps and self.campaign.credits - entry.cost >= upkeep
            suggested = None if is_suggested and is_cheap and number == 0 else DECLINE
            if not (yield from pick("offer", f"{entry.name.capitalize()}.", choices, hint, suggested)):
                return
            yield from self.take(entry)

    def missing_requirement(self, entry: TableEntry) -> str | None:
        """Name the first of the entry's requirements that the crew does not meet, or return None."""
        campaign = self.campaign
        has: dict[str, Callable[[], object]] = {
            "damage": lambda: any(not item.works for item in campaign.available_items),
            "another item": lambda: self.tradable("item"),
            "a berth": lambda: campaign.has_room_in_crew,
            "an official Enemy": lambda: any(enemy.name in OFFICIAL_ENEMIES for enemy in campaign.current_enemies),
        }
        unmet = {
            counted(entry.cost, "Credit"): entry.cost > campaign.credits,
            "something broken" if entry.needs == "damage" else f"{entry.needs}": entry.needs and not has[entry.needs](),
            f"a spare {entry.swaps}": entry.swaps and not self.tradable(entry.swaps),
            "someone whom it would help": entry.whom and not self.candidates(entry.whom),
            "waiting for the next turn": entry.once_a_turn and entry.name in campaign.diary.done,
        }
        return first_that_holds(unmet)

    def take(self, entry: TableEntry) -> Procedure[None]:
        """Pay the entry's price, use up the item that is being used, and apply the entry's effects."""
        campaign, context = self.campaign, self
        if entry.whom and (candidates := self.candidates(entry.whom)):
            context = replace(self, who=(yield from pick_character("Who is it for?", candidates)))
        if entry.swaps and (items := self.tradable(entry.swaps)):
            yield campaign.discard(
                (yield from pick("swap", "Which item do you give up?", campaign.labelled(items))), "Given up"
            )
        if entry.cost:
            yield campaign.add_credits(-entry.cost)
        if self.using:
            if entry.once_a_turn:
                campaign.diary.done += (entry.name,)
            yield campaign.use_up(self.using)
        yield from context.apply(entry.does)

    def tradable(self, kind: str) -> list[InventoryItem]:
        """List the items of that kind that can be given up, with those in the stash first."""
        items = [item for item in self.campaign.transferable_items if item.is_tradable and item is not self.using]
        suits = {"weapon": lambda item: item.weapon, "artifact": lambda item: item.name in FINDS["artifact"]}
        return sorted(filter(suits.get(kind, bool), items), key=lambda item: bool(item.holder))

    def candidates(self, whom: Recipient) -> list[Character]:
        suits: dict[Recipient, Callable[[Character], object]] = {
            "anyone": bool,
            "learner": lambda each: not self.campaign.effect(each, "gains_no_xp"),
            "sick": lambda each: each.sick_bay,
            "advanced": lambda each: each.advances,
        }
        return list(filter(suits[whom], self.campaign.aboard))


def pick_character(prompt: str, characters: Iterable[Character]) -> Procedure[Character]:
    return pick("whom", prompt, {each.name: each for each in characters})


def pick_at_random(choices: Sequence[T], question: str) -> Procedure[T]:
    if len(choices) == 1:
        return choices[0]
    names = (str(getattr(each, "label", getattr(each, "name", each))) for each in choices)
    prompt = f"{question}: {', '.join(f'{face} for {name}' for face, name in enumerate(names, 1))}."
    return choices[(yield from one_die("at random", prompt, sides=len(choices))) - 1]

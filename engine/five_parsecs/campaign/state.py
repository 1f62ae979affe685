"""The state of a crew's campaign. Most methods that change it return the note for the journal."""

from collections.abc import Iterable, Iterator
from typing import Literal

from engine.campaign.names import WORLDS, Names
from engine.campaign.state import MAX_TEXT, CampaignState
from engine.five_parsecs.campaign.records import (
    MAX_SCORE,
    MIN_SCORES,
    Character,
    Encounter,
    Enemy,
    Friend,
    InventoryItem,
    Offer,
    Patron,
    TurnState,
)
from engine.five_parsecs.campaign.tables import FINDS, Purpose
from engine.five_parsecs.figures.items import Effect
from engine.five_parsecs.figures.profile import Profile, Sheet, figure_fields
from engine.five_parsecs.figures.weapons import FITTINGS
from engine.five_parsecs.muster.characters import ABILITIES, Ability
from engine.five_parsecs.muster.new_figures import unused_name
from engine.five_parsecs.options import Options
from engine.five_parsecs.report import Report
from engine.play.facts import Note
from engine.play.fields import checked_fields
from engine.play.forms import form_field
from engine.play.settings import fields_in_group
from engine.play.wording import counted, listed

MAX_CREW = 30
MAX_CARRIED = 12
FIRST_WORLD = "World 1"

Step = Literal[
    "founding",
    "crew",
    "new turn",
    "travel",
    "upkeep",
    "sick bay",
    "jobs",
    "equipment",
    "rumors",
    "encounter",
    "battle",
    "homecoming",
    "enemies",
    "pay",
    "loot",
    "injuries",
    "experience",
    "shopping",
    "campaign event",
    "character event",
]

_flavour, _next_upkeep = map(fields_in_group, ("Flavour", "Still to come"))


class CrewCampaign(CampaignState):
    credits: int = form_field(0, "Credits", ge=0)
    rumors: int = form_field(0, "Rumors", ge=0)
    quests: int = form_field(0, "Quests", "The crew follows one at a time.", ge=0)
    clues: int = form_field(0, "Quest Clues", ge=0)
    world: str = form_field(FIRST_WORLD, "This world", max_length=80)
    worlds: int = form_field(1, "Worlds visited", ge=1)
    turn: int = form_field(0, "Turn", ge=0)
    has_served_the_state: bool = form_field(
        False, "Has done a job for a government", "Gives +1 when someone tries to enlist for Bug Hunt."
    )
    free_wages: int = _next_upkeep(0, "Crew who need no pay at the next upkeep", ge=0)
    is_hosted: bool = _next_upkeep(False, "The next upkeep is free on this world")
    ship: str = _flavour("", "The ship is", max_length=MAX_TEXT)
    meeting: str = _flavour("", "They met through", max_length=MAX_TEXT)
    reputation: str = _flavour("", "They are known as", max_length=MAX_TEXT)

    step: Step = "founding"
    past_names: tuple[str, ...] = ()
    """Every name that has been made up, so that none comes round again."""
    plan: dict[str, object] | None = None
    """The values of the founding form, until the crew has been rolled from them."""
    characters: dict[str, Character] = {}
    leader: str | None = None
    things: dict[str, InventoryItem] = {}
    """Every item that the crew owns, whether carried or in the stash."""
    enemies: dict[str, Enemy] = {}
    patrons: dict[str, Patron] = {}
    friend: Friend | None = None
    diary: TurnState = TurnState()
    encounter: Encounter | None = None
    report: Report | None = None

    @property
    def options(self) -> Options:
        return Options.model_validate(self.settings)

    @property
    def crew(self) -> list[Character]:
        return [each for each in self.characters.values() if not each.gone]

    @property
    def aboard(self) -> list[Character]:
        return [each for each in self.crew if not each.away]

    @property
    def fit(self) -> list[Character]:
        return [each for each in self.crew if each.is_fit]

    @property
    def acting_leader(self) -> Character:
        """The leader, or the first character aboard when the leader is away or gone."""
        leaders = [each for each in self.aboard if each.id == self.leader]
        return (leaders or self.aboard or self.crew or [Character(name="Nobody")])[0]

    @property
    def balance(self) -> str:
        return f"You have {counted(self.credits, 'Credit')}."

    @property
    def has_room_in_crew(self) -> bool:
        return len(self.crew) < MAX_CREW

    @property
    def stash(self) -> list[InventoryItem]:
        return self.carried_by(None)

    @property
    def available_items(self) -> list[InventoryItem]:
        holders = {None, *(each.id for each in self.aboard)}
        return [item for item in self.things.values() if item.holder in holders]

    @property
    def transferable_items(self) -> list[InventoryItem]:
        """The available items, less those that this turn's recruits came with and must keep for now."""
        return [item for item in self.available_items if item.holder not in self.diary.recruits]

    @property
    def current_enemies(self) -> list[Enemy]:
        return [each for each in self.enemies.values() if each.is_here]

    def carried_by(self, character: Character | None) -> list[InventoryItem]:
        return [item for item in self.things.values() if item.holder == (character and character.id)]

    def goods_for(self, purpose: Purpose) -> list[InventoryItem]:
        return [item for item in self.available_items if item.works and item.good and item.good.serves == purpose]

    def gear_with(self, effect: Effect) -> InventoryItem | None:
        """Find an available item that works and has the effect."""
        gear = (item for item in self.available_items if item.works and item.gear and effect in item.gear.effects)
        return next(gear, None)

    def labelled(self, items: Iterable[InventoryItem]) -> dict[str, InventoryItem]:
        """Map a label to each item, for the player to pick from. Identical items are listed once."""
        labels: dict[str, InventoryItem] = {}
        for item in items:
            holder = self.characters.get(item.holder or "")
            labels.setdefault(f"{holder.name}'s {item.label}" if holder else item.label, item)
        return labels

    def sheet(self, character: Character) -> Sheet:
        """Make the fields of the character's figure. Of fittings, only a sight or stabilizer works unfitted."""
        carried = [item for item in self.carried_by(character) if item.works]
        weapons = [(item, weapon) for item in carried if (weapon := item.weapon)]
        fitted = {name for item in carried for name in item.fittings}
        unfitted = {item.name for item in carried if item.name in FITTINGS and not FITTINGS[item.name].is_permanent}
        return character.model_dump(include={"name", "species", *ABILITIES}) | figure_fields(
            character=character.id,
            weapons=[item.as_carried for item, _ in weapons],
            gear=[item.name for item in carried if item.gear] + sorted(unfitted - fitted),
            used=[weapon.name for item, weapon in weapons for _ in range(weapon.uses - item.left)],
        )

    def profile(self, character: Character) -> Profile:
        return Profile.read(self.sheet(character))

    def effect(self, character: Character, effect: Effect) -> float:
        return self.profile(character).effect(effect)

    def scores(self, character: Character) -> dict[Ability, float]:
        """Return the character's scores, with gear and an odd-ball's bonuses counted in."""
        profile = self.profile(character)
        return {ability: getattr(character, ability) + profile.effect(ability) for ability in ABILITIES}

    def spend_star(self, star: str) -> None:
        self.settings = self.settings | checked_fields({star: False}, Options)

    def add_credits(self, credits: int, cause: str = "") -> Note:
        """Add Credits. A negative amount is a payment, which stops at 0 Credits."""
        credits = max(credits, -self.credits)
        self.credits += credits
        change = f"{'You pay' if credits < 0 else 'You get'} {counted(abs(credits), 'Credit')} {cause}".rstrip()
        return Note(text=f"{change}, and now have {self.credits}.")

    def add(self, name: str, holder: Character | None = None, **fields: object) -> InventoryItem:
        """Add an item. It goes into the stash if there is no holder, or if they can carry no more."""
        has_room = holder and len(self.carried_by(holder)) < MAX_CARRIED
        item = InventoryItem.model_validate({"id": self.new_id("item"), "name": name} | fields)
        item.holder = holder.id if holder and has_room else None
        if "left" not in fields and item.weapon and item.weapon.uses:
            item.left = item.weapon.uses
        self.things[item.id] = item
        return item

    def discard(self, item: InventoryItem, fate: str) -> Note:
        self.things.pop(item.id, None)
        return Note(text=f"{fate}: the {item.title}.")

    def use_up(self, item: InventoryItem) -> Note:
        return self.discard(item, "Used up")

    @property
    def contact_names(self) -> list[str]:
        contacts: list[Enemy | Patron | Offer] = [*self.enemies.values(), *self.patrons.values(), *self.diary.offers]
        return [each.called for each in contacts]

    def new_name(self, names: Names, luck: object = "") -> str:
        """Make up a name that is new to the campaign, or return "" if it makes none up yet. `luck` varies it."""
        if not self.makes_up_names:
            return ""
        people = [each.name for each in self.characters.values()]
        taken = *people, *self.contact_names, *self.past_names, self.world
        name = names.pick(taken, f"{self.name}/{people}/{self.serial}/{self.turn}/{luck}")
        self.past_names += (name,)
        return name

    def name_the_world(self) -> None:
        self.world = self.new_name(WORLDS) or f"World {self.worlds}"

    def enrol(self, character: Character) -> Character:
        """Add a character to the crew, with a number after the name if that is taken."""
        character.name = unused_name(character.name, {each.name for each in self.characters.values()})
        character.id = self.new_id("character")
        self.characters[character.id] = character
        self.leader = self.leader or character.id
        return character

    def remove_from_crew(self, character: Character, fate: str, *, with_kit: bool = True) -> Iterator[Note]:
        """Take a character out of the crew. Their items are lost if `with_kit`, and otherwise go into the stash.

        A personal or implanted item is always lost.
        """
        carried = self.carried_by(character)
        for item in () if with_kit else carried:
            item.fittings = tuple(name for name in item.fittings if name not in FINDS["personal"])
        lost = [item for item in carried if with_kit or item.is_bound]
        for item in carried:
            item.holder = None
        for item in lost:
            del self.things[item.id]
        character.gone, character.sick_bay, character.away, character.repairs = fate, 0, 0, 0
        text = f"{character.name}: {fate}."
        if lost:
            text += f" Lost with them: {listed([item.title for item in lost])}."
        if left := [item.title for item in carried if item.id in self.things]:
            text += f" Into the stash: {listed(left)}."
        yield Note(text=text)
        yield from self.replace_lost_leader()

    def replace_lost_leader(self) -> Iterator[Note]:
        if self.crew and self.leader not in [each.id for each in self.crew]:
            self.leader = self.acting_leader.id
            yield Note(text=f"{self.acting_leader.name} leads the crew now.")

    def give_xp(self, character: Character, xp: int) -> Note:
        if self.effect(character, "gains_no_xp"):
            return Note(text=f"{character.name} cannot gain XP.")
        before, character.xp = character.xp, max(character.xp + xp, 0)
        return Note(text=f"{character.name}: {character.xp - before:+} XP, and now has {character.xp}.")

    def can_raise(self, character: Character, ability: Ability) -> bool:
        return not (ability == "speed" and self.effect(character, "never_gains_speed"))

    def change_ability(self, character: Character, ability: Ability, amount: float) -> Note:
        if amount > 0 and not self.can_raise(character, ability):
            return Note(text=f"{character.name} cannot gain {ABILITIES[ability]}.")
        before = getattr(character, ability)
        setattr(character, ability, after := min(max(before + amount, min(MIN_SCORES[ability], before)), MAX_SCORE))
        change = f"{after - before:+g}" if after != before else f"stays at {after:g}, which is its limit"
        return Note(text=f"{character.name}: {ABILITIES[ability]} {change}.")

    def send_to_sick_bay(self, character: Character, turns: int) -> Note:
        if self.effect(character, "is_repaired"):
            character.repairs += turns
            return Note(text=f"{character.name} needs {counted(character.repairs, 'Credit')} of repairs.")
        character.sick_bay += turns + 1 if self.effect(character, "heals_slowly") else turns
        return Note(text=f"{character.name} is in sick bay for {counted(character.sick_bay, 'turn')}.")

"""The effects that change who is in the crew, and how they get on."""

from dataclasses import replace
from typing import Literal

from engine.five_parsecs.campaign.effect_context import EffectContext, pick_at_random, pick_character
from engine.five_parsecs.campaign.new_characters import JOINING_RULES, join
from engine.five_parsecs.campaign.records import Character
from engine.five_parsecs.campaign.state import MAX_CREW
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Note

Bond = Literal["friends", "rivals", "quarrels"]


def set_bond(bond: Bond, one: Character, other: Character, *, holds: bool = True) -> None:
    for each, partner in ((one, other), (other, one)):
        others = tuple(kept for kept in getattr(each, bond) if kept != partner.id)
        setattr(each, bond, (*others, partner.id) if holds else others)


class CrewEffects(EffectContext):
    def newcomer(self, kind: str) -> Procedure[None]:
        if self.campaign.has_room_in_crew:
            yield from join(self, JOINING_RULES[kind])
        else:
            yield Note(text=f"Nobody can join: a crew has at most {MAX_CREW} characters.")

    def xp_for_all(self, xp: int) -> Procedure[None]:
        for character in self.campaign.aboard:
            yield self.campaign.give_xp(character, xp)

    def character_event(self, _: int) -> Procedure[None]:
        if aboard := self.campaign.aboard:
            who = yield from pick_at_random(aboard, "Whose event it is")
            yield from replace(self, who=who).roll_on("character event")

    def new_leader(self, reactions: float) -> Procedure[None]:
        campaign = self.campaign
        old = campaign.characters.get(campaign.leader or "", campaign.acting_leader)
        if not (others := [each for each in campaign.aboard if each is not old]):
            yield Note(text="There is nobody else to lead.")
            return
        new = yield from pick_character(f"Who takes over from {old.name}?", others)
        campaign.leader = new.id
        yield Note(text=f"{new.name} leads the crew now.")
        yield campaign.change_ability(new, "reactions", reactions)
        if (yield from one_die("old leader", f"{old.name} leaves on a 1.", needs=2)) == 1:
            yield from campaign.remove_from_crew(old, "left, on losing the lead")
        else:
            yield Note(text=f"{old.name} stays with the crew, and would have left only on a 1.")

    def fight(self, turns: int) -> Procedure[None]:
        if not (other := (yield from self._someone_else())):
            return
        pair, totals = (self.who, other), []
        for each in pair:
            die = yield from one_die("fight", f"{each.name} fights: roll a die, to add to Combat Skill.")
            totals.append(die + int(self.campaign.scores(each)["combat_skill"]))
        set_bond("quarrels", *pair)
        yield Note(text=f"{self.who.name} fights {other.name}: {totals[0]} against {totals[1]}.")
        for each, total in zip(pair, totals, strict=True):
            if total == min(totals):
                yield self.campaign.send_to_sick_bay(each, turns)

    def friendship(self, xp: int) -> Procedure[None]:
        if other := (yield from self._someone_else()):
            set_bond("friends", self.who, other)
            set_bond("rivals", self.who, other, holds=False)
            yield Note(text=f"{self.who.name} and {other.name} are friends now.")
            yield self.campaign.give_xp(self.who, xp)
            yield self.campaign.give_xp(other, xp)

    def rivalry(self, _: int) -> Procedure[None]:
        other = yield from self._someone_else()
        if other and other.id in self.who.friends:
            yield Note(text=f"{self.who.name} and {other.name} are friends, so nothing comes of it.")
        elif other:
            set_bond("rivals", self.who, other)
            set_bond("quarrels", self.who, other)
            yield Note(text=f"{self.who.name} and {other.name} will not share a job.")

    def _someone_else(self) -> Procedure[Character | None]:
        if others := [each for each in self.campaign.aboard if each is not self.who]:
            return (yield from pick_at_random(others, "Who else is involved"))
        yield Note(text="There is nobody else aboard.")
        return None

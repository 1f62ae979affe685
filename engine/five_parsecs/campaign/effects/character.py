"""The effects that change one character."""

from functools import partialmethod

from engine.campaign.asks import pick
from engine.five_parsecs.campaign.effect_context import EffectContext
from engine.five_parsecs.campaign.records import MIN_SCORES, Character
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.muster.characters import ABILITIES, ORIGINS, Ability
from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.wording import counted

ADVANCE, ADVANCE_XP = 0.5, 5


def raisable_abilities(campaign: CrewCampaign, character: Character, but: Ability | None = None) -> dict[str, Ability]:
    """Map a label to each ability that can rise. Those that half a point would round up come first, and Tech last."""
    scores = campaign.scores(character)
    abilities = [each for each in ABILITIES if each != but and campaign.can_raise(character, each)]
    abilities.sort(key=lambda each: (each == "tech", scores[each] % 1 == 0, getattr(character, each)))
    return {f"{ABILITIES[each]}, now {scores[each]:g}": each for each in abilities}


def take_advance(campaign: CrewCampaign, character: Character, ability: Ability) -> Note:
    character.advances += (ability,)
    return campaign.change_ability(character, ability, ADVANCE)


def _by_name(abilities: list[Ability]) -> dict[str, Ability]:
    return {ABILITIES[each]: each for each in abilities}


class CharacterEffects(EffectContext):
    def _change_ability(self, ability: Ability, amount: float) -> Procedure[None]:
        yield self.campaign.change_ability(self.who, ability, amount)

    reactions = partialmethod(_change_ability, "reactions")
    speed = partialmethod(_change_ability, "speed")
    combat_skill = partialmethod(_change_ability, "combat_skill")
    toughness = partialmethod(_change_ability, "toughness")
    tech = partialmethod(_change_ability, "tech")

    def xp(self, xp: int) -> Procedure[None]:
        yield self.campaign.give_xp(self.who, xp)

    def sick_bay(self, turns: int) -> Procedure[None]:
        yield self.campaign.send_to_sick_bay(self.who, turns)

    def heal(self, turns: int) -> Procedure[None]:
        if (who := self.who).sick_bay:
            who.sick_bay = max(who.sick_bay - turns, 0)
            left = f"has {counted(who.sick_bay, 'turn')} left in" if who.sick_bay else "leaves the"
            yield Note(text=f"{who.name} {left} sick bay.")

    def heal_or_xp(self, amount: int) -> Procedure[None]:
        return self.heal(amount) if self.who.sick_bay else self.xp(amount)

    def away(self, turns: int) -> Procedure[None]:
        self.who.away = turns
        self.campaign.diary.done += (f"{self.who.id} left",)
        yield Note(text=f"{self.who.name} is away for {counted(turns, 'turn')}.")

    def milestone(self, _: int) -> Procedure[None]:
        if self.who.has_had_a_milestone:
            yield from self.campaign.remove_from_crew(self.who, "moved on, after a second milestone")
        else:
            self.who.has_had_a_milestone = True
            yield Note(text=f"{self.who.name} will leave if this event comes again, or after over 5 turns in sick bay.")

    def new_motivation(self, _: int) -> Procedure[None]:
        motivation = yield from ORIGINS[1].roll()
        self.who.motivation = motivation.name
        yield Note(text=f"{self.who.name} is now driven by {motivation.name}.")
        yield from self.apply({str(ability): amount for ability, amount in motivation.raises.items()})

    def love(self, motivation: str) -> Procedure[None]:
        if self.who.motivation == motivation:
            yield from self.apply({"xp": "1D6"})
        else:
            yield Note(text=f"There is no roll for XP, as {self.who.name}'s motivation is not {motivation}.")

    def transcend(self, _: int) -> Procedure[None]:
        self.who.needs_no_pay = True
        yield Note(text=f"{self.who.name} no longer needs paying.")

    def reconfigure(self, amount: int) -> Procedure[None]:
        campaign, who = self.campaign, self.who
        spare = [each for each in reversed(ABILITIES) if getattr(who, each) - amount >= MIN_SCORES[each]]
        if not spare:
            yield Note(text=f"{who.name} has no score that can be lowered.")
            return
        lowered = yield from pick("lower", f"Which of {who.name}'s scores loses {amount}?", _by_name(spare))
        raised = yield from pick("raise", f"Which gains {amount}?", raisable_abilities(campaign, who, lowered))
        yield campaign.change_ability(who, lowered, -amount)
        yield campaign.change_ability(who, raised, amount)

    def retrain(self, _: int) -> Procedure[None]:
        campaign, who = self.campaign, self.who
        if taken := list(who.advances):
            undone = yield from pick("lower", "Which Advance is undone?", _by_name(taken))
            raised = yield from pick("raise", "Which takes its place?", raisable_abilities(campaign, who, undone))
            taken.remove(undone)
            who.advances = tuple(taken)
            yield campaign.change_ability(who, undone, -ADVANCE)
            yield take_advance(campaign, who, raised)

"""The effects that change one character."""

from collections.abc import Collection
from functools import partial

from engine.campaign.asks import pick
from engine.five_parsecs.campaign.effect_context import EffectContext, EffectFunction
from engine.five_parsecs.campaign.records import MIN_SCORES, Character
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.muster.characters import ABILITIES, ORIGINS, Ability
from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.wording import counted

ADVANCE, ADVANCE_XP = 0.5, 5


def raisable_abilities(
    campaign: CrewCampaign, character: Character, but: Collection[Ability] = ()
) -> dict[str, Ability]:
    """Map a label to each ability that can rise. Those that half a point would round up come first, and Tech last."""
    abilities = [each for each in ABILITIES if each not in but and campaign.can_raise(character, each)]
    abilities.sort(
        key=lambda each: (each == "tech", campaign.score(character, each) % 1 == 0, getattr(character, each))
    )
    return {f"{ABILITIES[each]}, now {campaign.score(character, each):g}": each for each in abilities}


def take_advance(campaign: CrewCampaign, character: Character, ability: Ability) -> Note:
    character.advances += (ability,)
    return campaign.change_ability(character, ability, ADVANCE)


def _ability(ability: Ability, context: EffectContext, amount: float) -> Procedure[None]:
    yield context.campaign.change_ability(context.who, ability, amount)


def _xp(context: EffectContext, xp: int) -> Procedure[None]:
    yield context.campaign.give_xp(context.who, xp)


def _sick_bay(context: EffectContext, turns: int) -> Procedure[None]:
    yield context.campaign.send_to_sick_bay(context.who, turns)


def _heal(context: EffectContext, turns: int) -> Procedure[None]:
    if (who := context.who).sick_bay:
        who.sick_bay = max(who.sick_bay - turns, 0)
        left = f"has {counted(who.sick_bay, 'turn')} left in" if who.sick_bay else "leaves the"
        yield Note(text=f"{who.name} {left} sick bay.")


def _heal_or_xp(context: EffectContext, amount: int) -> Procedure[None]:
    yield from (_heal if context.who.sick_bay else _xp)(context, amount)


def _away(context: EffectContext, turns: int) -> Procedure[None]:
    context.who.away = turns
    context.campaign.diary.done += (f"{context.who.id} left",)
    yield Note(text=f"{context.who.name} is away for {counted(turns, 'turn')}.")


def _milestone(context: EffectContext, _: int) -> Procedure[None]:
    if context.who.has_had_a_milestone:
        yield from context.campaign.remove_from_crew(context.who, "moved on, after a second milestone", with_kit=True)
    else:
        context.who.has_had_a_milestone = True
        yield Note(text=f"{context.who.name} will leave at another milestone, or after more than 5 turns in sick bay.")


def _new_motivation(context: EffectContext, _: int) -> Procedure[None]:
    motivation = yield from ORIGINS[1].roll()
    context.who.motivation = motivation.name
    yield Note(text=f"{context.who.name} is now driven by {motivation.name}.")
    yield from context.apply({str(ability): amount for ability, amount in motivation.raises.items()})


def _love(context: EffectContext, motivation: str) -> Procedure[None]:
    yield from context.apply({"xp": "1D6"} if context.who.motivation == motivation else {})


def _transcend(context: EffectContext, _: int) -> Procedure[None]:
    context.who.needs_no_pay = True
    yield Note(text=f"{context.who.name} no longer needs paying.")


def _reconfigure(context: EffectContext, amount: int) -> Procedure[None]:
    campaign, who = context.campaign, context.who
    spare = {ABILITIES[each]: each for each in reversed(ABILITIES) if getattr(who, each) - amount >= MIN_SCORES[each]}
    if not spare:
        yield Note(text=f"{who.name} has no score that can be lowered.")
        return
    lowered = yield from pick("lower", f"Which of {who.name}'s scores loses {amount}?", spare)
    raised = yield from pick("raise", f"Which gains {amount}?", raisable_abilities(campaign, who, [lowered]))
    yield campaign.change_ability(who, lowered, -amount)
    yield campaign.change_ability(who, raised, amount)


def _retrain(context: EffectContext, _: int) -> Procedure[None]:
    campaign, who = context.campaign, context.who
    if taken := list(who.advances):
        undone = yield from pick("lower", "Which Advance is undone?", {ABILITIES[each]: each for each in taken})
        raised = yield from pick("raise", "Which takes its place?", raisable_abilities(campaign, who, [undone]))
        taken.remove(undone)
        who.advances = tuple(taken)
        yield campaign.change_ability(who, undone, -ADVANCE)
        yield take_advance(campaign, who, raised)


EFFECTS: dict[str, EffectFunction] = {
    **{ability: partial(_ability, ability) for ability in ABILITIES},
    "xp": _xp,
    "sick_bay": _sick_bay,
    "heal": _heal,
    "heal_or_xp": _heal_or_xp,
    "away": _away,
    "milestone": _milestone,
    "new_motivation": _new_motivation,
    "love": _love,
    "transcend": _transcend,
    "reconfigure": _reconfigure,
    "retrain": _retrain,
}

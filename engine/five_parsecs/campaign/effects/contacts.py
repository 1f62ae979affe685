"""The effects that change Patrons, Enemies, Rumors and Quests."""

from engine.campaign.asks import pick
from engine.five_parsecs.campaign.effect_context import OFFICIAL_ENEMIES, EffectContext, EffectFunction, pick_at_random
from engine.five_parsecs.campaign.records import Enemy, Offer, Patron
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.tables import CHARTS, PLAIN_CHARTS
from engine.five_parsecs.muster.oppositions import OPPOSITIONS, Opposition
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted


def add_enemy(campaign: CrewCampaign, opposition: Opposition) -> Note:
    enemy = Enemy(id=campaign.new_id("enemy"), opposition=opposition)
    campaign.enemies[enemy.id] = enemy
    return Note(text=f"A new Enemy: {enemy.name}.")


def add_patron(campaign: CrewCampaign, name: str) -> Note:
    patron = Patron(id=campaign.new_id("patron"), name=name)
    campaign.patrons[patron.id] = patron
    return Note(text=f"A new Patron on this world: {name}.")


def offer_a_job(campaign: CrewCampaign, known: Patron | None = None) -> Procedure[None]:
    patron = known or (yield from CHARTS["patron"].roll())
    offer = Offer(patron=patron.name, task=(yield from PLAIN_CHARTS["job"].roll()).name, is_known=known is not None)
    campaign.diary.offers += (offer,)
    yield Note(text=f"A job from {offer.patron}: {offer.task}.")


def _enemy(context: EffectContext, _: int) -> Procedure[None]:
    yield add_enemy(context.campaign, (yield from OPPOSITIONS.roll()))


def _nemesis(context: EffectContext, extra: int) -> Procedure[None]:
    if not (old := {each.name: each for each in context.campaign.enemies.values() if not each.is_here}):
        yield Note(text="It comes to nothing, as you have left no Enemy on another world.")
        return
    enemy = yield from pick("nemesis", "Which old Enemy has found you?", old)
    enemy.is_here, enemy.extra = True, extra
    yield Note(text=f"Back as an Enemy, and {extra} stronger: {enemy.name}.")


def _truce(context: EffectContext, kind: str) -> Procedure[None]:
    if not (
        current_enemies := {
            each.label: each
            for each in context.campaign.current_enemies
            if kind == "any" or each.name in OFFICIAL_ENEMIES
        }
    ):
        yield Note(text="You have no Enemy here.")
        return
    enemy = yield from pick("truce", "Which Enemy do you settle with?", current_enemies)
    enemy.is_here = False
    yield Note(text=f"No longer an Enemy: {enemy.name}.")


def _patron(context: EffectContext, _: int) -> Procedure[None]:
    yield add_patron(context.campaign, (yield from CHARTS["patron"].roll()).name)


def _lose_patron(context: EffectContext, _: int) -> Procedure[None]:
    if not context.campaign.patrons:
        yield Note(text="You have no Patron here to lose.")
        return
    patron = yield from pick_at_random(list(context.campaign.patrons.values()), "Which Patron")
    context.campaign.patrons.pop(patron.id, None)
    yield Note(text=f"No longer a Patron: {patron.name}.")


def _job(context: EffectContext, _: int) -> Procedure[None]:
    yield from offer_a_job(context.campaign)


def _rumors(context: EffectContext, count: int) -> Procedure[None]:
    context.campaign.rumors += count
    yield Note(text=f"You have {counted(context.campaign.rumors, 'Rumor')}.")


def _clues(context: EffectContext, count: int) -> Procedure[None]:
    context.campaign.clues += count
    yield Note(text=f"You have {counted(context.campaign.clues, 'Quest Clue')}.")


def _quest_on(context: EffectContext, needs: int) -> Procedure[None]:
    die = yield from one_die("quest", f"It leads to a Quest on {needs}+.", needs=needs)
    context.campaign.quests += die >= needs
    yield Note(text=f"A {die}: it leads to {'a' if die >= needs else 'no'} Quest.")


EFFECTS: dict[str, EffectFunction] = {
    "enemy": _enemy,
    "nemesis": _nemesis,
    "truce": _truce,
    "patron": _patron,
    "lose_patron": _lose_patron,
    "job": _job,
    "rumors": _rumors,
    "clues": _clues,
    "quest_on": _quest_on,
}

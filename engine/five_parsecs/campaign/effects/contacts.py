"""The effects that change Patrons, Enemies, Rumors and Quests."""

from engine.campaign.asks import pick
from engine.campaign.names import BANDS, PEOPLE
from engine.five_parsecs.campaign.effect_context import OFFICIAL_ENEMIES, EffectContext, pick_at_random
from engine.five_parsecs.campaign.records import Enemy, Offer, Patron
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.tables import CHARTS, PLAIN_CHARTS
from engine.five_parsecs.muster.oppositions import OPPOSITIONS, Opposition
from engine.play.asks import Procedure
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted


def add_enemy(campaign: CrewCampaign, opposition: Opposition, called: str = "") -> Note:
    enemy = Enemy(id=campaign.new_id("enemy"), opposition=opposition, called=called or campaign.new_name(BANDS))
    campaign.enemies[enemy.id] = enemy
    return Note(text=f"A new Enemy: {enemy.title}.")


def add_patron(campaign: CrewCampaign, name: str, called: str = "") -> Note:
    patron = Patron(id=campaign.new_id("patron"), name=name, called=called or campaign.new_name(PEOPLE))
    campaign.patrons[patron.id] = patron
    return Note(text=f"A new Patron on this world: {patron.label}.")


def offer_a_job(campaign: CrewCampaign, known: Patron | None = None) -> Procedure[None]:
    patron = known or (yield from CHARTS["patron"].roll())
    task = (yield from PLAIN_CHARTS["job"].roll()).name
    called = known.called if known else campaign.new_name(PEOPLE)
    offer = Offer(patron=patron.name, task=task, is_known=known is not None, called=called)
    campaign.diary.offers += (offer,)
    yield Note(text=f"A job from {offer.employer}: {offer.task}.")


class ContactEffects(EffectContext):
    def enemy(self, _: int) -> Procedure[None]:
        yield add_enemy(self.campaign, (yield from OPPOSITIONS.roll()))

    def nemesis(self, extra: int) -> Procedure[None]:
        if not (old := {each.title: each for each in self.campaign.enemies.values() if not each.is_here}):
            yield Note(text="It comes to nothing, as you have left no Enemy on another world.")
            return
        enemy = yield from pick("nemesis", "Which old Enemy has found you?", old)
        enemy.is_here, enemy.extra = True, extra
        yield Note(text=f"Back as an Enemy, with {counted(extra, 'more figure')}: {enemy.title}.")

    def truce(self, kind: str) -> Procedure[None]:
        enemies = [each for each in self.campaign.current_enemies if kind == "any" or each.name in OFFICIAL_ENEMIES]
        if not enemies:
            yield Note(text="You have no Enemy here to make peace with.")
            return
        enemy = yield from pick("truce", "Which Enemy do you settle with?", {each.label: each for each in enemies})
        enemy.is_here = False
        yield Note(text=f"No longer an Enemy: {enemy.title}.")

    def patron(self, _: int) -> Procedure[None]:
        yield add_patron(self.campaign, (yield from CHARTS["patron"].roll()).name)

    def lose_patron(self, _: int) -> Procedure[None]:
        if not self.campaign.patrons:
            yield Note(text="You have no Patron here to lose.")
            return
        patron = yield from pick_at_random(list(self.campaign.patrons.values()), "Which Patron")
        self.campaign.patrons.pop(patron.id, None)
        yield Note(text=f"No longer a Patron: {patron.label}.")

    def job(self, _: int) -> Procedure[None]:
        return offer_a_job(self.campaign)

    def rumors(self, count: int) -> Procedure[None]:
        self.campaign.rumors += count
        yield Note(text=f"You have {counted(self.campaign.rumors, 'Rumor')}.")

    def clues(self, count: int) -> Procedure[None]:
        self.campaign.clues += count
        yield Note(text=f"You have {counted(self.campaign.clues, 'Quest Clue')}.")

    def quest_on(self, needs: int) -> Procedure[None]:
        die = yield from one_die("quest", f"It leads to a Quest on {needs}+.", needs=needs)
        if die >= needs:
            self.campaign.quests += 1
        yield Note(
            text=f"It {'leads' if die >= needs else 'does not lead'} to a Quest (rolled {die}, needing {needs}+)."
        )

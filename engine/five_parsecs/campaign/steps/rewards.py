"""Resolves the Enemies, pay, Loot and experience that follow a battle (pages 35 to 37)."""

from engine.campaign.asks import pick
from engine.five_parsecs.campaign.effect_context import pick_character
from engine.five_parsecs.campaign.effects import effect_context
from engine.five_parsecs.campaign.effects.contacts import add_enemy, add_patron
from engine.five_parsecs.campaign.records import Encounter
from engine.five_parsecs.campaign.ship_actions import spend_xp
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.tables import CHARTS
from engine.five_parsecs.report import Report
from engine.play.asks import Procedure, Roll
from engine.play.dice import one_die
from engine.play.facts import Note

GIVES_UP_ON = 5
ALIEN_WORDS = "alien", "ancient", "dimensional"


def enemy_status(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    if not (report.is_a_win and encounter.opposition):
        return
    if enemy := campaign.enemies.get(encounter.enemy or ""):
        needs = GIVES_UP_ON - (campaign.diary.tracked == enemy.id)
        die = yield from one_die("grudge", f"The Enemy gives up on {needs}+.", needs=needs)
        enemy.is_here = die < needs
        yield Note(
            text=f"{enemy.name}, a {die}: they {'are still your Enemy' if enemy.is_here else 'have had enough'}."
        )
    elif (yield from one_die("grudge", "They become an Enemy on a 1.", needs=2)) == 1:
        yield add_enemy(campaign, encounter.opposition)


def get_paid(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    ends_a_quest = _ends_a_quest(encounter, report)
    dice = yield from Roll(key="pay", prompt="Roll for pay.", count=1 + ends_a_quest)
    yield campaign.add_credits(report.pay(max(dice), campaign.options) + (encounter.mission == "Patron"), "in pay")
    if campaign.diary.tip and encounter.mission in ("Opportunity", "Quest"):
        yield campaign.add_credits(campaign.diary.tip, "for the tip")
    if (offer := encounter.offer) and report.is_a_win:
        if not offer.is_known:
            yield add_patron(campaign, offer.patron)
        if offer.patron in CHARTS["patron"]:
            patron = CHARTS["patron"][offer.patron]
            campaign.has_served_the_state |= patron.is_official
            if patron.does:
                yield Note(text="The Patron adds a bonus.")
            yield from effect_context(campaign).apply(patron.does)
    if ends_a_quest:
        campaign.quests, campaign.clues = max(campaign.quests - 1, 0), 0
        yield Note(text="The Quest is complete.")


def find_loot(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    if campaign.options.loot_needs_a_win and not report.is_a_win:
        return
    setting = f"{encounter.opposition and encounter.opposition.name} {encounter.aim}".lower()
    tables = {"The Loot table": {"roll": "loot"}}
    if campaign.options.always_offer_artifacts or any(map(setting.count, ALIEN_WORDS)):
        tables["The Alien Artifact table"] = {"find": "artifact"}
    for _ in range(1 + _ends_a_quest(encounter, report)):
        yield from effect_context(campaign).apply(
            (yield from pick("loot", "Which table do you roll on for Loot?", tables))
        )


def gain_experience(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    options, quest = campaign.options, _ends_a_quest(encounter, report)
    learners = effect_context(campaign).candidates("learner")
    for each in (
        each for each in campaign.crew if each.id in report.services and not campaign.effect(each, "gains_no_xp")
    ):
        yield campaign.give_xp(
            each, report.experience(report.services[each.id], campaign.profile(each), options) + quest
        )
    bonuses = {
        "They were Tough. Who gets 1 more XP?": encounter.opposition and encounter.opposition.tough,
        "Your opponent picks who gets 1 more XP.": options.opponent == "two players",
    }
    for question in (question for question, is_due in bonuses.items() if is_due and learners):
        yield campaign.give_xp((yield from pick_character(question, learners)), 1)
    for each in campaign.aboard:
        yield from spend_xp(campaign, each)


def _ends_a_quest(encounter: Encounter, report: Report) -> bool:
    return encounter.is_the_finale and report.is_a_win

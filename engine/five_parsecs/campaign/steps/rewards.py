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
from engine.play.wording import that_hold

GIVES_UP_ON = 5
ALIEN_WORDS = "alien", "ancient", "dimensional"


def enemy_status(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    if not encounter.opposition:
        return
    if not report.is_a_win:
        yield Note(text="You did not hold the field, so there is no roll to gain or lose an Enemy.")
        return
    if enemy := campaign.enemies.get(encounter.enemy or ""):
        needs = GIVES_UP_ON - 1 if campaign.diary.tracked == enemy.id else GIVES_UP_ON
        die = yield from one_die("grudge", f"The Enemy gives up on {needs}+.", needs=needs)
        enemy.is_here = die < needs
        outcome = "are still your Enemy" if enemy.is_here else "have had enough"
        yield Note(text=f"{enemy.title}: they {outcome} (rolled {die}; they give up on {needs}+).")
    elif (yield from one_die("grudge", "They become an Enemy on a 1.", needs=2)) == 1:
        yield add_enemy(campaign, encounter.opposition)
    else:
        yield Note(text=f"{encounter.opposition.name}: they bear no grudge, and become an Enemy only on a 1.")


def get_paid(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    ends_a_quest = _ends_a_quest(encounter, report)
    dice = yield from Roll(
        key="pay",
        prompt="Roll for pay, and keep the better die." if ends_a_quest else "Roll for pay.",
        count=2 if ends_a_quest else 1,
    )
    pay = report.pay(max(dice), campaign.options)
    yield campaign.add_credits(pay + 1 if encounter.mission == "Patron" else pay, "in pay")
    if campaign.diary.tip and encounter.mission in ("Opportunity", "Quest"):
        yield campaign.add_credits(campaign.diary.tip, "for the tip")
    if (offer := encounter.offer) and report.is_a_win:
        if not offer.is_known:
            yield add_patron(campaign, offer.patron, offer.called)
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
        yield Note(text="There is no roll for Loot, as your options keep it for a win.")
        return
    setting = f"{encounter.opposition and encounter.opposition.name} {encounter.aim}".lower()
    tables = {"The Loot table": {"roll": "loot"}}
    if campaign.options.always_offer_artifacts or any(map(setting.count, ALIEN_WORDS)):
        tables["The Alien Artifact table"] = {"find": "artifact"}
    for _ in range(2 if _ends_a_quest(encounter, report) else 1):
        effects = yield from pick("loot", "Which table do you roll on for Loot?", tables)
        yield from effect_context(campaign).apply(effects)


def gain_experience(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    options, quest_xp = campaign.options, 1 if _ends_a_quest(encounter, report) else 0
    learners = effect_context(campaign).candidates("learner")
    for each in campaign.crew:
        if (record := report.services.get(each.id)) and not campaign.effect(each, "gains_no_xp"):
            yield campaign.give_xp(each, report.experience(record, campaign.profile(each), options) + quest_xp)
    bonuses = {
        "The enemy was Tough. Who gets 1 more XP?": encounter.opposition and encounter.opposition.tough,
        "Your opponent picks who gets 1 more XP.": options.opponent == "two players",
    }
    for question in that_hold(bonuses) if learners else ():
        yield campaign.give_xp((yield from pick_character(question, learners)), 1)
    for each in campaign.aboard:
        yield from spend_xp(campaign, each)


def _ends_a_quest(encounter: Encounter, report: Report) -> bool:
    return encounter.is_the_finale and report.is_a_win

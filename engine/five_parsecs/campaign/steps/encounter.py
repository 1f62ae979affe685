"""Resolves Rumors, finds the turn's encounter and waits for its battle (pages 35, and 46 to 50)."""

from collections.abc import Iterator

from engine.campaign.asks import ENTER_A_RESULT, Fight, pick
from engine.five_parsecs.campaign.effect_context import pick_at_random
from engine.five_parsecs.campaign.records import Encounter, Enemy
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.tables import PLAIN_CHARTS
from engine.five_parsecs.muster.oppositions import BOSS_BACKUP, NONE, OPPOSITIONS, Opposition
from engine.play.asks import Choose, Option, Procedure, unless_edited
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted, listed

RUMORS_FOR_A_CLUE = 2
CLUE_ON, FINALE_ON = 4, 7


def resolve_rumors(campaign: CrewCampaign) -> Procedure[None]:
    if campaign.rumors and not campaign.quests:
        needs = f"{campaign.rumors} or less"
        die = yield from one_die("rumors", f"The Rumors lead to a Quest on {needs}.")
        if die <= campaign.rumors:
            campaign.rumors, campaign.quests = campaign.rumors - die, campaign.quests + 1
        outcome = "to a Quest" if campaign.quests else "nowhere yet"
        yield Note(text=f"The Rumors lead {outcome} (rolled {die}, needing {needs}).")
        return
    while campaign.rumors >= RUMORS_FOR_A_CLUE:
        choices = {f"Turn {RUMORS_FOR_A_CLUE} into a Quest Clue": True, "Keep them for later": False}
        wanted = yield from pick("clue", f"You have {counted(campaign.rumors, 'Rumor')}.", choices)
        if not wanted or campaign.rumors < RUMORS_FOR_A_CLUE:
            return
        campaign.rumors, campaign.clues = campaign.rumors - RUMORS_FOR_A_CLUE, campaign.clues + 1
        yield Note(text=f"You have {counted(campaign.clues, 'Quest Clue')}.")


def find_a_battle(campaign: CrewCampaign) -> Procedure[None]:
    if not campaign.fit:
        yield Note(text="Nobody is fit to fight, so there is no battle this turn.")
        return
    if campaign.options.opponent == "two crews":
        campaign.encounter = Encounter(mission="Rival")
        return
    encounter = (yield from _ambush(campaign)) or (yield from _pick_a_mission(campaign))
    if encounter.mission == "Quest":
        encounter.is_the_finale = yield from _quest_progress(campaign)
    encounter.opposition = encounter.opposition or (yield from OPPOSITIONS.roll())
    encounter.count += yield from encounter.opposition.roll_numbers(campaign.options)
    if encounter.mission in ("Opportunity", "Quest"):
        while (target := (yield from PLAIN_CHARTS["mission target"].roll()).name) == "roll again":
            pass
        encounter.aim = f"The target is {target}."
    campaign.encounter = encounter
    yield Note(text=f"{_headline(encounter)} {encounter.aim}".strip())


def fight(campaign: CrewCampaign) -> Procedure[bool]:
    if campaign.report or not (encounter := campaign.encounter):
        return True
    if not campaign.fit:
        # Only an edit leads here, and the battle may be on the table, with its result still to come.
        call_off = Option(key="off", label="Call the battle off", rank="main")
        if (yield from unless_edited(Choose(key="nobody fit", prompt="Nobody is fit to fight.", options=(call_off,)))):
            campaign.encounter = None
            yield Note(text="Nobody is fit to fight, so the battle is off.")
        return campaign.encounter is None
    reasons = [encounter.aim] if encounter.aim else []
    if enemy := campaign.enemies.get(encounter.enemy or ""):
        reasons.append(f"They are your Enemy, {enemy.label}.")
    if encounter.opposition:
        reasons += _describe(encounter.opposition)
    reasons.append(f"You field {listed([each.name for each in campaign.fit])}, and win if the enemy flees.")
    options = ENTER_A_RESULT, Option(key="change", label="Change the encounter", form="encounter", rank="more")
    yield from unless_edited(Fight(key="battle", prompt=_headline(encounter), reasons=tuple(reasons), options=options))
    return False


def _headline(encounter: Encounter) -> str:
    title = "The Quest's end" if encounter.is_the_finale else f"{encounter.mission} mission"
    against = f"{encounter.opposition.name}, {encounter.count} strong" if encounter.opposition else "another crew"
    return f"{title}: {against}."


def _describe(opposition: Opposition) -> Iterator[str]:
    tough = ", and Tough" if opposition.tough else ""
    specialist = f", and one {opposition.specialist}" if opposition.specialist != NONE else ""
    yield f"Their behaviour is {opposition.ai.capitalize()}, with Morale {opposition.morale}{tough}."
    yield f'Speed {opposition.speed}", Combat Skill {opposition.combat_skill:+}, Toughness {opposition.toughness}.'
    yield f"Armed with the {opposition.weapon}{specialist}."
    if opposition.has_a_boss:
        yield f"The Boss has +1 Combat Skill, Toughness {opposition.boss_toughness} and a {BOSS_BACKUP}."


def _against(enemy: Enemy) -> Encounter:
    return Encounter(mission="Enemy", opposition=enemy.opposition, enemy=enemy.id, count=enemy.extra)


def _tracked(campaign: CrewCampaign) -> list[Enemy]:
    return [each for each in campaign.current_enemies if each.id == campaign.diary.tracked]


def _ambush(campaign: CrewCampaign) -> Procedure[Encounter | None]:
    if not (enemies := campaign.current_enemies):
        return None
    die = yield from one_die("ambush", f"An Enemy finds you on {len(enemies)} or less.")
    if die > len(enemies):
        yield Note(text=f"No Enemy finds you (rolled {die}; they needed {len(enemies)} or less).")
        return None
    lost_job = " You must fight them, so the Patron's job is lost." if campaign.diary.offers else ""
    yield Note(text=f"An Enemy finds you (rolled {die}; they needed {len(enemies)} or less).{lost_job}")
    return _against((yield from pick_at_random(_tracked(campaign) or enemies, "Which Enemy")))


def _pick_a_mission(campaign: CrewCampaign) -> Procedure[Encounter]:
    missions = {
        f"Attack {each.title if each.called else f'the {each.name}'}": _against(each) for each in _tracked(campaign)
    }
    for offer in campaign.diary.offers:
        aim = f"For {offer.employer}: {offer.task}."
        missions[aim.removesuffix(".")] = Encounter(mission="Patron", offer=offer, aim=aim)
    if campaign.quests:
        missions["Follow the Quest"] = Encounter(mission="Quest")
    tip = f", for {counted(campaign.diary.tip, 'Credit')} more" if campaign.diary.tip else ""
    return pick("mission", "Which battle do you fight?", missions | {f"An Opportunity mission{tip}": Encounter()})


def _quest_progress(campaign: CrewCampaign) -> Procedure[bool]:
    """Roll for the Quest's progress, and return whether this battle is its finale."""
    die = yield from one_die("quest", f"Roll for the Quest's progress, and add {counted(campaign.clues, 'Clue')}.")
    clues, total = campaign.clues, die + campaign.clues
    if CLUE_ON <= total < FINALE_ON:
        campaign.clues += 1
    outcome = (
        "this battle is its finale" if total >= FINALE_ON else "you find a Clue" if total >= CLUE_ON else "a dead end"
    )
    yield Note(text=f"The Quest (rolled {die}, +{clues} for Clues): {outcome}.")
    return total >= FINALE_ON

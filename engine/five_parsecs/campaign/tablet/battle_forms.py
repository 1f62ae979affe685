"""The forms for the encounter, and for the result of a battle that was played without Tablesight."""

from typing import Literal

from engine.campaign.editing import PendingEdit
from engine.campaign.state import MAX_TEXT
from engine.five_parsecs.campaign.battles import battle_due, summary
from engine.five_parsecs.campaign.records import Mission
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.progress import Result
from engine.five_parsecs.report import BattleRecord, Report
from engine.five_parsecs.tablet.library import Library
from engine.play.forms import HEADING_SEPARATOR, FormContext, form_field
from engine.table.records import Frozen

NOBODY = "nobody"
RESULT_BY_WINNER: dict[str, Result] = {"you": "player", "the enemy": "enemy", NOBODY: "draw"}
BATTLE_STARS = {"Ducked at the right time": "star_ducked", "Berserk mode": "star_berserk"}


class ResultFields(Frozen):
    result: Literal["you", "the enemy", "nobody"] = form_field("you", "Who held the field")
    casualties: tuple[str, ...] = form_field((), "Your casualties", max_length=100)
    first_kill: str = form_field(NOBODY, "Who caused the first casualty")
    boss_kill: str = form_field(NOBODY, "Who took down the Boss")
    kills: tuple[str, ...] = form_field(
        (), "Casualties caused", "They are tallied on the sheets.", repeats=True, max_length=100
    )
    defeated: int = form_field(0, "Enemy casualties", ge=0)
    used: tuple[str, ...] = form_field((), "Used up", repeats=True, max_length=200)
    stars: tuple[str, ...] = form_field((), "Stars used", max_length=5)


class EncounterFields(Frozen):
    mission: Mission = form_field("Opportunity", "Mission")
    opposition: str = form_field("Gang", "The enemy")
    count: int = form_field(1, "How many", ge=1, le=40)
    aim: str = form_field("", "What it is about", max_length=MAX_TEXT, is_long=True)
    is_the_finale: bool = form_field(False, "A win ends the Quest")


def result_form(campaign: CrewCampaign, context: FormContext) -> PendingEdit[ResultFields]:
    battle_due(campaign)
    names, feasts = [each.name for each in campaign.fit], campaign.goods_for("morale")
    consumables = [
        f"{each.name}{HEADING_SEPARATOR}{item.name}"
        for each in campaign.fit
        for item in campaign.carried_by(each)
        if item.works and item.is_consumable
    ]
    stash = [f"The stash{HEADING_SEPARATOR}{item.name}" for item in feasts[:1]]
    stars = [label for label, star in BATTLE_STARS.items() if getattr(campaign.options, star)]

    def save(new: ResultFields) -> str:
        used = [entry.rpartition(HEADING_SEPARATOR) for entry in new.used]
        services = {
            each.id: BattleRecord(
                name=each.name,
                fell=each.name in new.casualties,
                kills=max(new.kills.count(each.name), 1 if each.name in (new.first_kill, new.boss_kill) else 0),
                drew_first_blood=each.name == new.first_kill,
                slew_the_leader=each.name == new.boss_kill,
                used=(*campaign.sheet(each)["used"], *(item for user, _, item in used if user == each.name)),
            )
            for each in campaign.fit
        }
        defeated = max(new.defeated, sum(each.kills for each in services.values()))
        feasts_left = max(len(feasts) - sum(entry in stash for entry in new.used), 0)
        campaign.report = Report(
            result=RESULT_BY_WINNER[new.result], services=services, defeated=defeated, feasts_left=feasts_left
        )
        for label in new.stars:
            campaign.spend_star(BATTLE_STARS[label])
        return summary(campaign.report)

    choices = {
        **dict.fromkeys(("casualties", "kills"), names),
        **dict.fromkeys(("first_kill", "boss_kill"), (NOBODY, *names)),
        "used": list(dict.fromkeys(consumables + stash)),
        "stars": stars,
    }
    hidden = [field for field, some in choices.items() if not some]
    return PendingEdit("The result", ResultFields(), save, choices, hidden=hidden)


def encounter_form(campaign: CrewCampaign, context: FormContext) -> PendingEdit[EncounterFields]:
    encounter = battle_due(campaign)
    known = Library.on(context).oppositions_with(encounter.opposition)
    old = encounter.model_dump(include={"mission", "aim", "is_the_finale"})

    def save(new: EncounterFields) -> str:
        encounter.mission, encounter.count, encounter.aim = new.mission, new.count, new.aim
        encounter.is_the_finale = new.is_the_finale
        encounter.opposition = None if new.mission == "Rival" else known[new.opposition]
        encounter.offer = encounter.offer if new.mission == "Patron" else None
        same = [each.id for each in campaign.current_enemies if each.name == new.opposition and new.mission == "Enemy"]
        encounter.enemy = encounter.enemy if encounter.enemy in same else next(iter(same), None)
        return "The encounter has been changed."

    fields = EncounterFields(**old, opposition=next(iter(known)), count=min(max(encounter.count, 1), 40))
    return PendingEdit("The encounter", fields, save, {"opposition": known})

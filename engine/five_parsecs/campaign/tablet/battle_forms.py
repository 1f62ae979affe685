"""The forms for the encounter, and for the result of a battle that was played without Tablesight."""

from typing import Literal

from engine.campaign.books import MAX_TEXT
from engine.campaign.editing import PendingEdit
from engine.five_parsecs.campaign.battles import battle_due, summary
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Mission
from engine.five_parsecs.report import Report, Result, Service
from engine.five_parsecs.tablet.library import Library
from engine.play.forms import UNDER, FormContext, form_field
from engine.play.marks import Frozen

NOBODY = "nobody"
HOLDERS: dict[str, Result] = {"you": "player", "the enemy": "enemy", NOBODY: "draw"}
BATTLE_STARS = {"Ducked at the right time": "star_ducked", "Berserk mode": "star_berserk"}


class Outcome(Frozen):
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


class Briefing(Frozen):
    mission: Mission = form_field("Opportunity", "Mission")
    opposition: str = form_field("Gang", "The enemy")
    count: int = form_field(1, "How many", ge=1, le=40)
    aim: str = form_field("", "What it is about", max_length=MAX_TEXT, is_long=True)
    is_the_finale: bool = form_field(False, "A win ends the Quest")


def result_form(books: Ledger, context: FormContext) -> PendingEdit[Outcome]:
    battle_due(books)
    names, feasts = [each.name for each in books.fit], books.serving("morale")
    consumables = [
        f"{each.name}{UNDER}{thing.name}"
        for each in books.fit
        for thing in books.carried_by(each)
        if thing.works and thing.is_consumable
    ]
    stash = [f"The stash{UNDER}{thing.name}" for thing in feasts[:1]]
    stars = [label for label, star in BATTLE_STARS.items() if getattr(books.options, star)]

    def save(new: Outcome) -> str:
        services = {
            each.id: Service(
                name=each.name,
                fell=each.name in new.casualties,
                kills=max(new.kills.count(each.name), each.name in (new.first_kill, new.boss_kill)),
                drew_first_blood=each.name == new.first_kill,
                slew_the_leader=each.name == new.boss_kill,
                used=(
                    *books.sheet(each)["used"],
                    *(used.rpartition(UNDER)[2] for used in new.used if used.rpartition(UNDER)[0] == each.name),
                ),
            )
            for each in books.fit
        }
        defeated = max(new.defeated, sum(each.kills for each in services.values()))
        feasts_left = max(len(feasts) - sum(used in stash for used in new.used), 0)
        books.report = Report(result=HOLDERS[new.result], services=services, defeated=defeated, feasts_left=feasts_left)
        for label in new.stars:
            books.spend_star(BATTLE_STARS[label])
        return summary(books.report)

    choices = {
        **dict.fromkeys(("casualties", "kills"), names),
        **dict.fromkeys(("first_kill", "boss_kill"), (NOBODY, *names)),
        "used": list(dict.fromkeys(consumables + stash)),
        "stars": stars,
    }
    hidden = [field for field, some in choices.items() if not some]
    return PendingEdit("The result", Outcome(), save, choices, hidden=hidden)


def encounter_form(books: Ledger, context: FormContext) -> PendingEdit[Briefing]:
    encounter = battle_due(books)
    known = ({encounter.opposition.name: encounter.opposition} if encounter.opposition else {}) | Library.on(
        context
    ).all_oppositions
    old = encounter.model_dump(include={"mission", "aim", "is_the_finale"})

    def save(new: Briefing) -> str:
        encounter.mission, encounter.count, encounter.aim = new.mission, new.count, new.aim
        encounter.is_the_finale = new.is_the_finale
        encounter.opposition = None if new.mission == "Rival" else known[new.opposition]
        encounter.offer = encounter.offer if new.mission == "Patron" else None
        foes = [each.id for each in books.foes if each.name == new.opposition and new.mission == "Enemy"]
        encounter.enemy = encounter.enemy if encounter.enemy in foes else next(iter(foes), None)
        return "The encounter has been changed."

    briefing = Briefing(**old, opposition=next(iter(known)), count=min(max(encounter.count, 1), 40))
    return PendingEdit("The encounter", briefing, save, {"opposition": known})

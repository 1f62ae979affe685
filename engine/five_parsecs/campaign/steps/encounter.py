"""From Rumors to the battle (pages 35, and 46 to 50)."""

from engine.campaign.asking import Fight, pick
from engine.campaign.rules import RESULT
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.occasion import at_random
from engine.five_parsecs.campaign.records import Encounter, Enemy
from engine.five_parsecs.campaign.tables import PLAIN
from engine.five_parsecs.muster.oppositions import BOSS_BACKUP, NONE, OPPOSITIONS
from engine.play.asks import Choose, Option, Procedure, unless_edited
from engine.play.dice import one_die
from engine.play.facts import Note
from engine.play.wording import counted, listed

RUMORS_FOR_A_CLUE = 2
CLUE_ON, FINALE_ON = 4, 7


def resolve_rumors(books: Ledger) -> Procedure[None]:
    if books.rumors and not books.quests:
        die = yield from one_die("rumors", f"The Rumors lead to a Quest on {books.rumors} or less.")
        if die <= books.rumors:
            books.rumors, books.quests = books.rumors - die, books.quests + 1
        yield Note(text=f"Rumors, a {die}: {'you have a Quest' if books.quests else 'they lead nowhere yet'}.")
        return
    while books.rumors >= RUMORS_FOR_A_CLUE:
        choices = {f"Turn {RUMORS_FOR_A_CLUE} into a Quest Clue": True, "Keep them for later": False}
        wanted = yield from pick("clue", f"You have {counted(books.rumors, 'Rumor')}.", choices)
        if not wanted or books.rumors < RUMORS_FOR_A_CLUE:
            return
        books.rumors, books.clues = books.rumors - RUMORS_FOR_A_CLUE, books.clues + 1
        yield Note(text=f"You have {counted(books.clues, 'Quest Clue')}.")


def find_a_battle(books: Ledger) -> Procedure[None]:
    if not books.fit:
        yield Note(text="Nobody is fit to fight, so there is no battle this turn.")
        return
    if books.options.opponent == "two crews":
        books.encounter = Encounter(mission="Rival")
        return
    encounter = (yield from _ambush(books)) or (yield from _pick_a_mission(books))
    if encounter.mission == "Quest":
        encounter.is_the_finale = yield from _quest_progress(books)
    encounter.opposition = encounter.opposition or (yield from OPPOSITIONS.roll())
    encounter.count += yield from encounter.opposition.roll_numbers(books.options)
    if encounter.mission in ("Opportunity", "Quest"):
        while (target := (yield from PLAIN["mission target"].roll()).name) == "roll again":
            pass
        encounter.aim = f"The target is {target}."
    books.encounter = encounter
    yield Note(
        text=f"{title_of(encounter)}: {encounter.opposition.name}, {encounter.count} strong. {encounter.aim}".strip()
    )


def fight(books: Ledger) -> Procedure[bool]:
    if books.report or not (encounter := books.encounter):
        return True
    if not books.fit:
        # Only an edit leads here, and the battle may be on the table, with its result still to come.
        call_off = Option(key="off", label="Call the battle off", rank="main")
        if (yield from unless_edited(Choose(key="nobody fit", prompt="Nobody is fit to fight.", options=(call_off,)))):
            books.encounter = None
            yield Note(text="Nobody is fit to fight, so the battle is off.")
        return books.encounter is None
    reasons = [encounter.aim] if encounter.aim else []
    if they := encounter.opposition:
        specialist = f", and one {they.specialist}" if they.specialist != NONE else ""
        reasons += [
            f"{they.ai.capitalize()}, with Morale {they.morale}{', and Tough' if they.tough else ''}.",
            f'Speed {they.speed}", Combat Skill {they.combat_skill:+}, Toughness {they.toughness}.',
            f"Armed with the {they.weapon}{specialist}.",
        ]
        if they.has_a_boss:
            reasons.append(f"The Boss has +1 Combat Skill, Toughness {they.boss_toughness} and a {BOSS_BACKUP}.")
    yield from unless_edited(
        Fight(
            key="battle",
            prompt=f"{title_of(encounter)}: {f'{they.name}, {encounter.count} strong' if they else 'another crew'}.",
            reasons=(*reasons, f"You field {listed([each.name for each in books.fit])}, and win if the enemy flees."),
            options=(
                Option(
                    key="result", label="Enter a result", detail="For a battle played without Tablesight", form=RESULT
                ),
                Option(key="change", label="Change the encounter", form="encounter", rank="more"),
            ),
        )
    )
    return False


def title_of(encounter: Encounter) -> str:
    return "The Quest's end" if encounter.is_the_finale else f"{encounter.mission} mission"


def _against(enemy: Enemy) -> Encounter:
    return Encounter(mission="Enemy", opposition=enemy.opposition, enemy=enemy.id, count=enemy.extra)


def _ambush(books: Ledger) -> Procedure[Encounter | None]:
    if not (foes := books.foes):
        return None
    die = yield from one_die("ambush", f"An Enemy finds you on {len(foes)} or less.")
    if die > len(foes):
        yield Note(text=f"No Enemy finds you, with a {die}.")
        return None
    lost_job = " The Patron will not wait." if books.diary.offers else ""
    yield Note(text=f"An Enemy finds you, with a {die}.{lost_job}")
    tracked = [each for each in foes if each.id == books.diary.tracked]
    return _against((yield from at_random(tracked or foes, "Which Enemy")))


def _pick_a_mission(books: Ledger) -> Procedure[Encounter]:
    missions = {f"Attack the {each.name}": _against(each) for each in books.foes if each.id == books.diary.tracked}
    for offer in books.diary.offers:
        aim = f"For {offer.patron}: {offer.task}."
        missions[aim.removesuffix(".")] = Encounter(mission="Patron", offer=offer, aim=aim)
    missions |= {"Follow the Quest": Encounter(mission="Quest")} if books.quests else {}
    tip = f", for {counted(books.diary.tip, 'Credit')} more" if books.diary.tip else ""
    return pick("mission", "Which battle do you fight?", missions | {f"An Opportunity mission{tip}": Encounter()})


def _quest_progress(books: Ledger) -> Procedure[bool]:
    die = yield from one_die("quest", f"The Quest's progress, with {counted(books.clues, 'Clue')}.")
    clues, total = books.clues, die + books.clues
    books.clues += CLUE_ON <= total < FINALE_ON
    outcome = "its end is in sight" if total >= FINALE_ON else "you find a Clue" if total >= CLUE_ON else "a dead end"
    yield Note(text=f"The Quest, {die} + {clues}: {outcome}.")
    return total >= FINALE_ON

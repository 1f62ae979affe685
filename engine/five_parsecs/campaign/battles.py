"""From the encounter to the table, and back with the result."""

from collections.abc import Iterator

from engine.five_parsecs.campaign.consumables import consume, used_in_battle
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Encounter
from engine.five_parsecs.muster.characters import Sheet
from engine.five_parsecs.muster.setting_up import Muster
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.report import Report
from engine.five_parsecs.turns.sequence import RESULTS
from engine.play.facts import Fact, Note, Set
from engine.play.forms import FormContext
from engine.play.state import State
from engine.play.wording import listed
from engine.table.records import InputError


def battle_due(books: Ledger) -> Encounter:
    if books.step != "battle" or books.report or not (books.encounter and books.fit):
        raise InputError("the campaign is not waiting for a battle")
    return books.encounter


def opening(context: FormContext) -> Iterator[Fact]:
    """A character with no miniature borrows one that nobody who fights has."""
    books = Ledger.of(context.state)
    encounter, owned = battle_due(books), {each.id: each for each in context.crew}
    theirs = {each.id: owned.pop(each.miniature or "", None) for each in books.fit}
    claimed = {each.miniature for each in books.crew}
    spares, sheets = sorted(owned.values(), key=lambda each: each.id in claimed), []
    leader = books.captain if books.captain.is_fit else books.fit[0]
    for each in books.fit:
        miniature = theirs[each.id] or (spares.pop(0) if spares else None)
        sheet: Sheet = books.sheet(each) | {"leader": each is leader, "quarrels": list(each.quarrels)}
        if books.friend and books.friend.sick_bay:
            sheet["gear"] = [name for name in sheet["gear"] if name not in _friends_items(books)]
        shape = miniature.model_dump(mode="json", include={"base_mm", "height"}) if miniature else {}
        sheets.append(sheet | shape | {"id": each.id, "miniature": miniature and miniature.id})
    muster = Muster(
        crew=tuple(sheets),
        opposition=encounter.opposition,
        enemies=encounter.count,
        keeps_the_enemy=encounter.opposition is None,
    )
    yield Set(table=True, values={"options": books.settings})
    yield Progress.set(
        encounter.aim,
        phase="muster",
        muster=muster.model_dump(mode="json"),
        mission=f"{books.name[:50]}, turn {books.turn}",
        feasts=len(books.serving("morale")),
        friend=books.friend and books.friend.sheet,
    )


def debrief(context: FormContext, at_set_up: State, battle: State) -> Iterator[Fact]:
    """Record the result, and what the battle changed: items and Stars used, options, and miniatures borrowed."""
    books, before = Ledger.of(context.state), Ledger.of(at_set_up)
    if books.step != "battle" or books.report:
        raise InputError("the campaign is not waiting for a battle")
    if not Progress.of(battle).mission:
        raise InputError("that battle has been taken back to before the campaign set it up; enter its result instead")
    report = Report.of(battle)
    services, used_up = dict(report.services), list[Note]()
    for sent in (each for each in before.fit if each.id in services):
        service, character = services[sent.id], books.characters.get(sent.id, sent)
        # Since the set-up, its kit may have been handed on, and other kit given to it here and at the table.
        kit = dict.fromkeys(each.id for each in (*before.carried_by(sent), *books.carried_by(character)) if each.works)
        things = [books.things[each] for each in kit if each in books.things]
        used_up += consume(books, things, used_in_battle(before, sent, service), character.name)
        services[sent.id] = service.model_copy(update={"name": character.name, "used": ()})
        if not (sent.miniature or character.miniature or service.miniature in [each.miniature for each in books.crew]):
            character.miniature = service.miniature
    feasts_eaten = len(before.serving("morale")) - report.feasts_left
    feasts_left = max(len(books.serving("morale")) - feasts_eaten, 0)
    books.report = report.model_copy(update={"services": services, "feasts_left": feasts_left})
    books.adopt_options(before.options, Options.of(battle.table))
    return books.facts_since(context.state, " ".join([summary(books.report), *(note.text for note in used_up)]))


def summary(report: Report) -> str:
    services = report.services.values()
    honours = {
        "Casualties": [each.name for each in services if each.fell],
        "First kill": [each.name for each in services if each.drew_first_blood],
        "Boss kill": [each.name for each in services if each.slew_the_leader],
    }
    return " ".join([RESULTS[report.result], *(f"{what}: {listed(who)}." for what, who in honours.items() if who)])


def _friends_items(books: Ledger) -> list[str]:
    return [thing.name for thing in books.things.values() if thing.calls_a_friend]

"""Sets up a campaign's battle on the table, and brings its result back."""

from collections.abc import Iterator

from engine.campaign.rules import BATTLE_UNDONE, NO_BATTLE_DUE
from engine.five_parsecs.campaign.records import Encounter
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.campaign.steps.after_battle import consume, used_in_battle
from engine.five_parsecs.figures.profile import figure_fields
from engine.five_parsecs.muster.forces import Muster
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.report import Report
from engine.five_parsecs.turns.sequence import RESULTS
from engine.play.facts import Fact, Note, Set
from engine.play.forms import FormContext
from engine.play.state import State
from engine.play.wording import listed, shortened
from engine.table.pieces import Figure, Table
from engine.table.records import InputError


def battle_due(campaign: CrewCampaign) -> Encounter:
    if campaign.step != "battle" or campaign.report or not (campaign.encounter and campaign.fit):
        raise InputError(NO_BATTLE_DUE)
    return campaign.encounter


def opening(context: FormContext) -> Iterator[Fact]:
    """Make the edit that sets up the encounter. A character with no miniature borrows one that nobody else fields."""
    campaign = CrewCampaign.of(context.state)
    encounter, owned = battle_due(campaign), {each.id: each for each in context.crew}
    theirs = {each.id: owned.pop(each.miniature or "", None) for each in campaign.fit}
    claimed = {each.miniature for each in campaign.crew}
    spares, sheets = sorted(owned.values(), key=lambda each: each.id in claimed), []
    leader = campaign.acting_leader if campaign.acting_leader.is_fit else campaign.fit[0]
    for each in campaign.fit:
        miniature = theirs[each.id] or (spares.pop(0) if spares else None)
        sheet = campaign.sheet(each) | figure_fields(leader=each is leader, quarrels=each.quarrels)
        if campaign.friend and campaign.friend.sick_bay:
            calls = [item.name for item in campaign.things.values() if item.calls_a_friend]
            sheet |= figure_fields(gear=[name for name in sheet["gear"] if name not in calls])
        shape = miniature.body if miniature else {}
        sheets.append(sheet | shape | figure_fields(id=each.id, miniature=miniature and miniature.id))
    muster = Muster(
        crew=tuple(sheets),
        opposition=encounter.opposition,
        enemies=encounter.count,
        keeps_the_enemy=encounter.opposition is None,
    )
    yield Set(table=True, values={"options": campaign.settings})
    yield Progress.set(
        encounter.aim,
        phase="muster",
        muster=muster,
        mission=f"{shortened(campaign.name, 50)}, turn {campaign.turn}",
        feasts=len(campaign.goods_for("morale")),
        friend=campaign.friend and campaign.friend.sheet,
    )


def subject_of(figure: Figure, table: Table) -> str | None:
    return figure.id


def debrief(context: FormContext, at_set_up: State, battle: State) -> Iterator[Fact]:
    """Record the result, and what the battle changed: items and Stars used, options, and miniatures borrowed."""
    campaign, before = CrewCampaign.of(context.state), CrewCampaign.of(at_set_up)
    if campaign.step != "battle" or campaign.report:
        raise InputError(NO_BATTLE_DUE)
    if not Progress.of(battle).mission:
        raise InputError(BATTLE_UNDONE)
    report = Report.of(battle)
    services, used_up = dict(report.services), list[Note]()
    for sent in (each for each in before.fit if each.id in services):
        record, character = services[sent.id], campaign.characters.get(sent.id, sent)
        # Since the set-up, its kit may have been handed on, and other kit given to it here and at the table.
        kit = {each.id: each for each in (*before.carried_by(sent), *campaign.carried_by(character)) if each.works}
        items = [campaign.things[each] for each in kit if each in campaign.things]
        used_up += consume(campaign, items, used_in_battle(before, sent, record), character.name)
        services[sent.id] = record.model_copy(update={"name": character.name, "used": ()})
        is_taken = any(each.miniature == record.miniature for each in campaign.crew)
        if not (sent.miniature or character.miniature or is_taken):
            character.miniature = record.miniature
    feasts_eaten = len(before.goods_for("morale")) - report.feasts_left
    feasts_left = max(len(campaign.goods_for("morale")) - feasts_eaten, 0)
    campaign.report = report.model_copy(update={"services": services, "feasts_left": feasts_left})
    campaign.adopt_options(before.options, Options.of(battle.table))
    return campaign.facts_since(context.state, " ".join([summary(campaign.report), *(note.text for note in used_up)]))


def summary(report: Report) -> str:
    services = report.services.values()
    highlights = {
        "Casualties": [each.name for each in services if each.fell],
        "First kill": [each.name for each in services if each.drew_first_blood],
        "Boss kill": [each.name for each in services if each.slew_the_leader],
    }
    return " ".join([RESULTS[report.result], *(f"{what}: {listed(who)}." for what, who in highlights.items() if who)])

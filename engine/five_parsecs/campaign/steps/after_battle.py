"""Records a finished battle: the items that were used up, and who joins the crew."""

from collections import Counter
from collections.abc import Iterable, Iterator

from engine.campaign.asks import confirm, pick
from engine.campaign.names import PEOPLE
from engine.five_parsecs.campaign.effects import effect_context
from engine.five_parsecs.campaign.new_characters import ORIGIN_FIELDS, JoiningRules, apply_origins
from engine.five_parsecs.campaign.records import MAX_SCORE, Character, Encounter, Friend, InventoryItem
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.figures.profile import Profile, Sheet
from engine.five_parsecs.figures.weapons import WEAPONS
from engine.five_parsecs.muster.characters import ABILITIES, ORIGINS
from engine.five_parsecs.report import BattleRecord, Report
from engine.play.asks import Procedure
from engine.play.facts import Note


def record_battle(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    feasts = campaign.goods_for("morale")
    yield from map(campaign.use_up, feasts[: max(len(feasts) - report.feasts_left, 0)])
    for character in campaign.crew:
        if record := report.services.get(character.id):
            character.battles, character.kills = character.battles + 1, character.kills + record.kills
            yield from _consume_items(campaign, character, record)
    for key, record in list(report.services.items()):
        if record.is_a_guest and record.sheet:
            campaign.friend = campaign.friend or Friend(sheet=record.sheet)
        elif record.sheet and campaign.has_room_in_crew:
            yield from _invite(campaign, key, record, record.sheet)
    yield from _take_a_captive(campaign, encounter, report)


def _add_from_sheet(campaign: CrewCampaign, sheet: Sheet, **fields: object) -> Character:
    """Add a character who is made from a figure's fields, with all the items that the figure carries."""
    profile = Profile.read(sheet)
    scores = {ability: min(max(getattr(profile, ability), 0), MAX_SCORE) for ability in ABILITIES}
    character = Character.model_validate(scores | {"name": sheet["name"], "species": profile.species.name} | fields)
    campaign.enrol(character)
    for weapon in profile.weapons:
        campaign.add(weapon.name, character, own_weapon=None if weapon == WEAPONS.get(weapon.name) else weapon)
    for item in profile.gear:
        campaign.add(item.name, character)
    return character


def used_in_battle(campaign: CrewCampaign, character: Character, record: BattleRecord) -> Counter[str]:
    """Count the uses of each item by name, less the grenades that its pack was short of when the battle began."""
    return Counter(record.used) - Counter(campaign.sheet(character)["used"])


def consume(campaign: CrewCampaign, items: Iterable[InventoryItem], uses: Counter[str], user: str) -> Iterator[Note]:
    """Take those uses from the items in order, and discard each one that runs out."""
    uses = uses.copy()
    for item in items:
        if (entry := item.weapon or item.gear) and item.is_consumable:
            taken = min(uses[entry.name], item.left)
            uses[entry.name] -= taken
            item.left -= taken
            if not item.left:
                yield campaign.discard(item, f"Used up by {user}")


def _consume_items(campaign: CrewCampaign, character: Character, record: BattleRecord) -> Procedure[None]:
    working = [each for each in campaign.carried_by(character) if each.works]
    yield from consume(campaign, working, used_in_battle(campaign, character, record), character.name)


def _invite(campaign: CrewCampaign, key: str, record: BattleRecord, sheet: Sheet) -> Procedure[None]:
    joins = yield from confirm("newcomer", f"{record.name} fought with you. Do they join the crew?", "Yes", "No")
    if joins and campaign.report:
        past = Profile.read(sheet).past
        story = dict(zip(ORIGIN_FIELDS, past, strict=False))
        character = _add_from_sheet(campaign, sheet, battles=1, kills=record.kills, **story)
        services = {character.id if each == key else each: kept for each, kept in campaign.report.services.items()}
        campaign.report = campaign.report.model_copy(update={"services": services})
        yield Note(text=f"{character.name} joins the crew.")
        origins = [each for chart, name in zip(ORIGINS, past, strict=False) for each in chart if each.name == name]
        yield from apply_origins(effect_context(campaign), character, origins, JoiningRules(finds=False))
        yield from _consume_items(campaign, character, record)


def _take_a_captive(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    collar = campaign.gear_with("recruits_a_casualty")
    if collar and report.defeated and encounter.opposition and campaign.has_room_in_crew:
        choices = {"No": False, "Yes": True}
        if (yield from pick("captive", f"Use the {collar.name} on a fallen enemy?", choices)):
            yield campaign.use_up(collar)
            sheet = encounter.opposition.ready_made()
            captive = _add_from_sheet(campaign, sheet, name=campaign.new_name(PEOPLE) or sheet["name"])
            yield Note(text=f"{captive.name} joins the crew.")

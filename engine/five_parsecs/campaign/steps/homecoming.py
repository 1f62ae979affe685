"""Straight after a battle: what was used up, and who comes back with the crew."""

from engine.campaign.asking import pick
from engine.five_parsecs.campaign.consumables import consume, used_in_battle
from engine.five_parsecs.campaign.effects import occasion
from engine.five_parsecs.campaign.joining import STORY, Terms, bring_the_past
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import HIGHEST, Character, Encounter, Friend
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.figures.weapons import WEAPONS
from engine.five_parsecs.muster.characters import ABILITIES, ORIGINS, Sheet
from engine.five_parsecs.report import Report, Service
from engine.play.asks import Procedure
from engine.play.facts import Note


def come_home(books: Ledger, encounter: Encounter, report: Report) -> Procedure[None]:
    yield from map(books.use_up, books.serving("morale")[: max(len(books.serving("morale")) - report.feasts_left, 0)])
    for character in books.crew:
        if service := report.services.get(character.id):
            character.battles, character.kills = character.battles + 1, character.kills + service.kills
            yield from _use_up(books, character, service)
    for key, service in list(report.services.items()):
        if service.is_a_guest and service.sheet:
            books.friend = books.friend or Friend(sheet=service.sheet)
        elif service.sheet and books.has_a_berth:
            yield from _invite(books, key, service, service.sheet)
    yield from _take_a_captive(books, encounter, report)


def take_aboard(books: Ledger, sheet: Sheet, **fields: object) -> Character:
    """With all that it carries."""
    profile = Profile.read(sheet)
    scores = {ability: min(max(getattr(profile, ability), 0), HIGHEST) for ability in ABILITIES}
    character = Character.model_validate(scores | {"name": sheet["name"], "species": profile.species.name} | fields)
    books.enrol(character)
    for weapon in profile.weapons:
        books.add(weapon.name, character, own_weapon=None if weapon == WEAPONS.get(weapon.name) else weapon)
    for item in profile.gear:
        books.add(item.name, character)
    return character


def _use_up(books: Ledger, character: Character, service: Service) -> Procedure[None]:
    working = [each for each in books.carried_by(character) if each.works]
    yield from consume(books, working, used_in_battle(books, character, service), character.name)


def _invite(books: Ledger, key: str, service: Service, sheet: Sheet) -> Procedure[None]:
    choices = {"Yes": True, "No": False}
    if (
        yield from pick("newcomer", f"{service.name} fought with you. Do they join the crew?", choices)
    ) and books.report:
        past = Profile.read(sheet).past
        character = take_aboard(books, sheet, battles=1, kills=service.kills, **dict(zip(STORY, past, strict=False)))
        services = {character.id if each == key else each: kept for each, kept in books.report.services.items()}
        books.report = books.report.model_copy(update={"services": services})
        yield Note(text=f"{character.name} joins the crew.")
        origins = [each for chart, name in zip(ORIGINS, past, strict=False) for each in chart if each.name == name]
        yield from bring_the_past(occasion(books), character, origins, Terms(finds=False))
        yield from _use_up(books, character, service)


def _take_a_captive(books: Ledger, encounter: Encounter, report: Report) -> Procedure[None]:
    collars = [
        each for each in books.at_hand if each.works and each.gear and "recruits_a_casualty" in each.gear.effects
    ]
    if collars and report.defeated and encounter.opposition and books.has_a_berth:
        choices = {"No": False, "Yes": True}
        if (yield from pick("captive", f"Use the {collars[0].name} on a fallen enemy?", choices)):
            yield books.use_up(collars[0])
            captive = take_aboard(books, encounter.opposition.ready_made())
            yield Note(text=f"{captive.name} joins the crew.")

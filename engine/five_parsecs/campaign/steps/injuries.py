"""Injuries, and what lasts of them (page 36)."""

from engine.campaign.asking import pick
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.records import Character, Encounter, Friend
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.report import Report
from engine.five_parsecs.turns.injuries import Infirmary, Wound
from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.wording import counted


def injuries(books: Ledger, encounter: Encounter, report: Report) -> Procedure[None]:
    ward = Ward(books, may_reroll=books.options.injury_reroll)
    for key, service in report.services.items():
        character = books.characters.get(key)
        if service.fell and character and not character.gone:
            yield from ward.treat(character)
        elif service.fell and service.is_a_guest and books.friend:
            yield from ward.treat_the_friend(service.name, books.friend)


class Ward:
    def __init__(self, books: Ledger, *, may_reroll: bool) -> None:
        self._books, self._infirmary = books, Infirmary(may_reroll, books.options.star_looked_worse)

    def treat(self, character: Character) -> Procedure[None]:
        books = self._books
        if not (wound := (yield from self._wound(character.name, books.profile(character)))):
            return
        injury = wound.injury
        if injury.is_fatal and books.effect(character, "escapes_death") and not character.has_escaped_death:
            character.has_escaped_death = True
            yield Note(text=f"{character.name} escapes death, this once.")
        elif injury.is_fatal:
            yield from books.part_with(character, f"lost on turn {books.turn}", with_kit=injury.loses_kit)
        if injury.lowers:
            yield books.change(character, injury.lowers, -0.5)
        if wound.turns:
            yield books.confine(character, wound.turns)
        if injury.xp:
            yield books.teach(character, injury.xp)

    def treat_the_friend(self, name: str, friend: Friend) -> Procedure[None]:
        """Their scores never change."""
        books, wound = self._books, (yield from self._wound(name, Profile.read(friend.sheet)))
        if wound and wound.injury.is_fatal:
            books.friend = None
            yield from (
                books.discard(each, "Lost for good") for each in list(books.things.values()) if each.calls_a_friend
            )
        elif wound and wound.turns and books.friend:
            books.friend.sick_bay = wound.turns
            yield Note(text=f"{name} needs {counted(wound.turns, 'turn')} to recover.")

    def _wound(self, name: str, profile: Profile) -> Procedure[Wound | None]:
        books = self._books
        for cure in [
            each for each in books.at_hand if each.works and each.gear and "skips_injury" in each.gear.effects
        ][:1]:
            if (yield from pick("cure", f"{name} is hurt.", {f"Use the {cure.name}": True, "Roll for it": False})):
                yield books.discard(cure, f"{name} is healed. Used up")
                return None
        wound = yield from self._infirmary.roll(name, profile)
        if wound is None:
            books.spend_star("star_looked_worse")
        yield Note(text=f"{name}: {wound.injury.name if wound else 'it looked worse than it was'}.")
        return wound

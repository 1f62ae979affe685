"""Applies injuries to the campaign's characters (page 36)."""

from engine.campaign.asks import confirm
from engine.five_parsecs.campaign.records import Character, Encounter, Friend
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.report import Report
from engine.five_parsecs.turns.injuries import InjuryRoller, Wound
from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.wording import counted


def injuries(campaign: CrewCampaign, encounter: Encounter, report: Report) -> Procedure[None]:
    resolver = InjuryResolver(campaign, may_reroll=campaign.options.injury_reroll)
    for key, record in report.services.items():
        character = campaign.characters.get(key)
        if record.fell and character and not character.gone:
            yield from resolver.resolve(character)
        elif record.fell and record.is_a_guest and campaign.friend:
            yield from resolver.resolve_for_friend(record.name, campaign.friend)


class InjuryResolver:
    def __init__(self, campaign: CrewCampaign, *, may_reroll: bool) -> None:
        self._campaign, self._roller = campaign, InjuryRoller(may_reroll, campaign.options.star_looked_worse)

    def resolve(self, character: Character) -> Procedure[None]:
        campaign = self._campaign
        if not (wound := (yield from self._wound(character.name, campaign.profile(character)))):
            return
        injury = wound.injury
        if injury.is_fatal and campaign.effect(character, "escapes_death") and not character.has_escaped_death:
            character.has_escaped_death = True
            yield Note(text=f"{character.name} escapes death, this once.")
        elif injury.is_fatal:
            yield from campaign.remove_from_crew(character, f"lost on turn {campaign.turn}", with_kit=injury.loses_kit)
        if injury.lowers:
            yield campaign.change_ability(character, injury.lowers, -0.5)
        if wound.turns:
            yield campaign.send_to_sick_bay(character, wound.turns)
        if injury.xp:
            yield campaign.give_xp(character, injury.xp)

    def resolve_for_friend(self, name: str, friend: Friend) -> Procedure[None]:
        """Roll the old friend's injury. They can die or need time to recover, but their scores never change."""
        campaign, wound = self._campaign, (yield from self._wound(name, Profile.read(friend.sheet)))
        if wound and wound.injury.is_fatal:
            campaign.friend = None
            for item in [each for each in campaign.things.values() if each.calls_a_friend]:
                yield campaign.discard(item, "Lost for good")
        elif wound and wound.turns and campaign.friend:
            campaign.friend.sick_bay = wound.turns
            yield Note(text=f"{name} needs {counted(wound.turns, 'turn')} to recover.")

    def _wound(self, name: str, profile: Profile) -> Procedure[Wound | None]:
        campaign = self._campaign
        cure = campaign.gear_with("skips_injury")
        if cure and (yield from confirm("cure", f"{name} is hurt.", f"Use the {cure.name}", "Roll for it")):
            yield campaign.discard(cure, f"{name} is healed. Used up")
            return None
        wound = yield from self._roller.roll(name, profile)
        if wound is None:
            campaign.spend_star("star_looked_worse")
        yield Note(text=f"{name}: {wound.injury.name if wound else 'it looked worse than it was'}.")
        return wound

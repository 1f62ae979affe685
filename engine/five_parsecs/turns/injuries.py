"""Rolls a casualty's injury (page 36)."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.five_parsecs.figures.profile import Profile
from engine.five_parsecs.muster.characters import ABILITIES, Ability
from engine.play.asks import Choose, Option, Procedure, Roll
from engine.play.catalogue import D100Row, D100Table, entries_of, read_data
from engine.play.facts import Note
from engine.play.wording import counted


class Injury(D100Row):
    is_fatal: bool = False
    loses_kit: bool = False
    lowers: Ability | None = None
    sick_bay: int = 0
    rolled: bool = False
    xp: int = 0

    @property
    def does_harm(self) -> bool:
        return self.is_fatal or self.sick_bay > 0

    @property
    def summary(self) -> str:
        stay = f"1D{self.sick_bay} turns" if self.rolled else counted(self.sick_bay, "turn")
        lasting = f"{ABILITIES[self.lowers]} -0.5 for good, and " if self.lowers else ""
        return "They are lost to the crew" if self.is_fatal else f"{lasting}{stay} in sick bay"

    @property
    def severity(self) -> tuple[int, ...]:
        return self.is_fatal, bool(self.lowers), self.sick_bay, -self.xp, -self.up_to


INJURIES = D100Table("injury", entries_of(Injury, read_data(__package__, "injuries.toml")))


class Wound(NamedTuple):
    injury: Injury
    turns: int


@dataclass
class InjuryRoller:
    """Rolls the injuries of one battle's casualties, who share one re-roll."""

    may_reroll: bool
    has_star: bool

    def roll(self, name: str, profile: Profile) -> Procedure[Wound | None]:
        """Roll an injury. Return None if the player uses the Star, which the caller must then mark as spent."""
        (roll,) = yield from Roll(key="injury", prompt=f"{name}'s injury.", side="player", sides=100)
        yield Note(text=f"{name} rolls {roll} on the injury table.")
        leeway = int(profile.effect("eases_injury"))
        within_reach = [INJURIES.at(each) for each in range(max(roll - leeway, 1), min(roll + leeway, 100) + 1)]
        injury = min(within_reach, key=lambda each: each.severity)
        if injury.lowers and len(wounds := {each.name: each for each in within_reach if each.lowers}) > 1:
            options = tuple(
                Option(key=each, label=each.capitalize(), rank="main" if each == injury.name else "plain")
                for each in wounds
            )
            injury = wounds[(yield from Choose(key="wound", prompt=f"Which injury does {name} take?", options=options))]
        escapes = [Option(key="again", label="Roll again")] if self.may_reroll else []
        if self.has_star:
            escapes.append(Option(key="star", label="★ Looked worse than it was", detail="No injury. Once only"))
        if injury.does_harm and escapes:
            dies = injury.is_fatal and not profile.effect("escapes_death")
            accept = Option(key="accept", label="Accept", detail=injury.summary, rank="main")
            reply = yield from Choose(
                key="injury",
                prompt=f"{name}: {injury.name}.",
                hint=f"The injury roll is {roll}.",
                warnings=(f"This is the end of {name}.",) if dies else (),
                options=(accept, *escapes),
            )
            if reply == "again":
                self.may_reroll = False
                return (yield from self.roll(name, profile))
            if reply == "star":
                self.has_star = False
                return None
        if not injury.rolled:
            return Wound(injury, injury.sick_bay)
        (turns,) = yield from Roll(
            key="sick bay", prompt=f"How many turns is {name} in sick bay?", side="player", sides=injury.sick_bay
        )
        return Wound(injury, turns)

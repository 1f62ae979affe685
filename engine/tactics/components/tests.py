"""The tests that a scenario may call for (pages 24, 25, and 120 to 131)."""

from typing import Literal

from engine.play.asks import Procedure
from engine.play.facts import Note
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.wording import inches
from engine.table.arrays import EPSILON
from engine.table.records import Name
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import Call
from engine.tactics.rolling import d6, roll, two_d6
from engine.tactics.scenarios.goal_rules import characters
from engine.tactics.troops.combatant import Combatant
from engine.tactics.turns.observation import observation
from engine.tactics.turns.skill_tests import Score, Task, as_savvy, bonus_for, take_a_test

EQUIPMENT = {"standard kit": 5, "captured or alien": 6, "hardened against capture": 7}
INTUITION_ON = 5
BETRAYAL_ON = 10
WITHOUT_RIVALS = "Soulless", "Converted", "Horde", "Swarm"
RELUCTANCE = 2
RANK_BONUS = {"neither": 0, "the first": 1, "the second": -1}


class ByAFigure(Call):
    figure: str = form_field("", "Who")

    def who(self, now: Now) -> Combatant:
        return Battlefield.of(now).combatant(self.figure)


class Test(ByAFigure):
    title = "Take a test"
    score: Score = form_field("savvy", "Adding")
    number: int = form_field(
        5, "Target number", "4 is routine, and 7 difficult. With luck, 4 is an even chance.", ge=1, le=12
    )
    task: Task = form_field("other", "Kind of task", "Some species and specialists are better at some.")
    job: Name = form_field("The task", "What", "A Hulker does not try the same technical task twice.")
    is_extended: bool = form_field(False, "Extended", "It takes two successes, or one natural 6.")

    def run(self, now: Now) -> Procedure[None]:
        who = self.who(now)
        yield from take_a_test(now, who, self.score, self.number, self.task, self.job, is_extended=self.is_extended)


class Communication(ByAFigure):
    title = "Communications"
    equipment: Literal["standard kit", "captured or alien", "hardened against capture"] = form_field(
        "standard kit", "With"
    )
    is_covert: bool = form_field(False, "Unnoticed, or eavesdropping")

    def run(self, now: Now) -> Procedure[None]:
        yield from take_a_test(now, self.who(now), "savvy", EQUIPMENT[self.equipment] + self.is_covert, "communication")


class Jamming(ByAFigure):
    title = "Jam a signal"
    other: str = form_field("", "Whose")

    def run(self, now: Now) -> Procedure[None]:
        field = Battlefield.of(now)
        sender = field.combatant(self.other)
        if sender.profile.species == "Soulless":
            yield Note(text="The Soulless cannot be jammed while they have their network.")
            return
        edge = -1 if sender.profile.species == "Converted" else 0
        is_jammed = (yield from opposed(now, self.who(now), sender, edge)) > 0
        text = f"{sender.label} {'is jammed' if is_jammed else 'gets through'}."
        yield field.unit_of(sender).set(text, jammed=is_jammed)


class Negotiation(ByAFigure):
    title = "Negotiate"
    other: str = form_field("", "With whom")
    rank: Literal["neither", "the first", "the second"] = form_field(
        "neither", "Who outranks the other", "In one organisation."
    )
    is_reluctant: bool = form_field(
        False, "The second is reluctant", "It takes a margin of 2, and there are two attempts."
    )
    is_friendly: bool = form_field(False, "The second is friendly", "It helps an Erekish.")

    def run(self, now: Now) -> Procedure[None]:
        speaker, listener = self.who(now), Battlefield.of(now).combatant(self.other)
        species, is_alien = speaker.profile.species, speaker.profile.species != listener.profile.species
        if species == "Swift" and is_alien:
            yield Note(text="A Swift can persuade only another Swift.")
            return
        has_a_gift = (species == "Ystrik" and is_alien) or (species == "Erekish" and self.is_friendly)
        margin = yield from opposed(now, speaker, listener, has_a_gift + RANK_BONUS[self.rank])
        if margin >= (RELUCTANCE if self.is_reluctant else 1):
            yield Note(text=f"{speaker.label} wins the argument.")
        elif margin < 0 and not self.is_reluctant:
            yield Note(text=f"{listener.label} wins the argument.")
        else:
            yield Note(text="It drags on for another round.")


def opposed(now: Now, one: Combatant, two: Combatant, edge: int) -> Procedure[int]:
    """Roll opposed Savvy tests, and return the first figure's margin. A positive `edge` is its bonus."""
    totals = []
    for combatant, extra in ((one, max(edge, 0)), (two, max(-edge, 0))):
        (die,) = as_savvy(combatant, (yield from roll(now, "opposed", f"{combatant.label}'s Savvy test.", combatant)))
        yield Note(text=f"{combatant.label} rolls {die}.")
        totals.append(die + extra + bonus_for(Battlefield.of(now), combatant, "savvy", "communication"))
    yield Note(text=f"{one.label} scores {totals[0]}, and {two.label} {totals[1]}.")
    return totals[0] - totals[1]


class Intuition(ByAFigure):
    title = "Intuition"
    needs_a_character: bool = form_field(False, "Only a character can see it")
    is_dense: bool = form_field(False, "A 1 ends all hope of it")

    def run(self, now: Now) -> Procedure[None]:
        who = self.who(now)
        if who.profile.is_baffled or (self.needs_a_character and not characters([Battlefield.of(now).unit_of(who)])):
            yield Note(text=f"{who.label} cannot work this out, so there is no roll.")
            return
        die = yield from d6(now, "intuition", f"{who.label} sees it on {INTUITION_ON}+.", who, INTUITION_ON)
        is_baffled = self.is_dense and die == 1
        failure = "will never work it out" if is_baffled else "is none the wiser"
        outcome = "works it out" if die >= INTUITION_ON else failure
        yield who.set(f"{who.label} rolls {die}, and {outcome}.", is_baffled=is_baffled)


class Identification(ByAFigure):
    title = "Identify from afar"
    other: str = form_field("", "Whom")

    def run(self, now: Now) -> Procedure[None]:
        field = Battlefield.of(now)
        watcher, stranger = field.unit_of(self.who(now)), field.unit_of(field.combatant(self.other))
        reach = (yield from observation(now, watcher)).uncertain
        is_in_sight = watcher is not stranger and field.sees(watcher, stranger)
        is_known = is_in_sight and field.apart(watcher, stranger) <= reach + EPSILON
        outcome = "identifies them" if is_known else "cannot tell who they are"
        text = f"{watcher.label} can make things out to {inches(reach)}, and {outcome}."
        yield stranger.set(text, uncertain=stranger.markers.uncertain and not is_known)


class Rivalry(ByAFigure):
    title = "Rivalry"
    moment: Literal["helping the rival", "a chance to be rid of the rival"] = form_field(
        "helping the rival", "What is at hand"
    )

    def run(self, now: Now) -> Procedure[None]:
        who = self.who(now)
        if who.profile.species in WITHOUT_RIVALS:
            yield Note(text=f"{who.label} has no rivals.")
        elif self.moment == "helping the rival":
            die = yield from d6(now, "rivalry", f"{who.label} refuses on a 6.", who)
            yield Note(text=f"{who.label} rolls {die}, and {'refuses, to do something else' if die == 6 else 'helps'}.")
        else:
            total = yield from two_d6(now, "rivalry", f"{who.label} takes it on {BETRAYAL_ON}+.", who)
            outcome = "takes the chance" if total >= BETRAYAL_ON else "stays loyal for this battle"
            yield Note(text=f"{who.label} rolls {total}, and {outcome}.")


class Suspicion(ByAFigure):
    title = "Suspicion"

    def run(self, now: Now) -> Procedure[None]:
        who = self.who(now)
        die = yield from d6(now, "suspicion", f"{who.label} notices something on a 6.", who)
        if die < 6:
            yield Note(text=f"{who.label} rolls {die}, and carries on.")
            return
        yield Note(text=f"{who.label} rolls {die}, and notices something.")
        die = yield from d6(now, "suspicion", "Investigates on 4+, and otherwise takes precautions.", who)
        yield Note(text=f"{who.label} rolls {die}, and {'investigates' if die >= 4 else 'takes precautions'}.")
        if die >= 4:
            yield from Intuition(figure=self.figure).run(now)

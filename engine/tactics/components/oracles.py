"""The random tables for story ideas (pages 84 to 88, 113, 117, and 123 to 125)."""

from typing import Literal

from engine.play.asks import Procedure
from engine.play.catalogue import row_of
from engine.play.dice import break_tie, one_die
from engine.play.facts import Note
from engine.play.forms import form_field
from engine.play.game import Now
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import ORACLES, Call
from engine.tactics.rolling import d6, on_a_table, two_d6

REACTIONS = {
    3: "Hostile: they attack at once",
    5: "Aggravated: they attack if provoked. Roll again next round",
    6: "Suspicious: they keep away, and will not help",
    8: "Neutral: they keep away, unless they are persuaded",
    10: "Cooperative: they help, but fight only for their own sake",
    100: "Friendly: they help in every way",
}
MODIFIERS = "+1 for colonists, -1 for criminals, -2 for pirates, and 2 either way if they have met the other side."
AGENDAS = {
    25: "Retrieve Something, from {}, and take it back to where they began",
    45: "Reach and Secure {}",
    65: "Cross the Battlefield, to its furthest point",
    80: "Defend the feature nearest to them, against anyone",
    90: 'Interested Party: either side can Negotiate from within 6"',
    100: 'Neutral Party: roll for their reaction when a side comes within 12"',
}
PURPOSES = (
    "capture something", "steal something", "secure a place", "blow something up", "find something out",
    "eliminate someone", "reach a place", "do something at a place", "repair something", "rescue someone",
)  # fmt: skip
SEED_PAGES = {40: "pages 84 and 85", 82: "pages 86 and 87", 100: "page 88"}


class Oracle(Call):
    group = ORACLES


class Reaction(Oracle):
    title = "Encounter reaction"
    strangers: Literal["anyone else", "K'Erin", "Swarm"] = form_field("anyone else", "The strangers are")
    modifier: int = form_field(0, "Added to the roll", MODIFIERS, ge=-6, le=6)
    is_aggravated: bool = form_field(False, "They were Aggravated last round")
    meets_the_hated: bool = form_field(False, "They meet the Converted or the Horde")

    def run(self, now: Now) -> Procedure[None]:
        if self.strangers == "Swarm" or self.meets_the_hated:
            yield Note(text=f"{REACTIONS[3]}.")
            return
        total = (yield from two_d6(now, "reaction", "The strangers' reaction.")) + self.modifier
        counts_as = 2 if self.is_aggravated and total <= 6 else total
        if self.strangers == "K'Erin":
            counts_as = {4: 2, 5: 2, 6: 7}.get(counts_as, counts_as)
        yield Note(text=f"Reaction, {total}. {row_of(REACTIONS, counts_as)}.")


class Agenda(Oracle):
    title = "Group agenda"

    def run(self, now: Now) -> Procedure[None]:
        die = yield from on_a_table(now, "agenda", 100, lambda die: row_of(AGENDAS, die).format("a feature"))
        words, features = row_of(AGENDAS, die), Battlefield.of(now).land.landmarks
        feature = (yield from break_tie(features, "agenda", "Which feature")) if features and "{}" in words else None
        yield Note(text=f"Agenda, {die}. {words.format(f'the {feature.piece.label}' if feature else 'a feature')}.")


class Seed(Oracle):
    title = "A scenario seed"

    def run(self, now: Now) -> Procedure[None]:
        die = yield from one_die("seed", "The scenario seed", sides=100)
        yield Note(text=f"Scenario seed {die}, on {row_of(SEED_PAGES, die)}.")


class Purpose(Oracle):
    title = "An idea for an objective"

    def run(self, now: Now) -> Procedure[None]:
        die = yield from on_a_table(now, "purpose", 10, lambda die: PURPOSES[die - 1])
        yield Note(text=f"The objective, {die}: {PURPOSES[die - 1]}.")


class Villain(Oracle):
    title = "Does a villain return?"

    def run(self, now: Now) -> Procedure[None]:
        die = yield from d6(now, "villain", "A fallen villain returns on a 6.")
        fate = "will be back for revenge, with 1 or 2 more Kill Points" if die == 6 else "is gone for good"
        yield Note(text=f"A {die}: the villain {fate}.")

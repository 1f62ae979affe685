"""Work that adds up from round to round, and events on the Clock (pages 120, 122 and 129)."""

from abc import abstractmethod

from engine.play.asks import Procedure
from engine.play.catalogue import lookup_key
from engine.play.forms import form_field
from engine.play.game import Now
from engine.squads.arrivals import ask_to_place
from engine.table.records import Name
from engine.tactics.battlefield import Battlefield
from engine.tactics.components.calls import Call
from engine.tactics.components.tests import ByAFigure
from engine.tactics.progress import Progress, Tracker
from engine.tactics.rolling import d6, roll
from engine.tactics.troops.combatant import Combatant
from engine.tactics.turns.skill_tests import as_savvy, bonus_for

BREAKTHROUGH = 3
MAX_TRACKERS = 20


class Work(ByAFigure):
    name: Name = form_field("The work", "What", "Use the same name again to carry on with that work.")
    difficulty: int = form_field(
        10, "Difficulty", "10 is usual, and 20 hard. It is kept from the first roll.", ge=1, le=200
    )
    is_an_expert: bool = form_field(False, "Skilled in that field")

    @abstractmethod
    def gain(self, field: Battlefield, who: Combatant, die: int) -> int: ...

    def die(self, now: Now, who: Combatant, prompt: str) -> Procedure[int]:
        return d6(now, "work", prompt, who)

    def run(self, now: Now) -> Procedure[None]:
        who, trackers = self.who(now), Progress.of(now()).trackers
        name = next((each for each in trackers if lookup_key(each) == lookup_key(self.name)), self.name)
        old = trackers.get(name, Tracker(total=0, difficulty=self.difficulty))
        die = yield from self.die(now, who, f"{who.label} works on {name}.")
        new = old.model_copy(update={"total": old.total + max(self.gain(Battlefield.of(now), who, die), 0)})
        is_done = new.total >= new.difficulty
        others = dict([each for each in trackers.items() if each[0] != name][-MAX_TRACKERS:])
        ending = ", and is done" if is_done else ""
        text = f"{who.label} rolls {die}: {name} is at {new.total} of {new.difficulty}{ending}."
        yield Progress.set(text, trackers=others if is_done else others | {name: new})


class Construction(Work):
    title = "Construction"

    def gain(self, field: Battlefield, who: Combatant, die: int) -> int:
        return die + (self.is_an_expert or who.has("tech"))


class Research(Work):
    title = "Research"
    has_help: bool = form_field(False, "With assistants")

    def die(self, now: Now, who: Combatant, prompt: str) -> Procedure[int]:
        return max(as_savvy(who, (yield from roll(now, "work", prompt, who, 1 + who.has("tech-savvy")))))

    def gain(self, field: Battlefield, who: Combatant, die: int) -> int:
        bonus = bonus_for(field, who, "savvy", "other") + self.is_an_expert + self.has_help
        return 0 if die == 1 else die + bonus + (BREAKTHROUGH if die == 6 else 0)


class Alarm(Call):
    title, button = "An event on the Clock", "Set"
    name: Name = form_field("Time is up", "What happens")
    minutes: int = form_field(10, "Minutes from now", ge=1, le=200)

    def run(self, now: Now) -> Procedure[None]:
        progress = Progress.of(now())
        due = progress.clock + self.minutes
        alarms = *progress.alarms[-MAX_TRACKERS:], (due, self.name)
        yield Progress.set(f"At minute {due}: {self.name}.", alarms=alarms)


def trigger_alarms(now: Now) -> Procedure[None]:
    for alarm in sorted(each for each in Progress.of(now()).alarms if each[0] <= Progress.of(now()).clock):
        progress, words = Progress.of(now()), f"Minute {alarm[0]} has come: {alarm[1]}."
        yield Progress.set(words, alarms=tuple(each for each in progress.alarms if each != alarm))
        yield from ask_to_place(words)

"""A battle of Tactics played from a script. Dice are given by the kind of roll."""

from engine.play.dice import run_with_seeded_dice
from engine.play.game import Game
from engine.table.layouts import generated_table
from engine.tactics.battlefield import Battlefield
from engine.tactics.muster.fielded_units import record_placed_units
from engine.tactics.progress import Progress
from engine.tactics.ruleset import Tactics
from tests.support.squad_battle import BY_HAND, Scripted, field_of, loner

RULES = Tactics()


def vehicle(name, x, y, kind="Light tank", **fields):
    return loner(name, x, y, vehicle=kind, **{"base_mm": [50.8, 101.6], "height": 2} | fields)


def measure(*things, weapon=None, source="blue", target="red", **fields):
    return RULES.measure(field_of(*things, **fields), source, target, weapon)


def order(*things, actor="red", seed=0, **fields):
    return run_with_seeded_dice(RULES.order(field_of(*things, **fields), actor), seed)


class Battle(Scripted):
    """An unarmed figure in a far corner on each side keeps the battle and the round going."""

    rules, battlefield = RULES, Battlefield

    def __init__(self, *things, seed=1, progress=None, spares=True, **fields):
        idle = {"weapons": [], "speed": 0, "skulking": True}
        corners = (loner("blue-spare", 47, 1, **idle), loner("red-spare", 47, 47, **idle)) * spares
        hidden = {name: {"skulking": True} for name in ("blue-spare", "red-spare") * spares}
        units = hidden | fields.pop("units", {})
        self.start = field_of(*things, *corners, units=units, **BY_HAND | fields)
        self.game = Game(RULES.next_step, self.start, seed, narrator=RULES)
        begun = {"round": 1, "stage": "phases", "mission": "Engagement"} | (progress or {})
        self.game.edit([*record_placed_units(self.field), Progress.set(**begun)], interrupts=True)
        self.asked = []

    def routine(self, faces):
        return {"counter": faces.get("counter", "Stand"), "put out": "Done"}

    def activate(self, unit, **faces):
        """Whether or not it is its turn."""
        again = [self[unit].set(acted=False), Progress.set(active=[unit], is_committed=False, side=self[unit].side)]
        self.game.edit(again, interrupts=True)
        return self.roll(**faces)

    def loaded(self, **faces):
        """For the dice that are nobody's, which the product rolls. A list is used up in order."""

        def throw(roll):
            given = faces.get(roll.key.replace(" ", "_").replace("-", "_").replace("'", "").lower(), 2)
            return tuple(given.pop(0) if isinstance(given, list) else given for _ in range(roll.count))

        self.game._seeded = throw
        return self

    def tap(self, x, y):
        self.game.answer({"point": [x, y]})
        return self

    def walk(self, unit, x, y, choice="done", **faces):
        """A unit of one figure, however far that is."""
        return self.act(unit, choice, {self[unit].lead.id: (x, y)}, **faces)

    def offered(self, unit):
        return self.activate(unit).labels

    def end_the_round(self, **faces):
        self.game.edit([Progress.set(stage="closing", active=[])], interrupts=True)
        return self.roll(**faces)

    @property
    def progress(self):
        return Progress.of(self.game.state)


def mustered(seed=1, options=None, **forces):
    battle = Battle(spares=False)
    battle.game = Game(RULES.next_step, generated_table(seed).model_copy(update={"options": options or {}}), seed)
    return battle.submit("forces", **forces)


def deployed(battle):
    while battle.ask.key == "deploy":
        battle.pick("done")
    return battle

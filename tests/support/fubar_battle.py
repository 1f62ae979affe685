"""A battle of FUBAR played from a script. Units are veterans with rifles unless they say otherwise."""

from engine.fubar.battlefield import Battlefield
from engine.fubar.muster.setting_up import begin_the_battle
from engine.fubar.progress import Progress
from engine.fubar.ruleset import Fubar
from engine.play.dice import run_with_seeded_dice
from engine.play.game import Game
from tests.support import squad_battle
from tests.support.squad_battle import BY_HAND, Scripted, field_of

RULES = Fubar()


def squad(name, x, y, size=1, **fields):
    return squad_battle.squad(name, x, y, size, **{"level": "veteran"} | fields)


def loner(name, x, y, **fields):
    return squad_battle.loner(name, x, y, **{"level": "veteran"} | fields)


def vehicle(name, x, y, chassis="tracked", **fields):
    """2" by 4", with heavy armour."""
    usual = {"base_mm": [50.8, 101.6], "height": 2, "save": 4, "weapons": ["Light cannon"]}
    return loner(name, x, y, chassis=chassis, **usual | fields)


def measure(*things, weapon=None, source="blue", target="red", **fields):
    return RULES.measure(field_of(*things, **fields), source, target, weapon)


def order(*things, actor="red", **fields):
    return run_with_seeded_dice(RULES.order(field_of(*things, **fields), actor), 0)


class Battle(Scripted):
    """Nobody is On Guard unless told. A spare in a far corner on each side keeps the battle and the turn going."""

    rules, battlefield = RULES, Battlefield
    usual_faces = {"activation": 6, "morale": 6}

    def __init__(self, *things, progress=None, spares=True, units=None, **fields):
        idle = {"weapons": [], "speed": 0}
        corners = (loner("blue-spare", 47, 1, **idle), loner("red-spare", 47, 47, **idle)) if spares else ()
        self.start = field_of(*things, *corners, units=units, **BY_HAND | fields)
        self.game, self.asked = Game(RULES.next_step, self.start, 1, narrator=RULES), []
        at_ease = [each.set(on_guard=each.markers.on_guard) for each in self.field.forces()]
        known = [each.set(members=list(each.markers.members)) for each in self.field.forces() if each.markers.members]
        begun = {"round": 1, "stage": "activations", "order": self.field.armies} | (progress or {})
        self.game.edit([*begin_the_battle(self.field), *at_ease, *known, Progress.set(**begun)], interrupts=True)

    def routine(self, faces):
        questions = {"react": "Fire", "re-roll": "Keep it", "luck": "No", "counter-charge": "Stand", "follow": "Let"}
        questions |= {"put out": "Done", "withdraw": "Fight on"}
        return {key: faces.get(key.replace("-", "_"), usual) for key, usual in questions.items()}

    def activate(self, unit, **faces):
        """Whether or not it is its turn."""
        army = self[unit].army
        order = [army, *(each for each in self.field.armies if each != army)]
        again = self[unit].set(acted=False, actions=2, weapons_fired=0, moves=0, has_used_a_skill=False, climbed=0)
        self.game.edit([again, Progress.set(active=[], order=order)], interrupts=True)
        return self.pick(f"unit:{unit}").roll(**faces)

    def next_turn(self, **faces):
        self.game.edit([Progress.set(stage="closing", active=[])], interrupts=True)
        return self.roll(**{"initiative": [6, 1]} | faces)

    def down(self, unit):
        return [each.id for each in self[unit].combatants if each.down]

    def dice(self, key):
        return sum(count for asked, count, _ in self.asked if asked == key)

    def detail(self, label):
        return next(each.detail for each in self.ask.options if each.label.startswith(label))

    @property
    def progress(self):
        return Progress.of(self.game.state)

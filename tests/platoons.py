"""A battle of Tactics played from a script. Dice are given by the kind of roll."""

from engine.play.asks import ARRIVED, Rolling
from engine.play.dice import roll_through
from engine.play.facts import advance
from engine.play.forms import Desk
from engine.play.game import Game
from engine.table.resting import with_elevations
from engine.tactics.battlefield import Battlefield
from engine.tactics.muster.tally import enrol
from engine.tactics.progress import Progress
from engine.tactics.ruleset import Tactics
from tests.tables import RADIUS, table_of

RULES = Tactics()
BY_HAND = {"player_dice": "my own dice", "enemy_dice": "my own dice", "opponent": "both sides"}
ABREAST = 1.5


def squad(name, x, y, size=1, *, first=None, **fields):
    """In a row towards the east. Blue units are the player's."""
    side = "player" if name.startswith("blue") else "enemy"
    common = {"side": side, "unit": name, "heading": 180 * (side == "enemy")} | fields
    return [
        {"id": f"{name}{number + 1}", "at": [x + ABREAST * number, y]} | common | (first or {} if number == 0 else {})
        for number in range(size)
    ]


def loner(name, x, y, **fields):
    return [squad(name, x, y, **fields)[0] | {"id": name, "unit": None}]


def vehicle(name, x, y, kind="Light tank", **fields):
    return loner(name, x, y, vehicle=kind, **{"base_mm": [50.8, 101.6], "height": 2} | fields)


def north(distance):
    """The y of a trooper whose base is that far north of one at y = 5."""
    return 5 + distance + 2 * RADIUS


def field_of(*things, units=None, objectives=(), size=(48, 48), **options):
    flat = [each for thing in things for each in (thing if isinstance(thing, list) else [thing])]
    records = [{"id": unit} | markers for unit, markers in (units or {}).items()]
    table = table_of(*flat, size=size, units=records, objectives=objectives, options=options)
    return with_elevations(table)


def measure(*things, weapon=None, source="blue", target="red", **fields):
    return RULES.measure(field_of(*things, **fields), source, target, weapon)


def order(*things, actor="red", seed=0, **fields):
    return roll_through(RULES.order(field_of(*things, **fields), actor), seed)


class Battle:
    """An unarmed figure in a far corner on each side keeps the battle and the round going."""

    def __init__(self, *things, seed=1, progress=None, spares=True, **fields):
        idle = {"weapons": [], "speed": 0, "skulking": True}
        corners = (loner("blue-spare", 47, 1, **idle), loner("red-spare", 47, 47, **idle)) * spares
        hidden = {name: {"skulking": True} for name in ("blue-spare", "red-spare") * spares}
        units = hidden | fields.pop("units", {})
        self.start = field_of(*things, *corners, units=units, **BY_HAND | fields)
        self.game = Game(RULES.next_step, self.start, seed, narrator=RULES)
        begun = {"round": 1, "stage": "phases", "mission": "Engagement"} | (progress or {})
        self.game.edit([*enrol(self.field), advance(**begun)], interrupts=True)
        self.asked = []

    def activate(self, unit, **faces):
        """Whether or not it is its turn."""
        again = [self[unit].set(acted=False), advance(active=[unit], is_committed=False, side=self[unit].side)]
        self.game.edit(again, interrupts=True)
        return self.roll(**faces)

    def act(self, unit, choice, to=None, **faces):
        self.activate(unit, **faces)
        for figure, place in (to or {}).items():
            self.move(figure, *place)
        return self.pick(choice).roll(**faces)

    def fire(self, unit="blue", **faces):
        return self.act(unit, "Fire at", **faces)

    def end_the_round(self, **faces):
        self.game.edit([advance(stage="closing", active=[])], interrupts=True)
        return self.roll(**faces)

    def pick(self, choice):
        buttons = (*self.ask.options, *getattr(self.ask, "outcomes", ()))
        self.game.answer(next((each.key for each in buttons if each.label.startswith(choice)), choice))
        return self

    def move(self, figure, x, y, z=0, heading=None):
        self.game.answer({"figure": figure, "at": [x, y, z], "heading": heading})
        return self

    def roll(self, **faces):
        """Plays on through dice and ghosts. A list of faces is used up in order, and any die not given is a 1."""
        left = {key: list(value) if isinstance(value, list) else value for key, value in faces.items()}
        while True:
            ask = self.ask
            if isinstance(ask, Rolling) and (ask.key != "initiative" or "initiative" in faces):
                given = left.get(ask.key.replace(" ", "_"), 1)
                dice = [(given.pop(0) if given else 1) if isinstance(given, list) else given for _ in range(ask.count)]
                self.asked.append((ask.key, ask.count, ask.needs))
                self.game.answer(dice)
            elif ask.ghosts:
                self.game.answer(ARRIVED if len(ask.ghosts) > 1 else ask.ghosts[0].model_dump(mode="json"))
            elif ask.key in ("counter", "put out"):
                self.pick(faces.get("counter", "Stand") if ask.key == "counter" else "Done")
            else:
                return self

    def file(self, form, subject=None, **values):
        filing = RULES.forms[form].file(Desk(self.game.state, {}, subject), values)
        self.game.edit(filing.facts, interrupts=filing.interrupts)
        return self

    def needs(self, key):
        return [needs for asked, count, needs in self.asked if asked == key for _ in range(count)]

    def __getitem__(self, unit):
        return self.field.get(unit)

    def left(self, unit):
        return [each.id for each in self[unit].troopers] if self[unit] else []

    def profile(self, figure):
        return self.field.trooper(figure).profile

    def at(self, figure):
        return self.field.trooper(figure).figure.at

    @property
    def field(self):
        return Battlefield.on(self.game.state.table)

    @property
    def ask(self):
        return self.game.ask

    @property
    def labels(self):
        return [option.label for option in self.ask.options]

    @property
    def progress(self):
        return Progress.of(self.game.state)

    @property
    def terrain(self):
        return [piece.label for piece in self.game.state.table.terrain]

    @property
    def story(self):
        return " ".join(fact.text for entry in self.game.log for fact in entry.facts if fact.text)

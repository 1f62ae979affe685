"""Battles of squads played from a script, in any game that has them. Dice are given by the kind of roll."""

from engine.play.asks import ARRIVED, Rolling
from engine.play.forms import FormContext
from engine.table.resting import with_elevations
from tests.support.tables import RADIUS, table_of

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


def north(distance):
    """The y of a trooper whose base is that far north of one at y = 5."""
    return 5 + distance + 2 * RADIUS


def field_of(*things, units=None, objectives=(), size=(48, 48), **options):
    flat = [each for thing in things for each in (thing if isinstance(thing, list) else [thing])]
    records = [{"id": unit} | markers for unit, markers in (units or {}).items()]
    table = table_of(*flat, size=size, units=records, objectives=objectives, options=options)
    return with_elevations(table)


class Script:
    """What a player does with any `game`."""

    def pick(self, choice):
        buttons = (*self.ask.options, *getattr(self.ask, "outcomes", ()))
        self.game.answer(next((each.key for each in buttons if each.label.startswith(choice)), choice))
        return self

    def move(self, figure, x, y, z=0, heading=None):
        self.game.answer({"figure": figure, "at": [x, y, z], "heading": heading})
        return self

    @property
    def ask(self):
        return self.game.ask

    @property
    def labels(self):
        return [option.label for option in self.ask.options]

    @property
    def story(self):
        return " ".join(fact.text for entry in self.game.log for fact in entry.facts if fact.text)


class Scripted(Script):
    """A game gives its `rules` and `battlefield`, and the `routine` questions that a script passes over."""

    usual_faces = {}
    library = {}

    def roll(self, **faces):
        """Plays on through dice and ghosts. A list of faces is used up in order, and any die not given is a 1."""
        left = {key: list(value) if isinstance(value, list) else value for key, value in faces.items()}
        while True:
            ask = self.ask
            if isinstance(ask, Rolling) and (ask.key != "initiative" or "initiative" in faces):
                given = left.get(ask.key.replace(" ", "_"), self.usual_faces.get(ask.key, 1))
                dice = [(given.pop(0) if given else 1) if isinstance(given, list) else given for _ in range(ask.count)]
                self.asked.append((ask.key, ask.count, ask.needs))
                self.game.answer(dice)
            elif ask.ghosts:
                self.game.answer(ARRIVED if len(ask.ghosts) > 1 else ask.ghosts[0].model_dump(mode="json"))
            elif ask.key in self.routine(faces):
                self.pick(self.routine(faces)[ask.key])
            else:
                return self

    def act(self, unit, choice, to=None, **faces):
        self.activate(unit, **faces)
        for figure, place in (to or {}).items():
            self.move(figure, *place)
        return self.pick(choice).roll(**faces)

    def fire(self, unit="blue", **faces):
        return self.act(unit, "Fire at", **faces)

    def submit(self, form, subject=None, **values):
        filing = self.rules.forms[form].submit(FormContext(self.game.state, self.library, subject), values)
        self.library = self.library if filing.library is None else filing.library
        self.game.edit(filing.facts, interrupts=filing.interrupts)
        return self

    def needs(self, key):
        return [needs for asked, count, needs in self.asked if asked == key for _ in range(count)]

    def __getitem__(self, unit):
        return self.field.get(unit)

    def left(self, unit):
        return [each.id for each in self[unit].combatants] if self[unit] else []

    def profile(self, figure):
        return self.field.combatant(figure).profile

    def at(self, figure):
        return self.field.combatant(figure).figure.at

    @property
    def field(self):
        return self.battlefield.on(self.game.state.table)

    @property
    def terrain(self):
        return [piece.label for piece in self.game.state.table.terrain]


def compare_with_golden(log, path, request):
    """After a deliberate change to the rules, run the test with --rewrite and read the difference."""
    lines = []
    for fact in (fact for entry in log for fact in entry.facts):
        if fact.text and not getattr(fact, "is_a_plan", False):
            lines.append(f"\n# {fact.text}" if fact.text.startswith("Round") else fact.text)
    text = "\n".join(lines) + "\n"
    if request.config.getoption("--rewrite"):
        path.write_text(text)
    assert text == path.read_text()

"""A battle played from a script, in which every die is given."""

from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.progress import Progress
from engine.five_parsecs.ruleset import FiveParsecs
from engine.play.forms import FormContext
from engine.play.game import Game
from engine.play.log import Replay
from engine.table.layouts import generated_table
from engine.table.resting import with_elevations
from tests.support.squad_battle import Script
from tests.support.tables import RADIUS, crew, foe, table_of

RULES = FiveParsecs()
OWN_DICE = {"player_dice": "my own dice", "enemy_dice": "my own dice"}


class Battle(Script):
    def __init__(self, *pieces, phase="slow", seed=1, objectives=(), **options):
        table = with_elevations(table_of(*pieces, objectives=objectives))
        self.start = table.model_copy(update={"options": OWN_DICE | options})
        self.game = Game(RULES.next_step, self.start, seed, narrator=RULES)
        if phase != "setup":
            self.game.edit([Progress.set(round=1, phase=phase)], interrupts=True)

    def play(self, *answers):
        """A number or a list is dice, a tuple is a point, and words are a button's key or the start of its label."""
        for answer in answers:
            if isinstance(answer, str):
                self.pick(answer)
            elif isinstance(answer, tuple):
                self.game.answer({"point": list(answer)})
            else:
                self.game.answer([answer] if isinstance(answer, int) else answer)
        return self

    def obey(self):
        return self.move(self.ask.figure, *self.ask.ghosts[0].at)

    def submit(self, form, subject=None, library=None, **values):
        result = RULES.forms[form].submit(FormContext(self.game.state, library or {}, subject), values)
        self.game.edit(result.facts, interrupts=result.interrupts)
        return self

    def __getitem__(self, figure):
        return self.field.combatant(figure)

    def __contains__(self, figure):
        return self.game.state.table.has(figure)

    def at(self, figure):
        return self[figure].figure.at

    def stun(self, figure):
        return self[figure].profile.stun

    @property
    def field(self):
        return Battlefield(self.game.state.table)

    @property
    def progress(self):
        return Progress.of(self.game.state)

    @property
    def replay(self):
        return replay_of(self.game)


def replay_of(game, seed=1):
    return Replay(rules=RULES.name, seed=seed, start=game.states[0].table, log=tuple(game.log))


def played_out(seed, size=(36, 36)):
    """A whole battle on a made-up table, with the stand-in for the player."""
    start = with_elevations(generated_table(seed, size=size))
    game = Game(RULES.next_step, start, seed, narrator=RULES)
    game.edit(list(RULES.opening(start, None)), interrupts=True)
    while not RULES.standing(game.state).result:
        game.answer(RULES.stand_in(game.state, game.ask))
    return game


def beyond(distance):
    """The y of a figure whose base is that far north of one at y = 5."""
    return 5 + distance + 2 * RADIUS


def duel(distance=8, *pieces, vex=None, thug=None, **options):
    """Vex stands at (10, 5), with the thug due north. A spare on each side keeps the battle and the phase going."""
    spares = crew("spare", 35, 1, weapons=[]), foe("lurker", 35, 35, weapons=["hand gun"], speed=0)
    return Battle(
        crew("vex", 10, 5, **vex or {}), foe("thug", 10, beyond(distance), **thug or {}), *spares, *pieces, **options
    )

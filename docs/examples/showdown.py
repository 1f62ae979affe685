"""Showdown: a whole game in one file. In each of three rounds you may move, and then each side takes one shot.

python docs/examples/showdown.py demo --rules showdown
"""

from collections.abc import Iterator

from pydantic import BaseModel

from engine.play.asks import Option, Place, Placement, Procedure, Roll
from engine.play.facts import Note, Remove
from engine.play.fields import BaseProgress
from engine.play.forms import form_field
from engine.play.game import Now
from engine.play.log import Standing
from engine.play.model_cache import read
from engine.play.ruleset import Measurement, RuleSet
from engine.play.sides import RESULTS, SIDES
from engine.play.state import State
from engine.rulesets import RULE_SETS
from engine.table.pieces import Figure, Side, Table
from engine.table.scene import scene_of
from engine.table.sight.eye_view import eye_view
from engine.table.sight.hiders import Hiders
from engine.table.sight.visibility import Sight
from server.cli import main

ROUNDS = 3


class Gunfighter(BaseModel):
    aim: int = form_field(4, "Hits on", ge=2, le=6)


class Progress(BaseProgress):
    round: int = 0
    result: str | None = None


class Showdown(RuleSet):
    name, title, profile = "showdown", "Showdown", Gunfighter

    def standing(self, state: State) -> Standing:
        progress = Progress.of(state)
        number, result = progress.round, progress.result
        phase = "Over" if result else "Draw!" if number else "Setting up"
        return Standing(round=number, phase=phase, notes=(), is_setting_up=not number, result=result)

    def measure(self, table: Table, source: str, target: str, weapon: str | None = None) -> Measurement:
        scene, firer = scene_of(table.terrain), table.figure(source)
        here, there = scene.stance(firer), scene.stance(table.figure(target))
        view = eye_view(Sight(Hiders(scene), here, there))
        sight = view.is_seen
        needs = read(Gunfighter, firer.extras).aim if sight else None
        chance = needs and (7 - needs) / 6
        return Measurement(
            range=float(here.range_to(there)[0]), in_range=True, sight=sight, cover=False, to_hit=needs,
            hit_chance=chance, casualty_chance=chance, close_call=False, weapon=None, reasons=(), eye_view=view,
            summary=f"It needs {needs}+." if sight else "There is no shot.",
        )  # fmt: skip

    def next_step(self, now: Now) -> Procedure[None]:
        standing, table = self.standing(now()), now().table
        if standing.result:
            new = Option(key="new", label="New battle", form="new-battle", rank="main")
            yield from Place(key="over", prompt=RESULTS[standing.result], options=(new,))
            return
        go = Option(key="go", label="Draw" if standing.round else "Start the battle", rank="main")
        movers = tuple(each.id for each in _of(table, "player") if standing.round)
        reply = yield from Place(key="move", prompt="Take your places.", movers=movers, options=(go,))
        if isinstance(reply, Placement):
            yield reply.move((now().table.figure(reply.figure).position, reply.at), "move")
            return
        for side in SIDES if standing.round else ():
            yield from self._shoot(now, side)
        if standing.round < ROUNDS:
            yield Progress.set(f"Round {standing.round + 1}.", round=standing.round + 1)
        else:
            yours, theirs = (len(list(_of(now().table, side))) for side in SIDES)
            yield Progress.set("It is over.", result="draw" if yours == theirs else SIDES[yours < theirs])

    def _shoot(self, now: Now, side: Side) -> Procedure[None]:
        """The nearest pair that can see each other."""
        table = now().table
        pairs = [(one, two) for one in _of(table, side) for two in table.figures if two.side != side]
        shots = [(self.measure(table, one.id, two.id), one, two) for one, two in pairs]
        for shot, firer, target in sorted((each for each in shots if each[0].sight), key=lambda each: each[0].range)[
            :1
        ]:
            prompt = f"{firer.label} fires at {target.label}."
            (die,) = yield from Roll(key="hit", prompt=prompt, side=side, figure=firer.id, needs=shot.to_hit)
            yield Note(text=f"{prompt} {shot.summary} The die shows {die}.")
            if shot.to_hit and die >= shot.to_hit:
                yield Remove(figure=target.id, is_a_casualty=True, by=firer.id, text=f"{target.label} falls.")


def _of(table: Table, side: Side) -> Iterator[Figure]:
    return (each for each in table.figures if each.side == side)


if __name__ == "__main__":
    RULE_SETS[Showdown.name] = Showdown()
    main()

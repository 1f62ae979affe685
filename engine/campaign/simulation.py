"""Simulates a whole campaign without a player."""

from dataclasses import dataclass, field
from random import Random

from engine.campaign.asks import Fight
from engine.campaign.rules import FOUNDING, RESULT, CampaignRules
from engine.campaign.state import PLACEHOLDER_TABLE
from engine.play.audit import replays_to
from engine.play.forms import FormContext, Values
from engine.play.game import Game
from engine.play.simulation import Simulated, play_out
from engine.table.layouts import generated_table
from engine.table.resting import with_elevations

MAX_ANSWERS_IN_A_TURN = 2000


@dataclass
class SimulatedCampaign:
    game: Game
    turns: int = 0
    """The number of turns finished, counting the one in which the campaign ended."""
    battles: int = 0
    ended: str | None = None
    faults: list[str] = field(default_factory=list)


def simulate_campaign(rules: CampaignRules, turns: int, seed: int, *, plays_battles: bool = True) -> SimulatedCampaign:
    """Play a campaign for that many turns and audit it. A battle that is not played gets a random result."""
    game, rng = Game(rules.next_step, PLACEHOLDER_TABLE, seed), Random(seed)
    result, answers = SimulatedCampaign(game), 0
    _submit_form(rules, game, FOUNDING, {})
    while (heading := rules.heading(game.state)).turn <= turns and not heading.ended:
        answers = 0 if heading.turn > result.turns + 1 else answers + 1
        result.turns = max(heading.turn - 1, 0)
        if answers > MAX_ANSWERS_IN_A_TURN:
            result.faults.append(f"turn {heading.turn} never ends")
            break
        if not isinstance(game.ask, Fight):
            game.answer(rules.stand_in(game.state, game.ask))
            continue
        battle = _play_battle(rules, game, rng.getrandbits(48)) if plays_battles else None
        result.faults += [f"turn {heading.turn}'s battle, {fault}" for fault in (battle.faults if battle else ())]
        if not (battle and battle.result):
            _submit_form(rules, game, RESULT, rules.random_result(game.state, rng))
        result.battles += 1
    result.turns, result.ended = heading.turn if heading.ended else max(heading.turn - 1, 0), heading.ended
    result.faults += rules.audit(game.log)
    if not replays_to(PLACEHOLDER_TABLE, game.log, game.state):
        result.faults.append("the log replays to another state")
    return result


def _play_battle(rules: CampaignRules, game: Game, seed: int) -> Simulated:
    context = FormContext(game.state, {})
    battle = play_out(rules.battles, with_elevations(generated_table(seed)), rules.opening(context), seed)
    if battle.result:
        game.edit(list(rules.debrief(context, context.state, battle.end)))
    return battle


def _submit_form(rules: CampaignRules, game: Game, form: str, values: Values) -> None:
    game.edit(rules.forms[form].submit(FormContext(game.state, {}), values).facts)

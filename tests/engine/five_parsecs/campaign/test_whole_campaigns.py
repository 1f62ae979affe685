from contextlib import suppress
from random import Random

import pytest
from pydantic import ValidationError

from engine.campaign.asking import Fight
from engine.campaign.books import OFF_THE_TABLE
from engine.campaign.journal import journal
from engine.campaign.simulation import simulate_campaign
from engine.five_parsecs.campaign.state import CrewCampaign
from engine.play.audit import replays_to
from engine.play.facts import Set
from engine.play.forms import FormContext
from engine.play.game import RULES_CHANGED, Game
from engine.table.records import InputError
from tests.support.five_parsecs_campaign import RULES, Playing, books_of
from tests.support.squad_battle import any_answer

COLLECTIONS = {"character": "characters", "item": "things", "enemy": "enemies", "patron": "patrons"}


def test_a_campaign_with_entered_results_passes_the_audit(battle_seed):
    simulated = simulate_campaign(RULES, 30, battle_seed, plays_battles=False)
    assert (simulated.turns, simulated.faults) == (30, [])
    assert list(journal(simulated.game.log)) == list(range(32))


@pytest.mark.parametrize(
    ("values", "fault"),
    [
        ({"credits": -1}, "credits fall to -1"),
        ({"things/item-2": None}, "the rifle is gone without a word"),
        ({"characters/character-1": {"name": "Ash", "gone": "dead"}}, "the rifle is held by one who is dead"),
    ],
)
def test_the_audit_notices(values, fault):
    log = Playing(books_of({"name": "Ash", "kit": ["rifle"]})).game.log
    forged = log[-1].model_copy(update={"facts": (Set(values=values),)})
    assert (list(RULES.audit(log)), list(RULES.audit([*log, forged]))) == ([], [f"turn 1: {fault}"])


def any_value(control, rng):
    if control.choices:
        picks = rng.sample(control.choices, rng.randint(0, min(len(control.choices), 2)))
        return picks if isinstance(control.value, list | tuple) else rng.choice(control.choices)
    kinds = {bool: rng.random() < 0.5, str: rng.choice(["", "Ash", "<b>", "fuel, rifle"])}
    return kinds.get(type(control.value), rng.choice([0, 1, 2, 7, 40]))


def any_edit(game, rng):
    name = rng.choice([*RULES.forms, *COLLECTIONS, *COLLECTIONS])
    subject = (
        rng.choice([None, *getattr(CrewCampaign.of(game.state), COLLECTIONS[name])]) if name in COLLECTIONS else None
    )
    handler, context = RULES.forms[name], FormContext(game.state, {}, subject)
    form = handler.form(context)
    if form.can_delete and rng.random() < 0.3:
        return handler.delete(context).facts
    return handler.file(
        context, {each.field: any_value(each, rng) for each in form.controls if rng.random() < 0.3}
    ).facts


def test_any_taps_edits_and_undos_leave_a_campaign_that_resumes(seed):
    rng, game = Random(seed), Game(RULES.next_step, OFF_THE_TABLE, seed)
    game.edit([Set(table=True, values={"options": {"player_dice": "my own dice"}})] * (seed % 2))
    game.edit(RULES.forms["founding"].file(FormContext(game.state, {}), {"odd_balls": ["rolled for"] * 2}).facts)
    for _ in range(200):
        chance = rng.random()
        if chance < 0.02:
            game.go_to(max(game.version - rng.randint(1, 5), 4))
        elif chance < 0.2:
            facts = ()
            with suppress(InputError, ValidationError):
                facts = any_edit(game, rng)
            game.edit(facts)
        elif isinstance(game.ask, Fight):
            game.edit(
                RULES.forms["result"].file(FormContext(game.state, {}), RULES.made_up_result(game.state, rng)).facts
            )
        elif mains := [each.key for each in game.ask.options if each.rank == "main" and not each.form and chance > 0.6]:
            game.answer(mains[0])
        elif answer := any_answer(game, rng):
            game.answer(answer)
        assert CrewCampaign.of(game.state).credits >= 0
        if chance > 0.97:
            resumed = Game(RULES.next_step, OFF_THE_TABLE, seed, game.history, game.version)
            assert (resumed.ask, resumed.state) == (game.ask, game.state)
            assert RULES.printout(FormContext(game.state, {})).sections
    assert RULES_CHANGED not in [fact.text for entry in game.log for fact in entry.facts]
    assert replays_to(OFF_THE_TABLE, game.log, game.state)

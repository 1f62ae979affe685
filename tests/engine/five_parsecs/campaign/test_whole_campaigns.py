import pytest

from engine.campaign.journal import journal
from engine.campaign.simulation import simulate_campaign
from engine.play.facts import Set
from tests.support.five_parsecs_campaign import RULES, Playing, campaign_of


@pytest.mark.slow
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
    log = Playing(campaign_of({"name": "Ash", "kit": ["rifle"]})).game.log
    forged = log[-1].model_copy(update={"facts": (Set(values=values),)})
    assert (list(RULES.audit(log)), list(RULES.audit([*log, forged]))) == ([], [f"turn 1: {fault}"])

"""The rules cannot store a misspelt field, and a log that holds an unknown one still opens."""

import pytest

from engine.five_parsecs.campaign.state import CrewCampaign
from engine.five_parsecs.figures.profile import figure_fields
from engine.five_parsecs.muster.forces import Muster
from engine.five_parsecs.muster.oppositions import OPPOSITIONS
from engine.five_parsecs.progress import Progress, spend_star
from engine.play.facts import Set
from tests.support.five_parsecs_battle import duel


@pytest.mark.parametrize(
    ("make", "meant"),
    [
        (lambda: figure_fields(stnu=1), "stun"),
        (lambda: figure_fields(minature="m1"), "miniature"),
        (lambda: duel()["vex"].set(stnu=1), "stun"),
        (lambda: Progress.set(rond=2), "round"),
        (lambda: spend_star(duel().game.state, "star_duked"), "star_ducked"),
        (lambda: CrewCampaign().spend_star("star_mat"), "star_mate"),
    ],
)
def test_a_misspelt_field_is_refused(make, meant):
    with pytest.raises(TypeError, match=f"did you mean '{meant}'"):
        make()


def test_the_forces_are_logged_as_json_and_read_back_as_a_model():
    muster = Muster(crew=({"name": "Ash", "weapons": ["rifle"]},), opposition=OPPOSITIONS["Gang"], enemies=3)
    fact = Progress.set(muster=muster)
    assert fact.values == {"muster": muster.model_dump(mode="json")}
    assert Progress.of(duel().game.state.after([fact])).muster == muster


def test_a_logged_field_that_the_rules_do_not_have_is_kept():
    battle = duel()
    battle.game.edit([Set(figure="vex", values={"retired": 3, "stun": 1})])
    assert (battle["vex"].figure.extras["retired"], battle.stun("vex")) == (3, 1)

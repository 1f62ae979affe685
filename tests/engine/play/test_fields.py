import pytest

from engine.five_parsecs.progress import Progress as FiveParsecsProgress
from engine.fubar.progress import Progress as FubarProgress
from engine.play.facts import Set
from engine.play.state import State
from engine.tactics.progress import Progress as TacticsProgress
from engine.tactics.progress import Tracker
from tests.support import five_parsecs_battle, fubar_battle, tactics_battle
from tests.support.squad_battle import loner


def unit_in(game):
    return game.Battle(loner("blue", 5, 5), loner("red", 20, 20))["blue"]


@pytest.mark.parametrize(
    ("owner", "field", "misspelt"),
    [
        (lambda: unit_in(tactics_battle), "suppression", "supression"),
        (lambda: unit_in(tactics_battle).lead, "kill_points", "killpoints"),
        (lambda: unit_in(fubar_battle), "on_guard", "onguard"),
        (lambda: unit_in(fubar_battle).lead, "pinned", "pined"),
        (lambda: five_parsecs_battle.duel()["vex"], "stun", "stunn"),
        (lambda: TacticsProgress, "clock", "clok"),
        (lambda: FubarProgress, "round", "rounds"),
        (lambda: FiveParsecsProgress, "feasts", "feast"),
    ],
)
def test_the_rules_cannot_set_a_misspelt_field(owner, field, misspelt):
    target = owner()
    assert target.set(**{field: 1}).values == {field: 1}
    with pytest.raises(TypeError, match=f"no field '{misspelt}'; did you mean '{field}'"):
        target.set(**{misspelt: 1})


def test_a_field_of_another_game_or_of_the_unit_is_refused():
    unit = unit_in(tactics_battle)
    with pytest.raises(TypeError, match="on_guard"):
        unit.set(on_guard=True)
    with pytest.raises(TypeError, match="overwatch"):
        unit.lead.set(overwatch=True)


def test_models_and_tuples_are_stored_as_json():
    fact = TacticsProgress.set(active=("blue",), trackers={"Alarm": Tracker(total=1, difficulty=5)})
    assert fact.values == {"active": ["blue"], "trackers": {"Alarm": {"total": 1, "difficulty": 5}}}


def test_a_logged_fact_may_hold_a_field_that_the_rules_do_not_have():
    logged = Set.model_validate({"fact": "set", "unit": "blue", "values": {"retired": 3}})
    table = State(tactics_battle.Battle().field.table).after([logged]).table
    assert next(unit for unit in table.units if unit.id == "blue").extras["retired"] == 3

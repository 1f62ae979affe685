"""The events that the page shows in motion."""

import pytest

from engine.play.facts import Move, Note, Remove, Strike
from tests.support.app import RunningApp
from tests.support.tables import crew, foe, table_of


@pytest.fixture
def running(tmp_path):
    running = RunningApp(tmp_path, table_of(crew("vex", 5, 4), foe("thug", 6, 16), foe("boss", 20, 20)))
    yield running
    running.session.close()


def events_after(running, *facts):
    with running.session.acting() as game:
        game.edit(facts)
    return [(each["kind"], each["at"], each["fired_from"]) for each in running.view["events"]]


def test_each_event_is_where_its_figures_stood_at_the_time(running):
    assert events_after(
        running,
        Note(strikes=(Strike(by="vex", at="thug", hits=0),)),
        Move(figure="vex", path=((5, 4, 0), (6, 15, 0))),
        Note(strikes=(Strike(by="vex", at="boss", hits=None), Strike(by="vex", at="thug", hits=1, shots=0))),
        Remove(figure="thug", is_a_casualty=True),
        Note(shaken=("boss",)),
    ) == [
        ("miss", (6, 16), (5, 4)),
        ("unresolved", (20, 20), (6, 15)),
        ("hit", (6, 16), None),
        ("casualty", (6, 16), None),
        ("shaken", (20, 20), None),
    ]
    assert events_after(running, Note(text="Something else.")) == []


def test_a_plan_and_a_figure_that_only_leaves_are_no_events(running):
    plan = Note(is_a_plan=True, strikes=(Strike(by="vex", at="thug", hits=None),))
    assert events_after(running, plan, Remove(figure="boss")) == []

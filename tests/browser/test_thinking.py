"""What the player does on the tablet while the AI thinks."""

from contextlib import closing
from threading import Thread

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from engine.five_parsecs.ai import orders
from engine.table.pieces import Table
from server.web import create_app
from tests.browser.fingers import base, drag, middle, pixel, tap
from tests.support.held_planner import Planner, ThinkingApp
from tests.support.servers import eventually
from tests.support.tables import crew, foe


@pytest.fixture
def planner(monkeypatch):
    monkeypatch.setattr(orders, "choose_move", planner := Planner())
    yield planner
    planner.finish()


@pytest.fixture
def dragged_while_thinking(tablet, tmp_path, planner):
    table = Table.model_validate({"size": [36, 36], "figures": [crew("vex", 9, 9), foe("thug", 27, 9, ai="psycho")]})
    running = ThinkingApp(tmp_path, table)
    running.answer("start")
    server = make_server("127.0.0.1", 0, create_app(running.app), threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    with closing(running.app):
        tablet.goto(f"http://table.test:{server.port}/battle")
        tablet.get_by_text("More").tap()
        tap(tablet, "6")
        expect(tablet.locator("#prompt")).to_contain_text("Thinking")
        drag(tablet, middle(base(tablet, "vex")), pixel(tablet, 9, 20))
        expect(tablet.locator("#alert")).to_contain_text("when the AI has given its order")
        yield running
    server.shutdown()


def test_a_drag_is_made_when_the_order_has_come(dragged_while_thinking, tablet, planner):
    planner.may_run.set()
    eventually(lambda: dragged_while_thinking.at("vex") == pytest.approx([9, 20], abs=0.2))
    expect(tablet.locator("#alert")).to_be_hidden()


def test_an_undo_drops_the_drag_and_says_so(dragged_while_thinking, tablet):
    tap(tablet, "Undo")
    expect(tablet.locator("#alert")).to_contain_text("your change was not made")
    assert dragged_while_thinking.at("vex") == [9, 9]

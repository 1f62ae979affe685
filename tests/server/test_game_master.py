"""The Game Master's seat, and Tactics' campaign, through their routes."""

import json
from contextlib import closing

import pytest

from engine.play.facts import Add, Note, Remove, Rolled, Set, Strike
from tests.support.app import RunningApp
from tests.support.campaign_client import CampaignClient
from tests.support.squad_battle import field_of, loner
from tests.support.tables import box, piece

TABLE = field_of(
    loner("blue", 10, 2), loner("red", 5, 34), piece("area", box(20, 20, 26, 26), id="wood"), size=(36, 36)
)


@pytest.fixture
def running(tmp_path):
    with closing((running := RunningApp(tmp_path, TABLE)).session):
        running.act("change-game", rules="tactics")
        yield running


def view_on(client):
    with client.get("/api/events") as stream:
        return json.loads(next(line for line in stream.response if b"data: " in line).partition(b"data: ")[2])


def test_a_concealed_unit_and_its_place_reach_only_the_seat_which_outlasts_a_restart(running):
    master, player = running.client, running.client.application.test_client()
    running.act("file", form="options", values={"opponent": "both sides"})
    assert master.post("/api/seat/take", json={}).status_code == 200
    running.act("file", form="add-unit", values={"side": "enemy", "unit": "Storm squad", "deployment": "concealed"})
    with running.session.changing():
        running.session.load()
    (secret,) = view_on(master)["seat"]["secrets"]["lines"]
    assert secret.endswith(" storm is concealed in the wood.")
    assert "storm" not in json.dumps([view_on(player), player.get("/api/table").json])
    assert "does not have" in player.post("/api/seat/leave", json={}).json["error"]
    player.post("/api/seat/take", json={})
    assert (view_on(master)["seat"]["secrets"], view_on(master)["news"][-1]["text"]) == (
        None,
        "A tablet has taken the Game Master's seat.",
    )


def test_a_concealed_figures_portrait_is_not_sent_to_a_player(running):
    player = running.client.application.test_client()
    running.act("file", form="options", values={"opponent": "both sides"})
    running.client.post("/api/seat/take", json={})
    running.act("file", form="add-unit", values={"side": "enemy", "unit": "Storm squad", "deployment": "concealed"})
    table = running.session.game.state.table
    secret = next(each.id for each in table.units if each.extras.get("is_secret"))
    hidden = table.figure("red").model_copy(update={"id": "lurker", "unit": secret, "miniature": "lurker"})
    for miniature in ("lurker", "seen"):
        running.store.portraits.keep("test", miniature, miniature.encode())
    seen = table.figure("red").model_copy(update={"id": "scout", "miniature": "seen", "at": (9, 30)})
    with running.session.acting() as game:
        game.edit([Add(figure=hidden), Remove(figure="lurker"), Add(figure=seen)])

    assert list(view_on(player)["portraits"]) == ["scout"]


def test_a_concealed_units_news_reaches_only_the_seat_and_no_event_gives_its_place(running):
    master, player = running.client, running.client.application.test_client()
    running.act("file", form="options", values={"opponent": "both sides"})
    master.post("/api/seat/take", json={})
    running.act("file", form="add-unit", values={"side": "enemy", "unit": "Storm squad", "deployment": "concealed"})
    table = running.session.game.state.table
    secret = next(each.id for each in table.units if each.extras.get("is_secret"))
    lurker = table.figure("red").model_copy(update={"id": "lurker", "unit": secret, "at": (23, 23)})
    with running.session.acting() as game:
        game.edit([Add(figure=lurker), Remove(figure="lurker")])
        game.edit(
            [
                Rolled(key="hiding", figure="lurker", sides=6, needs=4, dice=(5,)),
                Set(unit=secret, values={"acted": True}, text="The storm squad lies low."),
                Note(strikes=(Strike(by="lurker", at="blue", hits=1),), shaken=("lurker",)),
            ]
        )

    assert "lies low" in json.dumps(view_on(master)["news"])
    view = view_on(player)
    assert "storm" not in json.dumps(view["news"])
    assert [each for each in view["news"] if each["throws"]] == []
    assert [(each["at"], each["fired_from"]) for each in view["events"]] == [([10, 2], None)]


def test_a_game_with_nothing_to_hide_has_no_seat(running):
    running.act("change-game", rules="fubar")
    assert (view_on(running.client)["seat"], running.client.post("/api/seat/take", json={}).status_code) == (None, 400)


def at_war(running, **values):
    founded = running.client.post("/api/commands/campaigns/create", json={"rules": "tactics", "values": values})
    return CampaignClient(running, founded.json["campaign"])


def test_each_battle_of_a_turn_is_its_own_and_the_campaign_exports_and_prints(running):
    general = at_war(running, battles_a_turn=2).go_on_to("battle")
    general.act("go-to-battle")
    assert "not over" in general.post("come-home").json["error"]
    general.act("file", form="result", values={})
    assert general.go_on_to("battle").view["fight"]["battle"] is None
    copy = CampaignClient(running, general.import_file(general.get("/campaign.json")).json["campaign"])
    assert (copy.state, general.get("/sheets.pdf")[:4]) == (general.state, b"%PDF")


def test_characters_pass_between_the_two_games(running):
    captain, general = CampaignClient(running, name="Strays").go_on_to("battle"), at_war(running, name="War")
    for host, guest in ((general, "Strays"), (captain, "War")):
        host.act("file", form="visitor", values={})
        assert f"from {guest}" in host.view["news"][-1]["text"]

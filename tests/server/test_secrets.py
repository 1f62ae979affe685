"""What a Game Master hides reaches nobody else, by any route."""

import io
import json
import re
import zipfile
from contextlib import closing

import pytest

from engine.campaigns import campaign_rules
from engine.play.secrecy import public_replay
from engine.play.state import State
from engine.rulesets import rule_set
from engine.tactics.tablet.forms import FORMS
from server.auth.devices import DeviceRegistry
from server.replays.replay_file import parse_replay
from tests.support.app import RunningApp
from tests.support.campaign_client import CampaignClient
from tests.support.library_client import LibraryClient
from tests.support.squad_battle import field_of, loner
from tests.support.tables import box, piece

TABLE = field_of(
    loner("blue", 10, 2),
    loner("red", 5, 34),
    loner("lurker", 30, 34),
    piece("area", box(20, 20, 26, 26), id="wood"),
    size=(36, 36),
)
PLANTED = {
    "a concealed unit": "Ambushers",
    "an army in the library": "Night Host",
    "a scenario in the library": "Dark Design",
    "an item": "Xenolith",
    "an item's place": r"17\.77",
    "a minefield's place": r"13\.37|11\.37|15\.37",
    "the dice that hid something": r'"hiding"|"hideout"(?!, *"answer)',
    "a hideout": r'hideouts\\?": ?\{\\?"|concealed in',
    "the enemy's Support": "Scanner Sweep",
}


class Tablet:
    def __init__(self, running):
        self.session, self.client = running.session, running.client.application.test_client()
        self.library = LibraryClient(self.client)

    @property
    def view(self):
        with self.client.get("/api/events") as stream:
            return json.loads(next(line for line in stream.response if b"data: " in line).partition(b"data: ")[2])

    def post(self, name, **fields):
        return self.client.post(f"/api/commands/battle/{name}", json={"version": self.session.version} | fields)

    def act(self, name, **fields):
        response = self.post(name, **fields)
        assert response.status_code == 200, response.json

    def submit(self, form, subject=None, **values):
        self.act("file", form=form, subject=subject, values=values)

    def answer(self, *answers):
        for answer in answers:
            self.act("answer", answer=answer)

    def take_the_seat(self):
        assert self.client.post("/api/seat/take", json={}).status_code == 200
        return self

    def everything(self):
        """All that it can fetch about the battle on the table, as text."""
        battle, moment, get = self.session.battle_id, self.session.game.version, self.client.get
        found = {"view": json.dumps(self.view)}
        paths = [
            "/api/table",
            "/api/backdrop",
            "/api/views/home",
            "/api/library/battles",
            f"/api/library/battles/{battle}",
        ]
        paths += [f"/api/moments/{moment}/{tool}" for tool in ("preview", "threats", "figure?id=red")]
        paths += [f"/api/library/battles/{battle}/moments/{moment}/figure?id=red"]
        paths += [f"/api/look?version={self.session.version}{line}" for line in ("", "&figure=blue&target=red")]
        paths += [f"/api/forms/{name}" for name in FORMS if name not in ("support", "battle-support")]
        found |= {path: get(path).text for path in paths}
        for form, subject in (("unit", "Ambushers"), ("armies", "Night Host"), ("scenarios", "Dark Design")):
            response = get(f"/api/forms/{form}", query_string={"subject": subject})
            found[f"the form of {form}"] = response.text
        if get("/api/library/overview").status_code == 200:
            found |= {kind: self.library.export(battle, kind).decode() for kind in ("json", "html")}
            with zipfile.ZipFile(io.BytesIO(self.library.export(battle, "zip"))) as report:
                found["report"] = report.read(report.namelist()[-1]).decode()
            found["search"] = " ".join("Ambushers" for _ in self.library.names("Ambushers"))
        return found

    def leaks(self):
        everything = self.everything()
        return {
            (what, where)
            for what, sign in PLANTED.items()
            for where, text in everything.items()
            if re.search(sign, text)
        }


@pytest.fixture
def running(tmp_path):
    with closing((running := RunningApp(tmp_path, TABLE)).session):
        running.act("change-game", rules="tactics")
        yield running


@pytest.fixture
def master(running):
    master = Tablet(running).take_the_seat()
    master.submit("options", opponent="both sides")
    return master


@pytest.fixture
def player(running):
    return Tablet(running)


@pytest.fixture
def spectator(running):
    tablet, register = Tablet(running), DeviceRegistry(running.folder)
    tablet.client.set_cookie(register.devices_and_codes.cookie, register.pair("spectator", "Television"))
    return tablet


def plant(master):
    master.submit("units", name="Ambushers", kind="Storm squad", deployment="concealed")
    master.submit("armies", name="Night Host", units=["Ambushers"])
    master.submit("scenarios", name="Dark Design", enemy_support=["Scanner Sweep"])
    master.submit("add-unit", side="enemy", unit="Ambushers")
    master.submit("unit", "Ambushers", suppression=1)
    master.answer("start")
    master.submit("support", side="enemy", option="Scanner Sweep")
    master.submit("minefield")
    master.answer({"point": [13.37, 12]})
    master.submit("item", name="Xenolith", showing="hidden")
    master.answer({"point": [17.77, 12]})


def test_no_view_form_or_export_has_a_planted_secret_before_or_after_a_branch(running, master, player, spectator):
    plant(master)
    assert {what for what, _ in master.leaks()} == set(PLANTED)
    assert (player.leaks(), spectator.leaks()) == (set(), set())

    player.act("pause")
    player.library.ask("branch", battle=running.session.battle_id, moment=running.session.game.version)
    assert len(master.view["seat"]["secrets"]["lines"]) == 4
    assert (player.leaks(), spectator.leaks()) == (set(), set())


def test_the_seed_that_would_give_the_hidden_dice_is_not_exported(running, master, player):
    plant(master)
    seeds = [json.loads(each.library.export(running.session.battle_id, "json"))["seed"] for each in (master, player)]
    assert seeds[0] == 1 != seeds[1]


def test_a_mustered_army_is_not_listed(running, master, player):
    master.submit("units", name="Ambushers", kind="Storm squad", deployment="concealed")
    master.submit("armies", name="Night Host", units=["Infantry squad", "Ambushers"])
    master.submit("forces", theirs="Night Host")
    assert "Ambushers" in master.everything()["json"]
    assert player.leaks() == set()


def test_the_command_line_and_a_backup_have_everything(running, master, player, run, tmp_path):
    plant(master)
    with zipfile.ZipFile(io.BytesIO(player.library.download("backup.zip"))) as backup:
        assert any(b"Xenolith" in backup.read(name) for name in backup.namelist())
    running.session.close()
    run(
        "replay",
        "export",
        "--battle",
        running.session.battle_id,
        "--data",
        running.folder,
        "--out",
        tmp_path / "all.json",
    )
    assert "Xenolith" in (tmp_path / "all.json").read_text()


def test_a_unit_that_is_concealed_in_mid_battle_leaves_the_data_of_the_others(master, player, spectator):
    master.answer("start")
    master.submit("conceal", unit="lurker", feature="wood")
    assert ["lurker" in json.dumps(each.view) for each in (master, player, spectator)] == [True, False, False]
    assert "not been taken off" in player.post("put-back", figure="lurker").json["error"]


def test_a_concealed_figure_is_in_no_picture_of_a_shot(master, player):
    def picture(target):
        query = {"version": player.session.version, "figure": "blue", "target": target}
        return player.client.get("/api/look.png", query_string=query)

    master.answer("start")
    master.act("drag", figure="red", to=[34, 35])
    in_company = picture("red").data
    master.submit("conceal", unit="lurker", feature="wood")
    concealed = picture("red").data
    assert picture("lurker").status_code == 400
    while "lurker" not in master.view["figures"]:
        master.act("go-to", moment=master.view["undo"])
    master.act("take-off", figure="lurker", is_a_casualty=False)
    assert in_company != concealed == picture("red").data


def test_the_card_of_a_shot_past_a_hideout_is_the_same_with_nobody_in_it(master, player, spectator):
    def cards():
        player.answer("unit:blue")
        assert not [each for each in player.view["prompt"]["options"] if "lurker" in each["key"]]
        found = []
        for get in (player.client.get, spectator.client.get):
            words = get(f"/api/look?version={player.session.version}").json
            found.append((get(words.pop("small_picture")).data, words | {"large_picture": ""}))
        return found

    master.act("drag", figure="blue", to=[19.8, 4])
    master.act("drag", figure="red", to=[19.8, 27])
    master.answer("start")
    moment = master.view["moment"]
    master.submit("conceal", unit="lurker", feature="wood")
    concealed = cards()
    master.act("go-to", moment=moment)
    master.act("take-off", figure="lurker", is_a_casualty=False)
    assert concealed == cards()
    assert concealed[0][1]["target"] == "red"


def test_only_the_game_master_can_tap_where_it_goes_or_take_it_back(master, player):
    master.answer("start")
    before = player.view["moment"]
    master.submit("minefield")
    assert (master.view["prompt"]["wants_a_point"], player.view["prompt"]["wants_a_point"]) == (True, False)
    assert [player.post("answer", answer=each).status_code for each in ({"point": [5, 5]}, "cancel")] == [400, 400]
    master.answer({"point": [13, 12]})

    assert player.view["undo"] is None
    for moment in (before, master.view["undo"]):
        assert "only they can" in player.post("go-to", moment=moment).json["error"]
    player.act("drag", figure="red", to=[6, 34])
    player.act("go-to", moment=player.view["undo"])
    assert len(master.view["seat"]["secrets"]["lines"]) == 1

    master.act("go-to", moment=before)
    assert (master.view["seat"]["secrets"]["lines"], player.view["redo"]) == ([], None)


def test_a_player_cannot_file_the_game_masters_forms_or_overwrite_a_concealed_unit(master, player):
    master.submit("add-unit", side="enemy", unit="Storm squad", deployment="concealed")
    assert "only the Game Master" in player.post("file", form="minefield", values={}).json["error"]
    assert "not in the battle" in player.post("file", form="unit", subject="Red storm", values={}).json["error"]
    player.submit("add-unit", side="enemy", unit="Storm squad")
    (secret,) = master.view["seat"]["secrets"]["lines"]
    assert secret.endswith(" storm is concealed in the wood.")


def test_a_players_menus_are_the_same_whether_or_not_an_item_is_hidden(master, player):
    def menus():
        view = player.view
        return view["prompt"]["options"], view["links"], view["offers"]

    master.answer("start")
    while not player.view["prompt"]["text"].startswith("Your phase"):
        master.answer(next(each["key"] for each in master.view["prompt"]["options"] if each["rank"] != "more"))
    player.answer("unit:blue")
    with_nothing_hidden = menus()
    master.submit("item", showing="hidden")
    master.answer({"point": [17, 12]})
    assert menus() == with_nothing_hidden
    assert "Search here" in [each["label"] for each in with_nothing_hidden[0]]


def test_a_players_replay_shows_what_has_come_out_and_can_be_imported_and_played_on(running, master, player):
    plant(master)
    master.submit("conceal", unit="lurker", feature="wood")
    master.submit("bring-out", unit="Ambushers")
    master.answer("done")
    exported = player.library.export(running.session.battle_id, "json")
    replay = parse_replay(exported)[0].replay
    seen = State(replay.start).after(fact for entry in replay.log for fact in entry.facts)
    known = rule_set("tactics").public_state(running.session.game.state).table
    assert {each.id: each.as_json() for each in seen.table.units} == {each.id: each.as_json() for each in known.units}
    player.library.ask("resume", battle=player.library.import_replay(exported)["battle"])
    assert "Ambushers" in {each["unit"] for each in player.view["table"]["figures"] if "unit" in each}


def test_a_solo_players_replay_file_is_whole_but_nothing_shows_what_was_hidden_at_random(running, player):
    player.submit("add-unit", side="enemy", unit="Storm squad", deployment="concealed")
    everything = player.everything()
    assert [where for where, text in everything.items() if " storm" in text] == ["json"]
    assert player.client.get("/api/forms/unit?subject=Red storm").status_code == 400


def test_secrets_stay_out_of_files_after_the_seat_is_left_and_after_another_battle(running, master, player):
    plant(master)
    battle = running.session.battle_id
    master.act("new-battle")
    master.take_the_seat()
    assert [b"Xenolith" in each.library.export(battle, "json") for each in (master, player)] == [True, False]
    master.library.ask("resume", battle=battle)
    master.client.post("/api/seat/leave", json={})
    assert b"Xenolith" not in player.library.export(battle, "json")


def test_a_player_cannot_reach_the_armies_by_starting_a_new_battle(master, player):
    plant(master)
    player.act("new-battle")
    assert player.leaks() == set()


def test_a_player_cannot_reach_the_armies_by_a_quick_battle_of_another_game(master, player):
    plant(master)
    player.act("quick-battle", rules="five-parsecs")
    player.act("new-battle", rules="tactics")
    assert player.leaks() == set()


def test_a_seat_that_the_last_release_stored_is_still_held(running, player):
    digest_of_key = "2c70e12b7a0646f92279f427c7b38e7334d8e5389cff167a1dc30e73f826b683"
    running.store.settings.keep("test", "seat", {"battle": running.session.battle_id, "key": digest_of_key})
    with running.session.changing():
        running.session.load()
    master = Tablet(running)
    master.client.set_cookie("tablesight-seat", "key")
    assert (master.view["seat"]["secrets"]["lines"], player.view["seat"]) == ([], {"is_taken": True, "secrets": None})


@pytest.mark.parametrize("scenario", ["Battle", "Skirmish", "Grand Battle", "Evolving Objective"])
def test_in_whole_battles_a_unit_is_never_named_before_it_comes_out(running, player, scenario):
    rules, game = rule_set("tactics"), running.session.game
    player.submit("units", name="Ambushers", kind="Storm squad", deployment="concealed")
    player.submit("armies", name="Host", units=["Infantry squad", "Ambushers"])
    player.submit("armies", name="Few", units=["Infantry squad"])
    player.submit("forces", yours="Few", theirs="Host", scenario=scenario, secondary=True)
    while not (rules.standing(game.state).result or any("Ambushers" in each.id for each in game.state.table.figures)):
        before = game.version
        game.answer(rules.stand_in(game.state, game.ask))
    whole = running.store.battles.get(running.session.battle_id).replay.model_copy(update={"log": tuple(game.log)})
    public = public_replay(rules, whole)
    assert not [entry for entry in public.log[:before] if "Ambushers" in entry.model_dump_json()]
    seen = State(public.start).after(fact for entry in public.log for fact in entry.facts)
    assert seen.table.figures == game.state.table.figures


def test_a_campaigns_file_and_forms_keep_the_secrets_of_its_battle(running, player):
    founded = running.client.post("/api/commands/campaigns/create", json={"rules": "tactics", "values": {}})
    general = CampaignClient(running, founded.json["campaign"]).go_on_to("battle")
    general.act("go-to-battle")
    master = Tablet(running).take_the_seat()
    master.submit("armies", name="Night Host", units=["Infantry squad"])
    master.submit("item", name="Xenolith", showing="hidden")
    master.answer({"point": [17.77, 12]})

    def fetched(tablet):
        paths = ["campaign.json", *(f"forms/{name}" for name in campaign_rules("tactics").forms)]
        text = " ".join(tablet.client.get(f"/api/campaigns/1/{path}", buffered=True).text for path in paths)
        return [secret in text for secret in ("Night Host", "Xenolith", "17.77")]

    assert (fetched(master), fetched(player)) == ([True] * 3, [False] * 3)

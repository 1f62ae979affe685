"""Campaigns through their routes: keeping them, fighting their battles, and their files."""

import json
from contextlib import closing

import pypdfium2
import pytest

from server.storage import campaigns
from tests.support.app import RunningApp
from tests.support.campaign_client import CampaignClient
from tests.support.tables import table_of


@pytest.fixture
def running(tmp_path):
    running = RunningApp(tmp_path, table_of(size=(36, 36)))
    yield running
    running.session.close()


@pytest.fixture
def captain(running):
    return CampaignClient(running, name="The Strays").go_on_to("battle")


@pytest.fixture
def veteran(captain):
    captain.rout_the_enemy()
    captain.ask("come-home")
    return captain.go_on_to("travel")


def test_a_battle_is_set_up_in_one_request_and_reports_back(captain, running):
    crew = [tile["label"] for tile in captain.view["panels"][1]["tiles"] if not tile["is_faded"]]
    captain.act("go-to-battle")
    assert [each.name for each in running.session.game.state.table.figures if each.side == "player"] == crew
    assert "not over yet" in captain.post("come-home").json["error"]
    captain.rout_the_enemy()
    assert captain.ask("come-home") == {"campaign": captain.id}
    version = captain.view["revision"]
    captain.ask("come-home")
    assert captain.view["revision"] == version
    (battle,) = (line["battle"] for line in captain.journal if line["battle"])
    assert (battle["name"].partition(":")[0], battle["is_over"]) == ("The Strays, turn 1", True)
    assert all(f"{name}: +3 XP" in str(captain.go_on_to("shopping").journal) for name in crew)


def test_a_battle_that_was_put_aside_is_taken_up_again_after_a_restart(captain, running):
    captain.act("go-to-battle")
    running.answer("start")
    battle, prompt, state = running.session.battle_id, running.prompt["text"], captain.state
    assert running.act("new-battle").status_code == 200
    assert "no campaign is waiting" in captain.post("come-home").json["error"]
    running.restart()
    assert captain.state == state
    captain.act("go-to-battle")
    assert (running.session.battle_id, running.prompt["text"]) == (battle, prompt)


def test_a_campaigns_spent_stars_stay_in_the_campaign(captain, running):
    captain.act("file", form="options", values={"star_berserk": False})
    captain.act("go-to-battle")
    assert running.session.game.state.table.options["star_berserk"] is False
    running.act("new-battle")
    assert "star_berserk" not in running.session.game.state.table.options


def test_undo_goes_back_past_a_battle_and_redo_outlasts_a_restart(veteran, running):
    latest, state = len(veteran.journal), veteran.state
    end = veteran.view["undo"] + 100
    veteran.act("go-to", moment=6)
    assert not any(line["battle"] for line in veteran.journal)
    running.restart()
    veteran.act("go-to", moment=end)
    assert (veteran.state, len(veteran.journal)) == (state, latest)


def test_an_answer_to_an_old_question_or_a_wrong_one_changes_nothing(captain):
    state, stale = captain.state, captain.view["revision"]
    captain.act("write", text="<b>Long day.</b>")
    assert captain.post("go-to", campaign=captain.id, revision=stale, moment=3).status_code == 409
    now = {"campaign": captain.id, "revision": captain.view["revision"]}
    assert captain.post("answer", answer="win", **now).status_code == 400
    assert captain.post("file", form="books", values={"credits": -4}, **now).json["error"].startswith("Credits")
    assert (captain.state, captain.journal[-1]["text"]) == (state, "<b>Long day.</b>")


def test_campaigns_are_apart_and_a_deleted_one_can_be_brought_back(captain, running, monkeypatch):
    def listed():
        return [
            (each["name"], each["is_binned"]) for each in running.client.get("/api/campaigns/all").json["campaigns"]
        ]

    state, other = captain.state, CampaignClient(running, name="Others")
    other.ask("bin", campaign=captain.id)
    assert (listed(), "deleted" in captain.view["error"]) == ([("Others", False), ("The Strays", True)], True)
    other.ask("bin", campaign=captain.id, is_binned=False)
    other.ask("purge", campaign=captain.id)
    assert captain.state == state
    monkeypatch.setattr(campaigns, "MAX_CAMPAIGNS", 2)
    assert "up to 2 campaigns" in other.post("create", rules="five-parsecs", values={}).json["error"]


def test_the_sheets_print(captain):
    with closing(pypdfium2.PdfDocument(captain.get("/sheets.pdf"))) as document:
        text = " ".join(page.get_textpage().get_text_bounded() for page in document)
    for tile in captain.view["panels"][1]["tiles"]:
        assert all(part in text for part in (tile["label"], *(chip["label"] for chip in tile["chips"])))


@pytest.mark.parametrize("way", ["file", "backup"])
def test_a_campaign_moves_to_another_machine_with_its_battles(veteran, running, tmp_path, way):
    other = RunningApp(tmp_path / "other", table_of())
    with closing(other.session):
        copy, contents = CampaignClient(other, veteran.id), veteran.get("/campaign.json")
        if way == "file":
            assert copy.import_file(b"\xef\xbb\xbf" + contents.replace(b"\n", b"\r\n")).json == {"campaign": copy.id}
        else:
            other.library.restore(running.library.download("backup.zip"))
        assert (copy.state, [line["text"] for line in copy.journal]) == (
            veteran.state,
            [line["text"] for line in veteran.journal],
        )
        (battle,) = (line["battle"]["id"] for line in copy.journal if line["battle"])
        assert other.store.battles.get(battle).replay.log == tuple(running.session.game.log)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.update(format="tablesight-campaign/2"), "newer"),
        (lambda file: file.update(format="tablesight-replay/1"), "campaign"),
        (lambda file: file.update(rules="chess"), "chess"),
        (lambda file: file.update(log=[]), "log"),
        (lambda file: file["log"][2]["facts"].append({"fact": "set", "values": {"credits": "lots"}}), "do not know"),
        (lambda file: next(iter(file["battles"].values())).pop("start"), "the battle of entry"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing_behind(veteran, running, spoil, cause):
    spoil(file := json.loads(veteran.get("/campaign.json")))
    before = running.library.names()
    error = veteran.import_file(json.dumps(file).encode()).json["error"]
    assert error.startswith("mine.json: ")
    assert cause in error
    assert (len(running.store.campaigns.listings()), running.library.names()) == (1, before)


def test_an_entry_that_has_rotted_is_reported_and_costs_only_what_came_after_it(captain, running):
    state, moment = captain.state, len(running.store.campaigns.get(captain.id).history)
    captain.act("write", text="Soon to be lost.")
    running.store.database.run("UPDATE campaign_entries SET entry = '{\"cau' WHERE number = ?", moment)
    running.restart()
    assert "it is damaged" in captain.view["error"]
    running.restart()
    assert captain.state == state


@pytest.mark.slow
def test_the_command_plays_a_campaign_with_real_battles(run, refusal):
    report = json.loads(
        run("campaign", "simulate", "--rules", "five-parsecs", "--turns", 1, "--seed", 3, "--json").stdout
    )
    assert report == {"turns": 1, "battles": 1, "ended": None, "campaigns": 1, "faults": []}
    assert "FUBAR has no campaign" in refusal("campaign", "simulate", "--rules", "fubar")


def test_a_miniature_that_has_fought_keeps_its_face_off_the_table(tmp_path):
    with closing((running := RunningApp(tmp_path)).session):
        captain = CampaignClient(running).go_on_to("battle")
        faces = captain.view["with_pictures"]
        captain.act("go-to-battle")
        running.session.set_camera(None)
        assert captain.view["with_pictures"] == faces != []


def test_the_journal_names_each_lines_step(captain):
    captain.rout_the_enemy()
    assert [line["step"] for line in captain.journal if line["battle"] or "upkeep" in line["text"]] == [
        "Upkeep",
        "Battle",
    ]

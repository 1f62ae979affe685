"""Suppressed miniatures under the simulated camera, and the army builder's routes."""

import json
from contextlib import closing

import pypdfium2
import pytest

from engine.fubar.progress import Progress
from engine.play.facts import Remove
from server.collection.roster import export_roster
from server.collection.roster_imports import plan_roster_import
from tests.support.app import RunningApp
from tests.support.scenes import trooper

ONE, TWO, THREE, RED = (f"trooper-{tag}" for tag in (10, 11, 12, 13))


class Platoon(RunningApp):
    game = "fubar"
    miniatures = (*(trooper(tag, unit="blue", level="elite") for tag in (10, 11, 12)), trooper(13, side="enemy"))
    places = {ONE: (6, 5, 0), TWO: (8, 5, 0), THREE: (10, 5, 0), RED: (9, 17, 90)}

    def suppress(self, figure, *, is_so=True):
        assert self.act("adjust", figure=figure, field="suppressed", value=is_so).status_code == 200


@pytest.fixture
def platoon(tmp_path):
    running = Platoon(tmp_path)
    with running.session.acting() as game:
        game.edit([Progress.set(round=1, stage="activations", order=["Blue", "Red"])], interrupts=True)
    yield running
    running.session.close()


def test_a_miniature_that_is_laid_down_keeps_its_place_until_it_is_stood_up(platoon):
    place = platoon.at(TWO)
    platoon.suppress(TWO)
    platoon.lift(TWO)
    assert (platoon.at(TWO), platoon.chores) == (place, [])
    platoon.suppress(TWO, is_so=False)
    assert platoon.chores == [f"Stand {TWO} up."]
    platoon.lay_out(platoon.places | {TWO: (8, 5.4, 0)})
    assert (platoon.at(TWO), platoon.chores, platoon.prompt["key"]) == (place, [], "pick")


def test_one_whose_tag_still_shows_has_not_moved_by_toppling(platoon):
    place = platoon.at(TWO)
    platoon.suppress(TWO)
    platoon.move(TWO, 8, 5.9)
    assert (platoon.at(TWO), platoon.chores, platoon.prompt["key"]) == (place, [], "pick")


def test_once_it_is_up_a_short_move_is_a_move(platoon):
    platoon.suppress(TWO)
    platoon.lift(TWO)
    platoon.suppress(TWO, is_so=False)
    platoon.lay_out(platoon.places)
    platoon.move(TWO, 8, 6)
    assert any("blue rolls" in item["text"] for item in platoon.view["news"])


def test_one_that_is_lost_while_it_lies_there_is_crossed_out(platoon):
    platoon.suppress(TWO)
    platoon.lift(TWO)
    with platoon.session.acting() as game:
        game.edit([Remove(figure=TWO)])
    platoon.move(RED, 9, 17.2)
    assert platoon.chores == [f"Take {TWO} off the table."]


def test_an_army_is_tallied_as_it_is_typed_and_outlasts_a_restart(platoon):
    def tally(*units):
        return platoon.client.post("/api/forms/armies/revise", json={"values": {"name": "", "units": units}}).json

    assert tally("Nathi 28mm Platoon")["tally"] == [
        "592 points: 5 units, 21 figures.",
        "Nathi 28mm: a typical platoon.",
    ]
    assert "unknown unit 'dragon'" in tally("dragon")["error"]
    assert platoon.submit("armies", name="First", units=["Nathi 28mm Platoon"]).status_code == 200
    platoon.restart()
    assert [each["label"] for each in platoon.view["links"] if each["form"] == "armies"] == ["Build an army", "First"]


def test_a_roster_prints_its_names_as_text(platoon):
    draft = {"values": {"name": "<b>Kit & Co</b>", "units": ["Border Worlds 28mm Company", "Nathi 28mm Skimmertank"]}}
    response = platoon.client.get("/api/forms/armies/printout.pdf", query_string={"draft": json.dumps(draft)})
    with closing(pypdfium2.PdfDocument(response.data)) as document:
        text = " ".join(page.get_textpage().get_text_range() for page in document)
    assert all(words in text for words in ("<b>Kit & Co</b>", "1378 points", "6 x Rifle squad", "reloads", "Nathi"))


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("options/printout.pdf", 404),
        ("armies/printout.pdf?draft=[", 400),
        ("armies?subject=Nobody", 400),
        ("nothing", 400),
    ],
)
def test_a_form_or_printout_that_is_not_there(platoon, address, status):
    assert platoon.client.get(f"/api/forms/{address}").status_code == status


def test_a_miniature_of_the_collection_takes_a_profile_and_survives_a_spreadsheet(platoon):
    values = {"name": "Sarge", "save": "4+", "weapons": ["Nathi 28mm Arc rifle"], "skills": ["brave"]}
    assert (
        platoon.client.post("/api/commands/setup/save-miniature", json={"id": ONE, "values": values}).status_code == 200
    )
    before = platoon.session.kit.figures[0].as_json()
    plan_roster_import(platoon.app, export_roster(platoon.app), "roster.csv").apply()
    assert (before["save"], before["weapons"][0]["range"], platoon.session.kit.figures[0].as_json()) == (4, 20, before)

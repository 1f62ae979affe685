"""An import shows what it will change, and can be undone."""

import json

import pytest

from tests.server.test_collection import draw
from tests.support.scenes import kit_fields, trooper
from tests.support.tables import box


@pytest.fixture
def tabs(fresh):
    """Vex is on the first of three strips, and Bram has none."""
    tabs = [each.tab for each in fresh.print_tags().figures]
    fresh.run("save-miniature", id=fresh.kit.figures[0].id, values={"name": "Vex", "side": "player", "speed": 5})
    fresh.run("save-miniature", values={"name": "Bram", "toughness": 5})
    return tabs


def undo(fresh):
    fresh.run("undo-roster-import", id=fresh.view("miniatures")["last_import"]["id"])


def test_a_preview_names_whom_a_tab_overwrites_and_changes_nothing(fresh, tabs):
    before = fresh.kit
    preview = fresh.upload("roster", f"Name,Tab,Speed\nAsh,,4\nBram,,6\nJuno,{tabs[0]},3", preview=True).json
    assert preview["changes"][:3] == [
        f"Vex (tab {tabs[0]}) is overwritten by Juno: Speed 5 → 3.",
        "Bram: Speed 4 → 6.",
        "Ash is added.",
    ]
    assert fresh.kit == before


def test_an_import_whose_preview_is_out_of_date_is_shown_again(fresh, tabs):
    roster = f"Name,Tab\nJuno,{tabs[1]}"
    digest = fresh.upload("roster", roster, preview=True).json["digest"]
    fresh.run("save-miniature", id=fresh.kit.figures[1].id, values={"name": "Ash"})
    again = fresh.upload("roster", roster, previewed=digest).json
    assert (again["changes"][0], fresh.kit.figures[1].name) == (f"Ash (tab {tabs[1]}) is overwritten by Juno.", "Ash")
    fresh.upload("roster", roster, previewed=again["digest"])
    assert fresh.kit.figures[1].name == "Juno"


def test_undoing_a_roster_puts_back_every_miniature_and_strip_even_after_a_restart(fresh, tabs):
    before = fresh.kit.as_json()
    fresh.upload("roster", f"Name,Tab,Base\nJuno,{tabs[0]},50\nBram,{tabs[1]},\nAsh,{tabs[2]},\nThug,,")
    assert {each.name: each.tab for each in fresh.kit.figures} == dict(
        zip(["Juno", "Bram", "Ash", "Thug"], [*tabs, None], strict=True)
    )
    assert fresh.kit.figures[2].extras["toughness"] == 5
    fresh.restart()
    undo(fresh)
    assert {each["id"]: each for each in fresh.kit.as_json()["figures"]} == {
        each["id"]: each for each in before["figures"]
    }
    assert fresh.view("miniatures")["last_import"] is None


def test_undoing_a_roster_keeps_later_edits_and_the_battle(fresh, tabs):
    fresh.upload("roster", "Name,Speed\nVex,3\nThug,4")
    fresh.run("field-miniatures", ids=[each.id for each in fresh.kit.named_figures])
    fresh.run("save-miniature", id=fresh.kit.figures[0].id, values={"toughness": 6})
    fresh.run("save-miniature", values={"name": "Ash"})
    undo(fresh)
    assert [each.name for each in fresh.kit.named_figures] == ["Vex", "Bram", "Ash"]
    assert [(each.name, each.extras["speed"], each.extras["toughness"]) for each in fresh.battle.figures] == [
        ("Vex", 5, 6),
        ("Bram", 4, 5),
    ]


def test_a_kit_says_what_it_replaces_and_going_back_restores_the_terrains_places(fresh, tabs):
    draw(fresh, "crate", box(1, 1, 3, 3))
    other, outline = json.dumps(kit_fields([trooper(10)])), fresh.battle.terrain[0].outline
    changes = fresh.upload("kit", other, preview=True).json["changes"]
    assert {f"Vex (tab {tabs[0]}) is removed.", "The terrain piece crate is removed."} < {*changes}
    assert 'The table\'s size becomes 20" by 20".' in changes
    fresh.upload("kit", other)
    fresh.run("undo-import")
    assert [piece.outline for piece in fresh.battle.terrain] == [outline]


def test_importing_a_kit_leaves_its_terrain_standing(fresh, tabs):
    draw(fresh, "crate", box(1, 1, 3, 3))
    fresh.upload("kit", fresh.download("kit.json").replace(b"Vex", b"Vexa"))
    assert (fresh.kit.figures[0].name, len(fresh.battle.terrain)) == ("Vexa", 1)

"""An import shows what it will change, and can be undone."""

import json

import pytest

from tests.scenes import kit_fields, trooper
from tests.server.test_collection import draw
from tests.tables import box


@pytest.fixture
def tabs(room):
    """Vex is on the first of three strips, and Bram has none."""
    tabs = [each.tab for each in room.print_tags().figures]
    room.run("save-miniature", id=room.kit.figures[0].id, values={"name": "Vex", "side": "player", "speed": 5})
    room.run("save-miniature", values={"name": "Bram", "toughness": 5})
    return tabs


def undo(room):
    room.run("undo-roster-import", id=room.view("miniatures")["last_import"]["id"])


def test_a_preview_names_whom_a_tab_overwrites_and_changes_nothing(room, tabs):
    before = room.kit
    preview = room.upload("roster", f"Name,Tab,Speed\nAsh,,4\nBram,,6\nJuno,{tabs[0]},3", preview=True).json
    assert preview["changes"][:3] == [
        f"Vex (tab {tabs[0]}) is overwritten by Juno: Speed 5 → 3.",
        "Bram: Speed 4 → 6.",
        "Ash is added.",
    ]
    assert room.kit == before


def test_an_import_whose_preview_is_out_of_date_is_shown_again(room, tabs):
    roster = f"Name,Tab\nJuno,{tabs[1]}"
    digest = room.upload("roster", roster, preview=True).json["digest"]
    room.run("save-miniature", id=room.kit.figures[1].id, values={"name": "Ash"})
    again = room.upload("roster", roster, previewed=digest).json
    assert (again["changes"][0], room.kit.figures[1].name) == (f"Ash (tab {tabs[1]}) is overwritten by Juno.", "Ash")
    room.upload("roster", roster, previewed=again["digest"])
    assert room.kit.figures[1].name == "Juno"


def test_undoing_a_roster_puts_back_every_miniature_and_strip_even_after_a_restart(room, tabs):
    before = room.kit.as_json()
    room.upload("roster", f"Name,Tab,Base\nJuno,{tabs[0]},50\nBram,{tabs[1]},\nAsh,{tabs[2]},\nThug,,")
    assert {each.name: each.tab for each in room.kit.figures} == dict(
        zip(["Juno", "Bram", "Ash", "Thug"], [*tabs, None], strict=True)
    )
    assert room.kit.figures[2].extras["toughness"] == 5
    room.restart()
    undo(room)
    assert {each["id"]: each for each in room.kit.as_json()["figures"]} == {
        each["id"]: each for each in before["figures"]
    }
    assert room.view("miniatures")["last_import"] is None


def test_undoing_a_roster_keeps_later_edits_and_the_battle(room, tabs):
    room.upload("roster", "Name,Speed\nVex,3\nThug,4")
    room.run("field-miniatures", ids=[each.id for each in room.kit.named_figures])
    room.run("save-miniature", id=room.kit.figures[0].id, values={"toughness": 6})
    room.run("save-miniature", values={"name": "Ash"})
    undo(room)
    assert [each.name for each in room.kit.named_figures] == ["Vex", "Bram", "Ash"]
    assert [(each.name, each.extras["speed"], each.extras["toughness"]) for each in room.battle.figures] == [
        ("Vex", 5, 6),
        ("Bram", 4, 5),
    ]


def test_a_kit_says_what_it_replaces_and_going_back_restores_the_terrains_places(room, tabs):
    draw(room, "crate", box(1, 1, 3, 3))
    other, outline = json.dumps(kit_fields([trooper(10)])), room.battle.terrain[0].outline
    changes = room.upload("kit", other, preview=True).json["changes"]
    assert {f"Vex (tab {tabs[0]}) is removed.", "The terrain piece crate is removed."} < {*changes}
    assert 'The table\'s size becomes 20" by 20".' in changes
    room.upload("kit", other)
    room.run("undo-import")
    assert [piece.outline for piece in room.battle.terrain] == [outline]


def test_importing_a_kit_leaves_its_terrain_standing(room, tabs):
    draw(room, "crate", box(1, 1, 3, 3))
    room.upload("kit", room.download("kit.json").replace(b"Vex", b"Vexa"))
    assert (room.kit.figures[0].name, len(room.battle.terrain)) == ("Vexa", 1)

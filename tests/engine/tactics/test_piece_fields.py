"""The models of mines, doors, items and markers, and the keys under which they are stored."""

import pytest
from pydantic import ValidationError

from engine.play.facts import Set
from engine.table.pieces import Objective
from engine.table.terrain import Terrain
from engine.tactics.objective_fields import ItemFields, MarkerFields
from engine.tactics.terrain_fields import AnyHazard, Chemical, Mines, ShutDoor, VehicleAccess
from tests.support import fubar_battle, tactics_battle
from tests.support.squad_battle import loner
from tests.support.tables import box, opening, piece
from tests.support.tactics_battle import Battle

HUT = piece("interior", box(8, 8, 12, 12), id="hut", openings=[opening("door", [9.2, 8], [10.8, 8])])
DOOR = {"kind": "door", "from": [9.2, 8], "to": [10.8, 8], "sill": 0}


def terrain(**fields):
    return Terrain.model_validate(piece("field", box(0, 0, 2, 2), id="patch", **fields))


@pytest.mark.parametrize(
    ("form", "values", "stored"),
    [
        (
            "minefield",
            {"is_aerial": True},
            {"hazard": "mines", "grenade": "Frag grenade", "aerial": True, "dummy": False},
        ),
        ("chemicals", {"is_corrosive": True}, {"hazard": "chemical", "insidious": False, "corrosive": True}),
        ("dangerous-terrain", {}, {"hazard": "dangerous", "severe": False, "corrosive": False, "natural": True}),
        ("cloud", {"kind": "gas"}, {"fog": True, "vented": False, "hazard": "chemical", "insidious": False}),
        ("door", {}, {"door": DOOR, "building": "hut"}),
        ("item", {"traits": ["human-sized"]}, {"item": True, "human-sized": True}),
    ],
)
def test_a_piece_is_stored_with_the_keys_of_the_log_format(form, values, stored):
    battle = Battle(loner("blue", 30, 5), HUT).submit(form, **values)
    table = (battle.tap(30, 30) if battle.ask.key == "point" else battle).field.table
    assert (*table.terrain, *table.objectives)[-1].extras == stored


@pytest.mark.parametrize("fields", [{"is_kep": True}, {"holder": "nobody"}])
def test_the_rules_cannot_write_a_misspelt_field_or_a_wrong_value(fields):
    with pytest.raises(ValidationError):
        MarkerFields(**fields)
    with pytest.raises(ValidationError):
        MarkerFields(goal="goal-1").changed(**fields)


def test_one_kind_of_hazard_is_not_taken_for_another():
    mines = terrain(hazard="mines", aerial=True)
    assert (Mines.find(mines).aerial, AnyHazard.find(mines).hazard, Chemical.find(mines)) == (True, "mines", None)
    assert AnyHazard.find(terrain()) is None


def test_a_table_file_may_use_the_same_names_for_its_own_notes():
    crate = Objective(id="crate", at=(1, 1), item="medkit", number="A7", fragile=True)
    assert ItemFields.of(crate) == ItemFields(item=True, fragile=True)
    assert VehicleAccess.of(terrain(vehicles="two trucks")).vehicles is None
    assert ShutDoor.find(terrain(building="hut", door="red")) is None


def test_a_piece_that_names_a_building_does_not_stop_the_battle():
    shed = piece("block", box(20, 20, 22, 22), id="shed", building="hut")
    assert "Barricade the door" in Battle(loner("blue", 10, 7.2), HUT, shed).offered("blue")


@pytest.mark.parametrize("game", [tactics_battle, fubar_battle])
def test_a_destroyed_vehicle_is_left_as_terrain_and_a_soldier_is_not(game):
    battle = game.Battle(game.vehicle("blue", 10, 10), loner("red", 30, 30))
    for figure in ("blue", "red"):
        battle.game.edit(list(game.RULES.as_casualty(battle.game.state, battle.field.table.figure(figure))))
    assert list(game.RULES.left_as_terrain(battle.field.table)) == ["blue"]
    assert [each.extras for each in battle.field.table.terrain] == [{"wreck_of": "blue"}]


def test_hidden_things_are_read_as_models_from_their_stored_form():
    mines = terrain(marker="zone", hazard="mines", grenade="Penetrator grenade").as_json()
    item = {"id": "item-1", "name": "Key", "at": [3, 4], "item": True, "number": 5, "carrier": None}
    battle = Battle(loner("blue", 30, 5))
    battle.game.edit([Set(values={"hidden_mines": [mines], "hidden_items": [item]})])
    (minefield,), (key,) = battle.progress.hidden_mines, battle.progress.hidden_items
    assert (Mines.of(minefield).grenade, key.at, ItemFields.of(key).number) == ("Penetrator grenade", (3, 4), 5)


def test_a_stored_call_is_run():
    battle = Battle(loner("blue", 30, 5))
    battle.game.edit([Set(values={"pending": {"call": "alarm", "name": "Dawn", "minutes": 4}})], interrupts=True)
    assert (battle.progress.alarms, battle.progress.pending) == (((4, "Dawn"),), None)

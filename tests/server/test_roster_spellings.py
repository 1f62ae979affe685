"""A roster takes names as each game's book prints them."""

from contextlib import closing

import pytest

from server.collection.entries import EntryForm
from server.collection.roster_imports import plan_roster_import
from tests.support.app import RunningApp


@pytest.mark.parametrize(
    ("rules", "field", "cell", "meant"),
    [
        ("five-parsecs", "weapons", "Assault attachment", ["assault blade"]),
        ("five-parsecs", "species", "Hulking space brute", "space brute"),
        ("tactics", "vehicle", "Armoured Car", "Armored car"),
        ("fubar", "weapons", "Hvy Cannon; Grenades, thrown; Pistol/Revolver", ["Heavy cannon", "Grenades", "Pistol"]),
    ],
)
def test_the_books_names_are_known(tmp_path, rules, field, cell, meant):
    class Playing(RunningApp):
        game = rules

    with closing((running := Playing(tmp_path)).session):
        plan_roster_import(running.app, f'Name,{field}\nVex,"{cell}"'.encode(), "roster.csv").apply()
        vex = running.app.collection.kit.figures[-1]
        assert next(each.value for each in EntryForm.of(running.app).controls(vex) if each.field == field) == meant

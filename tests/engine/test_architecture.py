"""A game's fields of a piece are read through their models, and are unknown to the table and the server."""

import ast
from pathlib import Path

import pytest

from engine.play.piece_fields import PieceFields
from engine.rulesets import RULE_SETS
from engine.squads import wrecks
from engine.tactics import objective_fields, terrain_fields

ROOT = Path(__file__).parents[2]
MODELS = [
    each
    for module in (wrecks, objective_fields, terrain_fields)
    for each in vars(module).values()
    if isinstance(each, type) and issubclass(each, PieceFields)
]
GAME_KEYS = {field.alias or name for model in MODELS for name, field in model.model_fields.items()}
GAME_KEYS |= {field for rules in RULE_SETS.values() for field in rules.fields}
READ_BEFORE_VALIDATION = {
    # Redaction also runs on replay files, whose values the models might refuse.
    ("engine/tactics/components/redaction.py", "is_secret"),
    # The form shows the weapons as they were typed.
    ("engine/five_parsecs/tablet/figure_forms.py", "weapons"),
}


def keys_read(source):
    """Return the strings in each lookup, comparison or set operation that is made on a piece's `extras`."""
    keys = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case (
                ast.Subscript(value=ast.Attribute(attr="extras"), slice=key)
                | ast.Call(func=ast.Attribute(value=ast.Attribute(attr="extras")), args=[key, *_])
                | ast.Compare(left=key, comparators=[ast.Attribute(attr="extras")])
                | ast.BinOp(left=ast.Call(func=ast.Attribute(value=ast.Attribute(attr="extras"))), right=key)
            ):
                keys |= {each.value for each in ast.walk(key) if isinstance(each, ast.Constant)}
    return keys


def keys_read_in(folder):
    sources = {path.relative_to(ROOT).as_posix(): path.read_text() for path in (ROOT / folder).rglob("*.py")}
    assert sources
    return {(name, key) for name, source in sources.items() if ".extras" in source for key in keys_read(source)}


@pytest.mark.parametrize(
    "line", ['a.extras["gun"]', 'a.extras.get("gun", 1)', '"gun" not in a.extras', 'a.extras.keys() & {"gun"}']
)
def test_each_way_of_reading_a_key_is_found(line):
    assert keys_read(line) == {"gun"}


@pytest.mark.parametrize("folder", ["engine", "server", "vision"])
def test_nothing_reads_a_games_field_by_its_key(folder):
    assert {(name, key) for name, key in keys_read_in(folder) if key in GAME_KEYS} <= READ_BEFORE_VALIDATION


@pytest.mark.parametrize("game", ["five_parsecs", "tactics", "fubar", "squads"])
def test_a_game_reads_no_key_that_lacks_a_model(game):
    assert keys_read_in(f"engine/{game}") <= READ_BEFORE_VALIDATION

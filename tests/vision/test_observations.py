"""Observations, as table files and battles take them."""

import pytest

from tests.support.scenes import kit_fields, tower, trooper
from vision.kit import Kit
from vision.observations import (
    Evidence,
    MiniatureObservation,
    Observations,
    Presence,
    TerrainObservation,
    without_flags,
)

KIT = Kit.model_validate(kit_fields([trooper(10, blank=True, ai="psycho")], [tower(50, 3, seen=True)]))
TOWER = KIT.terrain[0].put_down((14, 12), 0, 0)


def miniature(presence=Presence.SEEN):
    place = {"at": (5, 6), "heading": 90, "elevation": 3, "uncertainty": 0.02}
    return MiniatureObservation(miniature=KIT.figures[0], evidence=Evidence.TAG, presence=presence, **place)


@pytest.mark.parametrize(
    ("presence", "seen", "lifted"),
    [(Presence.SEEN, True, False), (Presence.HIDDEN, False, False), (Presence.LIFTED, False, True)],
)
def test_a_table_file_has_the_kits_fields_the_place_and_the_presence(presence, seen, lifted):
    found = Observations(KIT.size, {"trooper-10": miniature(presence)})
    (figure,) = found.table_file(KIT)["figures"]
    place = {"at": [5, 6], "heading": 90, "elevation": 3, "uncertainty": 0.02}
    assert figure.items() >= (place | {"ai": "psycho", "seen": seen, "lifted": lifted}).items()
    assert "tags" not in figure
    assert bool(found.miniatures_in_view) == seen


def test_a_battle_records_how_terrain_was_found_and_none_of_the_flags():
    tagged = TerrainObservation(piece=TOWER, uncertainty=0.05, evidence=Evidence.TAG).as_terrain()
    traced = TerrainObservation(piece=TOWER, evidence=Evidence.PICTURE).as_terrain()
    assert tagged.extras == {"at": [14, 12], "heading": 0, "uncertainty": 0.05}
    assert traced.extras == {"at": [14, 12], "heading": 0, "tagged": False}
    assert without_flags(miniature().as_figure()).extras == {"ai": "psycho"}

"""The offer of a building's true height, on the Terrain page and from `scan`."""

import math
import re

import cv2
import pytest

from calibration.optics import Optics
from server.appliance.health import health_view
from tests.support.fresh_app import HeldCamera
from tests.support.scenes import Studio, kit_fields, tag, tower, trooper
from tests.support.tables import box
from vision.kit import Kit, KitTerrain

FIGURES = [trooper(10), trooper(11, side="enemy")]
POOLS = [
    {"id": f"pool-{n}", "kind": "field", "outline": box(-1, -1, 1, 1), "tags": [tag(60 + n, 20)]} for n in range(4)
]
ON_THE_ROOF = 16.2, 16.2, 3
PLACES = {"tower-50": (15, 15), "trooper-10": (16.2, 16.2, 0, 3), "trooper-11": (5, 12)}
PLACES |= {f"pool-{n}": (4 + 4 * n, 4) for n in range(4)}


def house(height):
    tags = [tag(50, 20, -35, 35, lift_mm=height * 25.4), tag(51, 20, 35, -35, lift_mm=height * 25.4)]
    return tower(50, height, name="Depot", tags=tags)


@pytest.fixture(scope="module")
def studio():
    return Studio(FIGURES, [house(3), *POOLS])


def watch(fresh, studio):
    fresh.app.camera.source = "usb:0"
    fresh.app.camera.attach(HeldCamera(), Optics(studio.pose.lens))
    fresh.show(studio.photo(PLACES))
    return fresh


def guessing(fresh, studio, typed):
    fresh.app.collection.change_table(Kit.model_validate(kit_fields(FIGURES, [house(typed), *POOLS])), [])
    return watch(fresh, studio)


@pytest.mark.parametrize("typed", [2, 2.6, 3.4])
def test_one_tap_corrects_the_piece_its_tags_and_what_stands_on_it(fresh, studio, typed):
    (offer,) = guessing(fresh, studio, typed).view("terrain")["offered_heights"]
    assert offer == {"id": "tower-50", "label": "Depot", "typed": typed, "seen": pytest.approx(3, abs=0.11)}
    crate = {"id": "crate", "kind": "block", "height": 1, "outline": box(-0.3, -0.3, 0.3, 0.3), "elevation": typed}
    fresh.app.collection.change_kit(fresh.kit.changed(terrain=[*fresh.kit.terrain, KitTerrain.model_validate(crate)]))
    fresh.run("place-terrain", id="crate", at=(14, 14))
    for _ in range(2):
        fresh.run("correct-height", id="tower-50", height=3)
    fresh.show(studio.photo(PLACES))
    assert fresh.view("terrain")["offered_heights"] == []
    assert (fresh.kit.terrain[0].height, [each.lift_mm for each in fresh.kit.terrain[0].tags]) == (3, [76.2, 76.2])
    terrain = {piece.id: piece for piece in fresh.battle.terrain}
    assert (terrain["tower-50"].height, terrain["crate"].elevation) == (3, 3)
    assert math.dist(terrain["tower-50"].pose[0], (15, 15)) < 0.03
    assert math.dist(fresh.battle.figure("trooper-10").position, ON_THE_ROOF) < 0.03
    assert fresh.battle.figure("trooper-11").elevation == 0


def test_undo_takes_a_roof_and_what_stands_on_it_back_together(fresh, studio):
    guessing(fresh, studio, 2.4).run("correct-height", id="tower-50", height=3)
    height = 3
    while height == 3:
        fresh.act("go-to", moment=fresh.app.session.game.version - 1)
        height = next(piece.height for piece in fresh.battle.terrain if piece.id == "tower-50")
        assert fresh.battle.figure("trooper-10").elevation == height


def test_a_declined_offer_is_not_made_again_even_after_a_restart(fresh, studio):
    findings = health_view(guessing(fresh, studio, 2.5).app).findings
    assert [each.reading for each in findings if each.title == "Heights"] == ["Depot"]
    fresh.run("keep-height", id="tower-50")
    assert fresh.view("terrain")["offered_heights"] == []
    fresh.restart()
    assert watch(fresh, studio).view("terrain")["offered_heights"] == []
    assert (fresh.kit.terrain[0].height, "tower-50" in fresh.app.camera.state.terrain_in_view) == (2.5, True)


def test_a_loose_photo_is_told_of_a_lens_file_as_it_has_no_use_for_a_height(fresh, studio, monkeypatch):
    monkeypatch.setattr("server.appliance.health.MAX_POSITION_ERROR", 0)
    guessing(fresh, studio, 3).upload("photo", cv2.imencode(".png", studio.photo(PLACES).colour)[1].tobytes())
    fresh.app.camera.loop.read_frame()
    (remedy,) = (each.remedy for each in health_view(fresh.app).findings if each.title == "Calibration")
    assert "lens file" in remedy


def test_scan_names_the_height(run, saved, studio):
    photo = saved("photo.png", cv2.imencode(".png", studio.photo(PLACES).colour)[1].tobytes())
    kit, lens = saved("kit.json", kit_fields(FIGURES, [house(2.5), *POOLS])), studio.pose.lens.model_dump()
    result = run("scan", photo, "--kit", kit, "--lens", saved("lens.json", lens))
    seen = re.search(r'Depot looks ([\d.]+)" high, and the kit says 2\.5"', result.stderr)[1]
    assert float(seen) == pytest.approx(3, abs=0.11)

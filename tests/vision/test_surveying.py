"""Tables that are not as their kits say: careless anchors, a shrunken print and guessed heights."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.optics import Optics
from calibration.pose import Pose
from tests.support.scenes import Studio, error, tag, tower, trooper
from tests.support.tables import box, opening
from vision.frames import Frame
from vision.kit import KitTerrain
from vision.scanner import Scanner
from vision.simulation.painter import Painter

SQUAD = [trooper(code) for code in range(10, 19)]
SPREAD = {f"trooper-{10 + n}": (4 + 6 * (n % 3), 4 + 6 * (n // 3), 31 * n) for n in range(9)}


def carelessly_laid(studio, seed, sigma_mm=1.5):
    """Move the anchors that the camera sees. The scanner still has the kit's."""
    random = np.random.default_rng(seed)
    anchors = [
        dict(anchor)
        | {"at": anchor.at + random.normal(0, sigma_mm / 25.4, 2), "heading": random.normal(0, 1.4 * sigma_mm)}
        for anchor in Studio().kit.anchors
    ]
    studio.kit = studio.kit.changed(anchors=anchors)
    studio.painter.set_kit(studio.kit)
    return studio


@pytest.mark.parametrize(("sigma_mm", "largest"), [(0.2, 0.05), (1.5, 0.25)])
def test_uncertainty_is_honest_and_follows_the_care_taken(sigma_mm, largest):
    studio, rows = Studio(SQUAD, tilt=10), []
    for seed in range(8):
        studio.scanner.start_over()
        scan = studio.scanner.scan(carelessly_laid(studio, seed, sigma_mm).photo(SPREAD))
        assert scan.warnings == ()
        found = scan.observations
        rows += [(error(found, {name: at}), found.miniatures[name].uncertainty) for name, at in SPREAD.items()]
    errors, uncertainties = np.transpose(rows)
    assert np.mean(errors <= uncertainties) > 0.9
    assert uncertainties.max() < min(largest, 10 * np.median(errors))


def test_no_still_piece_moves_as_the_survey_takes_in_more_or_the_camera_is_bumped():
    studio, first = Studio(SQUAD, tilt=10), {"trooper-10": (3.5, 3.5)}
    studio.kit = studio.kit.changed(
        anchors=[dict(studio.kit.anchors[0]) | {"at": (1.32, 1.32)}, *studio.kit.anchors[1:]]
    )
    covered = cv2.circle(studio.photo(first).colour, studio.pixel(1.2, 1.2), 80, (110, 130, 180), -1)
    before = studio.scanner.scan(Frame.of(covered, "three anchors"))
    after = studio.scanner.scan(studio.photo(SPREAD | first))
    pixel = np.array(studio.pixel(3.5, 3.5), dtype=float)
    assert np.linalg.norm(after.pose.table_from_image(pixel) - before.pose.table_from_image(pixel)) > 0.09
    assert after.observations.miniatures["trooper-10"] == before.observations.miniatures["trooper-10"]

    pose, turn = studio.pose, cv2.Rodrigues(np.radians([1, 0, 1]))[0]
    studio.painter = Painter(studio.kit, Pose(pose.lens, turn @ pose.rotation, pose.position))
    assert studio.scan(SPREAD | first) == after.observations


def test_the_pieces_tags_outvote_anchors_that_read_too_large():
    studio = Studio(SQUAD)
    believed = studio.kit.changed(anchors=[dict(anchor) | {"size_mm": 39} for anchor in studio.kit.anchors])
    scan = Scanner(believed, Optics(studio.pose.lens)).scan(studio.photo(SPREAD))
    assert (scan.print_scale, scan.warnings) == (pytest.approx(1, abs=0.006), ())


def house(height):
    return tower(
        50, height, tags=[tag(50, 20, -35, 35, lift_mm=height * 25.4), tag(51, 20, 35, -35, lift_mm=height * 25.4)]
    )


def offers(real, believed, places, **fields):
    """Scan a table that has the real building, with a kit that has the believed one."""
    pools = [
        {"id": f"pool-{n}", "kind": "field", "outline": box(-1, -1, 1, 1), "tags": [tag(60 + n, 20)]} for n in range(4)
    ]
    places = places | {f"pool-{n}": (4 + 4 * n, 4) for n in range(4)}
    studio = Studio(SQUAD, [real, *pools])
    kit = studio.kit.changed(terrain=[believed, *pools], **fields)
    scan = Scanner(kit, Optics(studio.pose.lens)).scan(studio.photo(places))
    found = scan.observations
    assert all(error(found, {name: places[name]}) < each.uncertainty for name, each in found.terrain.items()) or fields
    return [(offer.piece.id, offer.height) for offer in scan.height_offers]


@pytest.mark.parametrize("typed", [2, 2.6, 3.4, 4])
def test_a_buildings_tags_give_its_height(typed):
    assert offers(house(3), house(typed), {"tower-50": (15, 14)}) == [("tower-50", pytest.approx(3, abs=0.11))]


def test_the_figures_on_a_roof_give_its_height():
    real, believed = (tower(50, height, tags=[tag(50, 20, -70, 0)]) for height in (3, 2))
    on_top = {f"trooper-{10 + n}": (13.8 + 1.2 * n, 14, 0, 3) for n in range(3)}
    around = {f"trooper-{13 + n}": (3 + 1.5 * n, 9, 0) for n in range(6)}
    found = offers(real, believed, {"tower-50": (15, 14)} | on_top | around)
    assert found == [("tower-50", pytest.approx(3, abs=0.31))]


def test_a_right_height_and_one_that_the_player_stands_by_are_left_alone():
    assert offers(house(3), house(3), {"tower-50": (15, 14)}) == []
    assert offers(house(3), house(2.5), {"tower-50": (15, 14)}, confirmed_heights={"tower-50": 2.5}) == []


def test_one_wrong_height_makes_the_other_buildings_less_certain():
    crate, places = tower(52, 2, tags=[tag(52, 20, lift_mm=50.8)]), {"tower-50": (15, 14), "tower-52": (4.5, 4.5)}
    studio = Studio([], [house(3), crate])
    kits = (studio.kit.changed(terrain=[house(typed), crate]) for typed in (3, 2))
    right, wrong = (Scanner(kit, Optics(studio.pose.lens)).scan(studio.photo(places)) for kit in kits)
    assert [offer.piece.id for offer in wrong.height_offers] == ["tower-50"]
    before, after = (scan.observations.terrain["tower-52"].uncertainty for scan in (right, wrong))
    assert after > before + 0.01


def test_glare_on_a_roof_does_not_make_a_fair_height_look_wrong():
    pools = [
        {"id": f"pool-{n}", "kind": "field", "outline": box(-1, -1, 1, 1), "tags": [tag(60 + n, 20)]} for n in range(6)
    ]
    real, believed = (tower(50, height, tags=[tag(50, 20, lift_mm=25.4 * height)]) for height in (3, 3.15))
    studio = Studio([], [real, *pools])
    grey = studio.photo({"tower-50": (15, 14)} | {f"pool-{n}": (4 + 2.4 * n, 4) for n in range(6)}).grey
    x, y = studio.pixel(15, 14)
    roof = grey[y - 150 : y + 150, x - 150 : x + 150]
    roof[:] = np.minimum(255 * np.sqrt(8 * cv2.GaussianBlur((roof / np.float32(255)) ** 2, (0, 0), 1.5)), 255)
    scanner = Scanner(studio.kit.changed(terrain=[believed, *pools]), Optics(studio.pose.lens))
    scan = scanner.scan(Frame(grey, grey, "glare"))
    assert "tower-50" in scan.observations.terrain
    assert scan.height_offers == ()


def test_a_building_in_a_hand_is_not_measured():
    studio = Studio([], [house(3)])
    studio.scan({"tower-50": (15, 14)})
    carried = replace(studio.photo({"tower-50": (12, 12, 0, 2)}), taken=1)
    assert studio.scanner.scan(carried).height_offers == ()


def test_a_new_height_takes_along_what_reaches_the_top():
    walls = [{"from": [-2, -2], "to": [2, -2], "top": [[0, 3], [0.5, 2.7], [1, 1]]}]
    door = opening("door", (2, -1), (2, 1)) | {"top": 2}
    tags = [tag(50, 20, lift_mm=76.2), tag(51, 20, 70, lift_mm=1.5)]
    piece = KitTerrain.model_validate(tower(50, 3, kind="interior", roof=True, walls=walls, openings=[door], tags=tags))
    lower = piece.with_height(2.5)
    assert (lower.height, [each.lift_mm for each in lower.tags]) == (2.5, [63.5, 1.5])
    assert (lower.walls[0].top, lower.openings) == (((0, 2.5), (0.5, 2.5), (1, 1)), piece.openings)

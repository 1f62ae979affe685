import io
import random
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from engine.rulesets import RULE_SETS
from server.pictures import colours
from server.pictures.eye_picture import captions, eye_picture, perspective_of, staged
from server.pictures.silhouette import Silhouette
from tests.support.tables import box, crew, foe, opening, piece, table_of

GAMES = pytest.mark.parametrize("game", RULE_SETS)
WIDTH = 360
WALL = piece("linear", box(12, 20, 24, 20.3), id="wall")
PAIR = crew("a", 18, 10), foe("b", 18, 22)


def view_of(*things, game="tactics"):
    return RULE_SETS[game].measure(table_of(*things), "a", "b", None).eye_view


def pixels(view, width=WIDTH):
    return np.asarray(Image.open(io.BytesIO(eye_picture(view, width))), dtype=int)


def any_solid(rng, name):
    """A piece of any build, at any angle, near the line from (18, 10) to (18, 22)."""
    gaps = [opening("window", [-0.6, y], [0.5, y], sill=rng.uniform(0.2, 0.8), top=2) for y in (-1, 1)]
    part_floor = {"height": 1.5, "outline": box(-1.5, -1, 0, 1)}
    missing = {"from": [-1.5, 1], "to": [1.5, 1], "top": [[0, 0]]}

    def broken(y):
        return {"from": [-1.5, y], "to": [1.5, y], "top": [[share, rng.uniform(0.2, 1.8)] for share in (0, 0.5, 1)]}

    thing = rng.choice(
        [
            piece("linear", box(-2, -0.15, 2, 0.15), height=rng.uniform(0.4, 1.2)),
            piece("individual", box(-0.3, -0.3, 0.3, 0.3), height=rng.uniform(0.6, 2)),
            piece("block", box(-1, -1, 1, 1), height=rng.uniform(0.4, 2)),
            piece("block", box(-2, -0.5, 2, 0.5), height=0.2, elevation=rng.uniform(0.5, 2)),
            piece("block", box(-2, -1.5, 2, 1.5), height=rng.uniform(0.6, 1.4), crest=[[-0.5, 0], [0.5, 0]]),
            piece("interior", box(-1.5, -1, 1.5, 1), height=3, floors=[1.5], openings=gaps),
            piece("interior", box(-1.5, -1, 1.5, 1), height=3, floors=[part_floor], walls=[broken(-1), missing]),
            piece("linear", box(-1.5, -0.15, 1.5, 0.15), height=2, walls=[broken(0)]),
        ]
    )
    at, (drawn,) = (rng.uniform(17, 19), rng.uniform(13, 19.5)), table_of(thing | {"id": name}).terrain
    return drawn.placed(at, rng.gauss(0, 25), drawn.elevation).model_dump(by_alias=True)


def partly_hidden_views(game, seed, *more):
    """Yield views of a figure or a hull, from the ground or a roof, that a few solids hide some of."""
    rng, count = random.Random(seed), 0
    while count < 2:
        things = [any_solid(rng, f"piece {number}") for number in range(rng.randint(1, 3))]
        things += [piece("block", box(17, 8, 19, 10.6), id="roof", height=2)] if rng.random() < 0.3 else []
        target = foe("b", 18, 22.5, base_mm=rng.choice([25, 40, [40, 60]]), heading=rng.uniform(0, 180))
        view = view_of(*things, *more, PAIR[0], target, game=game)
        if 0.05 < view.hidden < 1:
            count += 1
            yield view


@GAMES
def test_the_shaded_share_of_the_pixels_is_what_is_hidden(game, seed):
    wood = piece("area", box(18.3, 14, 22, 18))
    for view in partly_hidden_views(game, seed, wood):
        view = replace(view, is_faint=np.zeros_like(view.is_faint))
        left, top, right, bottom = Silhouette(view, perspective_of(view, WIDTH)).box
        masks = view.is_hidden, np.zeros_like(view.is_hidden), np.ones_like(view.is_hidden)
        drawn, lit, shaded = (pixels(replace(view, is_hidden=each))[top:bottom, left:right] for each in masks)
        is_the_target = np.abs(lit - shaded).sum(axis=2) > 60
        is_shaded = np.abs(drawn - shaded).sum(axis=2) < np.abs(drawn - lit).sum(axis=2)
        assert is_shaded[is_the_target].mean() == pytest.approx(view.hidden, abs=0.03)


def disagreement(view):
    """Return the share of the target at which the depth buffer and the verdict differ, and not just at an edge."""
    perspective = perspective_of(view, WIDTH)
    solids = staged(view, perspective).solids
    heights = view.target.feet[0] + np.linspace(0.01, 1, view.is_hidden.shape[1]) * view.target.height
    points = perspective.relative(np.array([[(*column, z) for z in heights] for column in view.columns]))
    x, y = (solids.scale * perspective.pixels(points)).astype(int).transpose(2, 0, 1)
    nearby = [
        solids.nearness[y + down, x + right] > 1 / (points[..., 2] - 0.25)
        for down in (-1, 0, 1)
        for right in (-1, 0, 1)
    ]
    return np.all(nearby != view.is_hidden, axis=0).mean()


@GAMES
def test_the_depth_buffer_agrees_with_the_verdict_on_what_solids_hide(game, seed):
    for view in partly_hidden_views(game, seed):
        assert disagreement(view) < 0.005


@GAMES
def test_a_wall_that_the_firer_looks_over_is_drawn_at_its_waist(game):
    parapet = piece("linear", box(12, 10.5, 24, 10.8), height=1.2)
    view = view_of(parapet, *PAIR, game=game)
    assert view.hidden == disagreement(view) == 0


def test_a_sloping_wall_is_looked_over_only_where_it_is_lower_than_the_firer():
    slope = {"from": [17, 10.6], "to": [19, 10.6], "top": [[0, 0.4], [1, 2]]}
    wall = piece("linear", box(17, 10.5, 19, 10.7), height=2, walls=[slope])
    views = [view_of(wall, crew("a", 18.5, 10), foe("b", x, 16)) for x in np.linspace(17, 19, 9)]
    partly_hidden = [view for view in views if 0 < view.hidden < 1]
    assert partly_hidden
    assert max(map(disagreement, partly_hidden)) < 0.005


def test_it_is_still_looked_over_when_something_else_blocks_the_view():
    parapet, depot = piece("linear", box(12, 10.5, 24, 10.8), height=1.2), piece("block", box(16, 18, 20, 20))
    view = view_of(parapet, depot, *PAIR)
    assert 1 in staged(view, perspective_of(view, WIDTH)).solids.owners(8)


@pytest.mark.parametrize(("distance", "roof"), [(0.99, 0), (6, 0), (24, 0), (100, 0), (4, 8), (24, 8)])
def test_a_thumbnail_shows_the_target_at_a_size_to_be_read(distance, roof):
    table = table_of(crew("a", 18, 10, elevation=roof), foe("b", 18, 10 + distance), size=(36, 120))
    picture = pixels(RULE_SETS["tactics"].measure(table, "a", "b", None).eye_view, 240)
    rows, _ = np.nonzero((picture == colours.LIT).all(axis=2))
    assert picture.shape == (160, 240, 3)
    assert 36 <= np.ptp(rows) <= 100


@pytest.mark.parametrize(
    ("game", "things", "caption"),
    [
        ("tactics", [], "In full view"),
        ("tactics", [WALL], "Half hidden by the wall"),
        ("tactics", [WALL | {"height": 3}], "Blocked by the wall"),
        ("tactics", [crew("c", 18, 16, name="Okafor")], "Blocked by Okafor"),
        ("tactics", [piece("area", box(12, 15, 24, 16), id="thicket")], "Seen through the thicket"),
        ("tactics", [piece("area", box(12, 21, 24, 26), id="wood")], "In view, in the wood"),
        ("five-parsecs", [WALL | {"outline": box(12, 15, 24, 15.3)}], "Sight cut short by the wall"),
    ],
)
def test_the_caption_says_what_is_seen(game, things, caption):
    assert captions(view_of(*things, *PAIR, game=game))[0] == caption


def test_what_hides_the_target_is_named_on_a_large_picture_however_long_its_name():
    short, long = (pixels(view_of(WALL | {"name": name}, *PAIR), 600)[:350] for name in ("wall", "wall " * 16))
    assert 0 < np.ptp(np.nonzero((short != long).any(axis=2))[1]) < 250


def test_what_is_behind_the_firer_or_covered_is_not_drawn():
    screen = WALL | {"outline": box(0, 12, 36, 12.3), "height": 5}
    crates = [piece("block", box(17, y, 19, y + 1), id=f"crate {y}") for y in (4, 15, 18, 25)]
    view = view_of(screen, *crates, *PAIR)
    assert {face.owner for face in staged(view, perspective_of(view, WIDTH)).solids.faces[1:]} == {0}


def test_a_wall_that_is_soft_cover_is_drawn_as_a_hedge():
    wall, hedge = (pixels(view_of(WALL | fields, *PAIR))[150, 20] for fields in ({}, {"cover": "soft"}))
    assert (wall.argmax(), hedge.argmax()) == (0, 1)


@GAMES
@pytest.mark.parametrize("width", [0.62, 6])
@pytest.mark.parametrize("rows", [(13, 16, 19), (19, 13, 16), (16, 19, 13)])
def test_of_several_things_that_block_the_view_the_nearest_is_named(game, width, rows):
    crates = [piece("block", box(18 - width, y, 18 + width, y + 1), id=f"crate {y}") for y in rows]
    firer = crew("a", 18, 10, base_mm=[20, 40], heading=90)
    assert captions(view_of(*crates, firer, PAIR[1], game=game))[0] == "Blocked by the crate 13"

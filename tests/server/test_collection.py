"""Miniatures and terrain, from first sight to a battle."""

import json
import math

import cv2
import numpy as np
import pytest
import shapely

from tests.support.fresh_app import RealTable
from tests.support.scenes import kit_fields, tag, trooper
from tests.support.tables import box, opening

ZOE = '<b>Zoë "Ace"</b>'


def chores(fresh):
    return [chore["text"] for chore in fresh.app.publisher.latest.views["solo player"]["chores"]]


def worst_gap(outline, other):
    return shapely.hausdorff_distance(shapely.Polygon(outline), shapely.Polygon(other), densify=0.1)


def id_of(fresh, name):
    return next(piece.id for piece in fresh.kit.terrain if piece.name == name)


def draw(fresh, name, outline, **fields):
    sketch = {"piece": {"id": "new", "name": name, "kind": "block", "outline": outline} | fields, "is_new": True}
    fresh.run("save-terrain", sketch=sketch | {"at": np.mean(outline, axis=0).tolist()})


@pytest.fixture
def table(fresh):
    table = RealTable(fresh.print_tags())
    fresh.show(table.frame())
    return table


def test_a_new_miniature_appears_is_named_with_its_picture_and_joins(fresh, table):
    table.stand(1, 8, 6)
    fresh.show(table.frame())
    (new,) = (each for each in fresh.view("miniatures")["miniatures"] if each["is_in_view"])
    assert (new["is_blank"], fresh.battle.figures, chores(fresh)) == (
        True,
        (),
        ["1 miniature on the table has no name yet."],
    )
    assert fresh.refusal("save-miniature", id=new["id"], values={"name": " "}) == "Name: this cannot be empty"

    fresh.run("save-miniature", id=new["id"], values={"name": ZOE, "side": "player", "weapons": ["shot gun"]})
    assert (fresh.battle.figure(ZOE).at, chores(fresh)) == (pytest.approx((8, 6), abs=0.05), [])
    fresh.run("save-miniature", id=new["id"], values={"toughness": 5})
    assert [fresh.battle.figure(ZOE).extras[field] for field in ("toughness", "weapons")] == [5, ["shot gun"]]

    fresh.restart()
    picture = cv2.imdecode(np.frombuffer(fresh.download("portrait.jpg", kind="figure", id=new["id"]), np.uint8), 1)
    blue, _, red = picture[86:106, 86:106].mean(axis=(0, 1))
    assert red > blue + 40
    fresh.run("delete-miniature", id=new["id"])
    assert (fresh.battle.figures, [each.is_blank for each in fresh.kit.figures]) == ((), [True] * 3)


def test_one_from_the_roster_gets_a_strip_either_way(fresh, table):
    fresh.upload("roster", b"Name,Toughness\nBram,4\nJuno,3\n")
    strip = fresh.kit.figures[0]
    assert fresh.run("open-miniature", id=strip.id)["controls"][1]["choices"] == ["someone new", "Juno", "Bram"]
    fresh.run("save-miniature", id=strip.id, values={"name": "", "stands_for": "Bram"})
    table.stand(0, 8, 6)
    fresh.show(table.frame())
    assert fresh.battle.figure("Bram").extras["toughness"] == 4
    (code,) = fresh.run("issue-tags", for_the_untagged_mm=10)["codes"]
    assert [each.tag for each in fresh.kit.figures[-1].tags] == [code, code]


def test_a_vehicles_tag_follows_its_height(fresh):
    fresh.run("issue-tags", batches=[{"design": "vehicle", "count": 1, "size_mm": 20}])
    fresh.run("save-miniature", id=fresh.kit.figures[0].id, values={"name": "Truck", "height": 2, "length_mm": 120})
    assert (fresh.kit.figures[0].tags[0].lift_mm, fresh.kit.figures[0].base_mm) == (50.8, (60, 120))


def test_with_no_camera_the_collection_is_brought_on_by_hand_and_the_terrain_stays_for_the_next_battle(fresh):
    fresh.upload("roster", b"Name,Side\nBram,\nJuno,crew\nThug,enemy\n")
    draw(fresh, "crate", box(11, 0.5, 13, 2.5), height=1)
    fresh.run("field-miniatures", ids=[each.id for each in fresh.kit.figures])
    assert [round(each.at[1] / 24) for each in fresh.battle.figures] == [0, 0, 1]
    assert fresh.battle.figure("Bram").elevation == 1
    fresh.run("place-terrain", id=id_of(fresh, "crate"), at=[6, 12])
    assert fresh.battle.figure("Bram").elevation == 0
    assert fresh.act("answer", answer="start")["standing"]["round"] == 1
    fresh.act("new-battle")
    assert (fresh.battle.figures, worst_gap(fresh.battle.terrain[0].outline, box(5, 11, 7, 13))) == ((), 0)


def test_a_quick_battle_offers_the_collections_crew_with_their_own_miniatures(fresh):
    fresh.upload("roster", b"Name,Side,Base,Toughness\nBram,crew,32,5\nJuno,crew\nThug,enemy\n")
    bram, juno, _ = fresh.kit.figures
    assert fresh.client.get("/api/forms/quick-battle").json["controls"][0]["choices"][:2] == [
        "the collection's",
        "five, rolled for",
    ]
    fresh.run("field-miniatures", ids=[juno.id])
    fresh.act("file", form="quick-battle", values={"crew": "the collection's"})
    crew = [
        (each.name, each.miniature, each.base_mm, each.extras["toughness"])
        for each in fresh.battle.figures
        if each.side == "player"
    ]
    assert crew == [("Bram", bram.id, 32, 5), ("Juno", juno.id, 25, 3)]


PIECES = {
    "a tower with the tag on its roof": (
        {"kind": "block", "height": 3, "outline": box(-2, -1.5, 2, 1.5)},
        (20, 10, 76.2),
    ),
    "a wall with the tag on a flap": ({"kind": "linear", "height": 0.8, "outline": box(-3, -0.2, 3, 0.2)}, (30, 24, 0)),
    "a wood with the tag on its base": (
        {"kind": "area", "outline": shapely.Point(0, 0).buffer(2.6, quad_segs=3).exterior.coords[:-1]},
        (-30, 0, 0),
    ),
}


@pytest.mark.parametrize("name", PIECES)
@pytest.mark.slow
def test_a_traced_piece_is_recognised_wherever_it_stands(fresh, table, name):
    (fields, (x, y, lift)), code = PIECES[name], fresh.kit.spare_tags[0].tag
    real = fields | {"id": "real", "tags": [tag(code, 20, x, y, turn=25, lift_mm=lift)]}
    fresh.run("photograph-bare-table")
    table.build(real, 17, 7, 30)
    fresh.show(table.frame())
    (sketch,) = fresh.run("trace")["sketches"]
    assert (sketch["piece"]["kind"], [each["tag"] for each in sketch["tags"]]) == (fields["kind"], [code])
    assert sketch["tags"][0]["z"] == pytest.approx(lift / 25.4, abs=0.6)
    sketch["piece"]["height"] = fields.get("height", 3)
    sketch["tags"][0]["z"] = lift / 25.4
    fresh.run("save-terrain", sketch=sketch)
    assert (len(fresh.kit.spare_tags), fresh.run("trace")["sketches"]) == (1, [])

    table.build(real, 7, 16, 200)
    fresh.show(table.frame())
    true = table.terrain["real"][0].put_down((7, 16), 200, 0)
    assert worst_gap(fresh.battle.terrain[0].outline, true.outline) < 0.3


def test_pieces_are_traced_one_after_another_in_the_same_place(fresh, table):
    def put_down(name, half, tags):
        table.terrain.clear()
        fields = {"id": name, "kind": "block", "height": 1, "outline": box(-half, -1, half, 1), "colour": "#202060"}
        table.build(fields | {"tags": [tag(each.tag, 20, lift_mm=25.4) for each in tags]}, 12, 12)
        fresh.show(table.frame())
        (sketch,) = fresh.run("trace")["sketches"]
        assert worst_gap(sketch["piece"]["outline"], box(12 - half, 11, 12 + half, 13)) < 0.5
        fresh.run("save-terrain", sketch=sketch | {"piece": sketch["piece"] | {"name": name}})

    fresh.run("photograph-bare-table")
    put_down("crate", 1, fresh.kit.spare_tags[:1])
    put_down("long hut", 4, [])
    assert fresh.run("trace")["sketches"] == []
    put_down("shed", 2, fresh.kit.spare_tags[:1])
    assert chores(fresh) == ["The camera cannot see the crate, outlined."]
    fresh.act("clear-away", terrain=[id_of(fresh, "crate")])
    table.terrain.clear()
    fresh.show(table.frame())
    assert [piece.name for piece in fresh.battle.terrain] == ["long hut"]


def test_a_tag_alone_gives_a_square_and_a_building_keeps_its_parts_through_an_edit(fresh, table):
    code = fresh.kit.spare_tags[0].tag
    table.build(
        {
            "id": "real",
            "kind": "block",
            "height": 4,
            "outline": box(-2, -2, 2, 2),
            "tags": [tag(code, 20, lift_mm=101.6)],
        },
        18,
        18,
    )
    fresh.show(table.frame())
    (sketch,) = fresh.run("trace")["sketches"]
    parts = {
        "floors": [2],
        "roof": True,
        "ladders": [[19, 19]],
        "openings": [opening("door", (17, 16), (18.5, 16), top=1.8)],
    }
    sketch["piece"] |= {"kind": "interior", "name": "=1+1", "height": 4, "outline": box(16, 16, 20, 20)} | parts
    sketch["tags"][0]["z"] = 4
    fresh.run("save-terrain", sketch=sketch)
    before = fresh.kit.terrain[0]
    assert math.hypot(*np.mean(before.outline, axis=0) - np.divide(before.tags[0].offset_mm, 25.4)) < 0.08

    again = fresh.run("open-terrain", id=before.id)
    fresh.run("save-terrain", sketch=again)
    after = fresh.kit.terrain[0]
    assert worst_gap(after.outline, before.outline) < 0.001
    assert (after.tags, after.floors, after.name) == (before.tags, (2,), "=1+1")
    assert fresh.battle.terrain[0].openings[0].start == pytest.approx((17, 16), abs=0.1)
    fresh.run("delete-terrain", id=after.id)
    assert (fresh.battle.terrain, len(fresh.kit.spare_tags)) == ((), 2)


def test_a_figure_on_untagged_terrain_is_found_at_its_height(fresh, table):
    table.build({"id": "real", "kind": "block", "height": 0.6, "outline": box(-2, -2, 2, 2)}, 20, 18)
    table.stand(0, 20, 18, 0.6)
    fresh.show(table.frame())
    draw(fresh, "dock", box(18, 16, 22, 20), height=0.6)
    fresh.run("save-miniature", id=fresh.kit.figures[0].id, values={"name": "Vex"})
    assert fresh.battle.figure("Vex").position == pytest.approx((20, 18, 0.6), abs=0.05)


def test_an_outline_that_crosses_itself_is_refused_in_words(fresh):
    sketch = {"piece": {"id": "new", "kind": "block", "outline": [[0, 0], [2, 2], [2, 0], [0, 2]]}, "at": [1, 1]}
    assert fresh.refusal("save-terrain", sketch=sketch).startswith("outline: it crosses itself")


def test_a_layout_is_made_kept_and_used_and_the_camera_sees_it_done(fresh, table):
    code = fresh.kit.spare_tags[0].tag
    real = {
        "id": "real",
        "kind": "block",
        "height": 1,
        "outline": box(-1.5, -1.5, 1.5, 1.5),
        "tags": [tag(code, 20, lift_mm=25.4)],
    }
    table.build(real, 3, 12)
    fresh.show(table.frame())
    fresh.run(
        "save-terrain",
        sketch=(sketch := fresh.run("trace")["sketches"][0]) | {"piece": sketch["piece"] | {"name": "shed"}},
    )
    for name in ("wall", "fence"):
        draw(fresh, name, box(9, 5, 15, 5.3), kind="linear")
    proposal = fresh.run("propose-layout", without=[id_of(fresh, "fence")])
    places = [{key: piece[key] for key in ("id", "at", "heading")} for piece in proposal["terrain"]]
    assert [note["text"] for note in proposal["notes"] if "book" in note["text"]] == [
        "2 decent features; the book asks for 4."
    ]
    fresh.run("save-layout", name=ZOE, places=places)
    assert "is taken" in fresh.refusal("save-layout", name=ZOE.upper(), places=places)

    fresh.run("use-layout", places=places)
    assert chores(fresh) == ["Move the shed onto its outline."]
    shed = next(place for place in places if place["id"] == id_of(fresh, "shed"))
    table.build(real, *shed["at"], shed["heading"])
    fresh.show(table.frame())
    assert (chores(fresh), sorted(piece.name for piece in fresh.battle.terrain)) == ([], ["shed", "wall"])

    fresh.run("delete-terrain", id=id_of(fresh, "wall"))
    draw(fresh, "another", box(1, 1, 3, 3))
    fresh.restart()
    assert [(each["name"], len(each["terrain"])) for each in fresh.view("layout")["favourites"]] == [(ZOE, 1)]


def test_the_kit_goes_out_and_comes_back_and_an_import_can_be_undone(fresh):
    fresh.print_tags()
    fresh.upload("roster", "Name\n=1+1\n".encode("utf-16"))
    draw(fresh, ZOE, box(1, 1, 3, 3))
    mine, exported = fresh.kit, fresh.download("kit.json")
    assert (
        "other.json: figure 'trooper-10'"
        in fresh.upload("kit", json.dumps(kit_fields([trooper(10, weapons=["lazer"])])), "other.json").json["error"]
    )
    assert fresh.kit == mine
    for code in (11, 10, 10):
        fresh.upload("kit", json.dumps(kit_fields([trooper(code)])))
    assert (fresh.battle.size, [each.id for each in fresh.kit.figures]) == ((20, 20), ["trooper-10"])
    assert fresh.view("miniatures")["earlier_kits"] == [
        "1 miniature and 0 terrain pieces",
        "1 miniature and 1 terrain piece",
    ]
    fresh.run("undo-import", number=1)
    assert fresh.kit.as_json() == mine.as_json()
    fresh.upload("kit", exported)
    assert fresh.kit.as_json() == mine.as_json()


def test_the_practice_table_follows_the_collection_and_a_change_of_size(fresh):
    def look():
        fresh.app.camera.loop.read_frame()

    fresh.run("choose-camera", source="simulated")
    fresh.print_tags()
    fresh.run("practise", bring="pair")
    look()
    fresh.run("save-miniature", id=fresh.kit.figures[0].id, values={"name": "Vex", "side": "player"})
    fresh.run("photograph-bare-table")
    fresh.run("practise", bring="terrain")
    look()
    fresh.run("save-terrain", sketch=fresh.run("trace")["sketches"][0])
    fresh.run("place-terrain", id=fresh.kit.terrain[0].id, at=[6.4, 5.5])
    look()
    assert (fresh.battle.figure("Vex").elevation, chores(fresh)) == (
        pytest.approx(2, abs=0.3),
        ["1 miniature on the table has no name yet."],
    )
    fresh.agree("resize", width=30)
    look()
    assert (fresh.view("table")["is_found"], len(fresh.view("terrain")["in_view"])) == (True, 1)


@pytest.mark.parametrize("x", [9.9, 10.1, 10.3])
def test_a_figure_dragged_against_a_wall_stays_on_its_floor(fresh, x):
    fresh.upload("roster", b"Name\nBram")
    draw(fresh, "house", box(10, 10, 16, 16), kind="interior", height=4.4, floors=[2.2], roof=True)
    fresh.run("field-miniatures", ids=[fresh.kit.figures[0].id])
    fresh.act("drag", figure="Bram", to=[x, 13])
    assert fresh.battle.figure("Bram").position == pytest.approx((10 + math.copysign(0.5, x - 10), 13, 0), abs=0.15)
    fresh.act("drag", figure="Bram", to=[13, 13], level=2.2)
    fresh.act("drag", figure="Bram", to=[15.8, 13])
    assert fresh.battle.figure("Bram").elevation == 2.2


def test_a_figures_card_takes_it_up_onto_a_walkway_and_down_again(fresh):
    fresh.upload("roster", b"Name\nBram")
    draw(fresh, "gantry", box(10, 10, 16, 12), height=0.2, elevation=2.8, ladders=[[10, 11]])
    fresh.run("field-miniatures", ids=[bram := fresh.kit.figures[0].id])
    view = fresh.act("drag", figure=bram, to=[10, 11])
    for label, level in (("On the gantry", 3), ("Under the gantry", 0)):
        (button,) = view["figures"][bram]["storeys"]
        view = fresh.act(button["action"], **button["fields"])
        assert (button["label"], fresh.battle.figure(bram).elevation) == (label, level)

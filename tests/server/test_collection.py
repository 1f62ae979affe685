"""Miniatures and terrain, from first sight to a battle."""

import json
import math

import cv2
import numpy as np
import pytest
import shapely

from server import views
from tests.rooms import RealTable
from tests.scenes import kit_fields, tag, trooper
from tests.tables import box, opening

ZOE = '<b>Zoë "Ace"</b>'


def chores(room):
    return [chore["text"] for chore in views.live(room.workshop.session)["chores"]]


def worst_gap(outline, other):
    return shapely.hausdorff_distance(shapely.Polygon(outline), shapely.Polygon(other), densify=0.1)


def id_of(room, name):
    return next(piece.id for piece in room.kit.terrain if piece.name == name)


def draw(room, name, outline, **fields):
    sketch = {"piece": {"id": "new", "name": name, "kind": "block", "outline": outline} | fields, "is_new": True}
    room.run("save-terrain", sketch=sketch | {"at": np.mean(outline, axis=0).tolist()})


@pytest.fixture
def table(room):
    table = RealTable(room.print_tags())
    room.show(table.frame())
    return table


def test_a_new_miniature_appears_is_named_with_its_picture_and_joins(room, table):
    table.stand(1, 8, 6)
    room.show(table.frame())
    (new,) = (each for each in room.view("miniatures")["miniatures"] if each["is_in_view"])
    assert (new["is_blank"], room.battle.figures, chores(room)) == (
        True,
        (),
        ["1 miniature on the table has no name yet."],
    )
    assert room.refusal("save-miniature", id=new["id"], values={"name": " "}) == "Name: this cannot be empty"

    room.run("save-miniature", id=new["id"], values={"name": ZOE, "side": "player", "weapons": ["shot gun"]})
    assert (room.battle.figure(ZOE).at, chores(room)) == (pytest.approx((8, 6), abs=0.05), [])
    room.run("save-miniature", id=new["id"], values={"toughness": 5})
    assert [room.battle.figure(ZOE).extras[field] for field in ("toughness", "weapons")] == [5, ["shot gun"]]

    room.restart()
    picture = cv2.imdecode(np.frombuffer(room.download("portrait.jpg", shelf="figure", id=new["id"]), np.uint8), 1)
    blue, _, red = picture[86:106, 86:106].mean(axis=(0, 1))
    assert red > blue + 40
    room.run("delete-miniature", id=new["id"])
    assert (room.battle.figures, [each.is_blank for each in room.kit.figures]) == ((), [True] * 3)


def test_one_from_the_roster_gets_a_strip_either_way(room, table):
    room.upload("roster", b"Name,Toughness\nBram,4\nJuno,3\n")
    strip = room.kit.figures[0]
    assert room.run("open-miniature", id=strip.id)["controls"][1]["choices"] == ["someone new", "Juno", "Bram"]
    room.run("save-miniature", id=strip.id, values={"name": "", "stands_for": "Bram"})
    table.stand(0, 8, 6)
    room.show(table.frame())
    assert room.battle.figure("Bram").extras["toughness"] == 4
    (code,) = room.run("issue-tags", for_the_untagged_mm=10)["codes"]
    assert [each.tag for each in room.kit.figures[-1].tags] == [code, code]


def test_a_vehicles_tag_follows_its_height(room):
    room.run("issue-tags", batches=[{"design": "vehicle", "count": 1, "size_mm": 20}])
    room.run("save-miniature", id=room.kit.figures[0].id, values={"name": "Truck", "height": 2, "length_mm": 120})
    assert (room.kit.figures[0].tags[0].lift_mm, room.kit.figures[0].base_mm) == (50.8, (60, 120))


def test_with_no_camera_the_collection_is_brought_on_by_hand_and_the_terrain_stays_for_the_next_battle(room):
    room.upload("roster", b"Name,Side\nBram,\nJuno,crew\nThug,enemy\n")
    draw(room, "crate", box(11, 0.5, 13, 2.5), height=1)
    room.run("field-miniatures", ids=[each.id for each in room.kit.figures])
    assert [round(each.at[1] / 24) for each in room.battle.figures] == [0, 0, 1]
    assert room.battle.figure("Bram").elevation == 1
    room.run("place-terrain", id=id_of(room, "crate"), at=[6, 12])
    assert room.battle.figure("Bram").elevation == 0
    assert room.act("answer", answer="start")["standing"]["round"] == 1
    room.act("new-battle")
    assert (room.battle.figures, worst_gap(room.battle.terrain[0].outline, box(5, 11, 7, 13))) == ((), 0)


def test_a_quick_battle_offers_the_collections_crew_with_their_own_miniatures(room):
    room.upload("roster", b"Name,Side,Base,Toughness\nBram,crew,32,5\nJuno,crew\nThug,enemy\n")
    bram, juno, _ = room.kit.figures
    assert room.client.get("/api/forms/quick-battle").json["controls"][0]["choices"][:2] == [
        "the collection's",
        "five, rolled for",
    ]
    room.run("field-miniatures", ids=[juno.id])
    room.act("file", form="quick-battle", values={"crew": "the collection's"})
    crew = [
        (each.name, each.miniature, each.base_mm, each.extras["toughness"])
        for each in room.battle.figures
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
def test_a_traced_piece_is_recognised_wherever_it_stands(room, table, name):
    (fields, (x, y, lift)), code = PIECES[name], room.kit.spare_tags[0].tag
    real = fields | {"id": "real", "tags": [tag(code, 20, x, y, turn=25, lift_mm=lift)]}
    room.run("photograph-bare-table")
    table.build(real, 17, 7, 30)
    room.show(table.frame())
    (sketch,) = room.run("trace")["sketches"]
    assert (sketch["piece"]["kind"], [each["tag"] for each in sketch["tags"]]) == (fields["kind"], [code])
    assert sketch["tags"][0]["z"] == pytest.approx(lift / 25.4, abs=0.6)
    sketch["piece"]["height"] = fields.get("height", 3)
    sketch["tags"][0]["z"] = lift / 25.4
    room.run("save-terrain", sketch=sketch)
    assert (len(room.kit.spare_tags), room.run("trace")["sketches"]) == (1, [])

    table.build(real, 7, 16, 200)
    room.show(table.frame())
    true = table.terrain["real"][0].put_down((7, 16), 200, 0)
    assert worst_gap(room.battle.terrain[0].outline, true.outline) < 0.3


def test_pieces_are_traced_one_after_another_in_the_same_place(room, table):
    def put_down(name, half, tags):
        table.terrain.clear()
        fields = {"id": name, "kind": "block", "height": 1, "outline": box(-half, -1, half, 1), "colour": "#202060"}
        table.build(fields | {"tags": [tag(each.tag, 20, lift_mm=25.4) for each in tags]}, 12, 12)
        room.show(table.frame())
        (sketch,) = room.run("trace")["sketches"]
        assert worst_gap(sketch["piece"]["outline"], box(12 - half, 11, 12 + half, 13)) < 0.5
        room.run("save-terrain", sketch=sketch | {"piece": sketch["piece"] | {"name": name}})

    room.run("photograph-bare-table")
    put_down("crate", 1, room.kit.spare_tags[:1])
    put_down("long hut", 4, [])
    assert room.run("trace")["sketches"] == []
    put_down("shed", 2, room.kit.spare_tags[:1])
    assert chores(room) == ["The camera cannot see the crate, outlined."]
    room.act("clear-away", terrain=[id_of(room, "crate")])
    table.terrain.clear()
    room.show(table.frame())
    assert [piece.name for piece in room.battle.terrain] == ["long hut"]


def test_a_tag_alone_gives_a_square_and_a_building_keeps_its_parts_through_an_edit(room, table):
    code = room.kit.spare_tags[0].tag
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
    room.show(table.frame())
    (sketch,) = room.run("trace")["sketches"]
    parts = {
        "floors": [2],
        "roof": True,
        "ladders": [[19, 19]],
        "openings": [opening("door", (17, 16), (18.5, 16), top=1.8)],
    }
    sketch["piece"] |= {"kind": "interior", "name": "=1+1", "height": 4, "outline": box(16, 16, 20, 20)} | parts
    sketch["tags"][0]["z"] = 4
    room.run("save-terrain", sketch=sketch)
    before = room.kit.terrain[0]
    assert math.hypot(*np.mean(before.outline, axis=0) - np.divide(before.tags[0].offset_mm, 25.4)) < 0.08

    again = room.run("open-terrain", id=before.id)
    room.run("save-terrain", sketch=again)
    after = room.kit.terrain[0]
    assert worst_gap(after.outline, before.outline) < 0.001
    assert (after.tags, after.floors, after.name) == (before.tags, (2,), "=1+1")
    assert room.battle.terrain[0].openings[0].start == pytest.approx((17, 16), abs=0.1)
    room.run("delete-terrain", id=after.id)
    assert (room.battle.terrain, len(room.kit.spare_tags)) == ((), 2)


def test_a_figure_on_untagged_terrain_is_found_at_its_height(room, table):
    table.build({"id": "real", "kind": "block", "height": 0.6, "outline": box(-2, -2, 2, 2)}, 20, 18)
    table.stand(0, 20, 18, 0.6)
    room.show(table.frame())
    draw(room, "dock", box(18, 16, 22, 20), height=0.6)
    room.run("save-miniature", id=room.kit.figures[0].id, values={"name": "Vex"})
    assert room.battle.figure("Vex").position == pytest.approx((20, 18, 0.6), abs=0.05)


def test_an_outline_that_crosses_itself_is_refused_in_words(room):
    sketch = {"piece": {"id": "new", "kind": "block", "outline": [[0, 0], [2, 2], [2, 0], [0, 2]]}, "at": [1, 1]}
    assert room.refusal("save-terrain", sketch=sketch).startswith("outline: it crosses itself")


def test_a_layout_is_made_kept_and_used_and_the_camera_sees_it_done(room, table):
    code = room.kit.spare_tags[0].tag
    real = {
        "id": "real",
        "kind": "block",
        "height": 1,
        "outline": box(-1.5, -1.5, 1.5, 1.5),
        "tags": [tag(code, 20, lift_mm=25.4)],
    }
    table.build(real, 3, 12)
    room.show(table.frame())
    room.run(
        "save-terrain",
        sketch=(sketch := room.run("trace")["sketches"][0]) | {"piece": sketch["piece"] | {"name": "shed"}},
    )
    for name in ("wall", "fence"):
        draw(room, name, box(9, 5, 15, 5.3), kind="linear")
    proposal = room.run("propose-layout", without=[id_of(room, "fence")])
    places = [{key: piece[key] for key in ("id", "at", "heading")} for piece in proposal["terrain"]]
    assert [note["text"] for note in proposal["notes"] if "book" in note["text"]] == [
        "2 decent features; the book asks for 4."
    ]
    room.run("save-layout", name=ZOE, places=places)
    assert "is taken" in room.refusal("save-layout", name=ZOE.upper(), places=places)

    room.run("use-layout", places=places)
    assert chores(room) == ["Move the shed onto its outline."]
    shed = next(place for place in places if place["id"] == id_of(room, "shed"))
    table.build(real, *shed["at"], shed["heading"])
    room.show(table.frame())
    assert (chores(room), sorted(piece.name for piece in room.battle.terrain)) == ([], ["shed", "wall"])

    room.run("delete-terrain", id=id_of(room, "wall"))
    draw(room, "another", box(1, 1, 3, 3))
    room.restart()
    assert [(each["name"], len(each["terrain"])) for each in room.view("layout")["favourites"]] == [(ZOE, 1)]


def test_the_kit_goes_out_and_comes_back_and_an_import_can_be_undone(room):
    room.print_tags()
    room.upload("roster", "Name\n=1+1\n".encode("utf-16"))
    draw(room, ZOE, box(1, 1, 3, 3))
    mine, exported = room.kit, room.download("kit.json")
    assert (
        "other.json: figure 'trooper-10'"
        in room.upload("kit", json.dumps(kit_fields([trooper(10, weapons=["lazer"])])), "other.json").json["error"]
    )
    assert room.kit == mine
    for code in (11, 10, 10):
        room.upload("kit", json.dumps(kit_fields([trooper(code)])))
    assert (room.battle.size, [each.id for each in room.kit.figures]) == ((20, 20), ["trooper-10"])
    assert room.view("miniatures")["earlier_kits"] == [
        "1 miniature and 0 terrain pieces",
        "1 miniature and 1 terrain piece",
    ]
    room.run("undo-import", number=1)
    assert room.kit.as_json() == mine.as_json()
    room.upload("kit", exported)
    assert room.kit.as_json() == mine.as_json()


def test_the_practice_table_follows_the_collection_and_a_change_of_size(room):
    def look():
        room.workshop.watcher.look()

    room.run("choose-camera", source="simulated")
    room.print_tags()
    room.run("practise", bring="pair")
    look()
    room.run("save-miniature", id=room.kit.figures[0].id, values={"name": "Vex", "side": "player"})
    room.run("photograph-bare-table")
    room.run("practise", bring="terrain")
    look()
    room.run("save-terrain", sketch=room.run("trace")["sketches"][0])
    room.run("place-terrain", id=room.kit.terrain[0].id, at=[6.4, 5.5])
    look()
    assert (room.battle.figure("Vex").elevation, chores(room)) == (
        pytest.approx(2, abs=0.3),
        ["1 miniature on the table has no name yet."],
    )
    room.agree("resize", width=30)
    look()
    assert (room.view("table")["is_found"], len(room.view("terrain")["in_view"])) == (True, 1)


@pytest.mark.parametrize("x", [9.9, 10.1, 10.3])
def test_a_figure_dragged_against_a_wall_stays_on_its_floor(room, x):
    room.upload("roster", b"Name\nBram")
    draw(room, "house", box(10, 10, 16, 16), kind="interior", height=4.4, floors=[2.2], roof=True)
    room.run("field-miniatures", ids=[room.kit.figures[0].id])
    room.act("drag", figure="Bram", to=[x, 13])
    assert room.battle.figure("Bram").position == pytest.approx((10 + math.copysign(0.5, x - 10), 13, 0), abs=0.15)
    room.act("drag", figure="Bram", to=[13, 13], level=2.2)
    room.act("drag", figure="Bram", to=[15.8, 13])
    assert room.battle.figure("Bram").elevation == 2.2


def test_a_figures_card_takes_it_up_onto_a_walkway_and_down_again(room):
    room.upload("roster", b"Name\nBram")
    draw(room, "gantry", box(10, 10, 16, 12), height=0.2, elevation=2.8, ladders=[[10, 11]])
    room.run("field-miniatures", ids=[bram := room.kit.figures[0].id])
    view = room.act("drag", figure=bram, to=[10, 11])
    for label, level in (("On the gantry", 3), ("Under the gantry", 0)):
        (button,) = view["figures"][bram]["storeys"]
        view = room.act(button["action"], **button["fields"])
        assert (button["label"], room.battle.figure(bram).elevation) == (label, level)

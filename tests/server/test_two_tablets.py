"""Two tablets that edit the collection at once."""

import pytest

from tests.server.test_collection import draw
from tests.tables import box, opening


class OpenForm:
    """A miniature's form, sent back as the page sends it."""

    def __init__(self, room, miniature):
        self.room, self.id = room, miniature
        self.opened = {each["field"]: each["value"] for each in room.run("open-miniature", id=miniature)["controls"]}

    def fields(self, **typed):
        return {"id": self.id, "opened": self.opened, "values": self.opened | typed}

    def save(self, **typed):
        return self.room.run("save-miniature", **self.fields(**typed))


@pytest.fixture
def forms(room):
    room.print_tags()
    room.run("save-miniature", id=room.kit.figures[0].id, values={"name": "Vex"})
    return OpenForm(room, room.kit.figures[0].id), OpenForm(room, room.kit.figures[0].id)


@pytest.fixture
def sketches(room):
    draw(room, "hut", box(4, 4, 8, 8), kind="interior")
    return [room.run("open-terrain", id=room.kit.terrain[0].id) for _ in range(2)]


def edited(sketch, **fields):
    return sketch | {"piece": sketch["piece"] | fields}


def test_edits_to_different_fields_of_a_miniature_both_stand(room, forms):
    forms[0].save(speed="6", weapons=["shot gun"], toughness="5")
    forms[1].save(name="Vexa", toughness="5")
    vex = room.kit.figures[0].as_json()
    assert [vex[field] for field in ("name", "speed", "weapons", "toughness")] == ["Vexa", 6, ["shot gun"], 5]


def test_a_conflict_is_named_and_saves_nothing_until_the_player_insists(room, forms):
    forms[0].save(speed="6")
    before = room.kit
    assert "changed Speed to “6”" in forms[1].save(speed="5", name="Vexa")["question"]
    assert room.kit == before
    room.agree("save-miniature", **forms[1].fields(speed="5", name="Vexa"))
    assert (room.kit.figures[0].name, room.kit.figures[0].extras["speed"]) == ("Vexa", 5)


def test_an_answer_does_not_cover_a_later_conflict(room, forms):
    forms[0].save(speed="6")
    answer = {"question": forms[1].save(speed="5")["question"]}
    OpenForm(room, forms[0].id).save(speed="7")
    assert "“7”" in room.run("save-miniature", **forms[1].fields(speed="5"), answer=answer)["question"]


def test_a_deleted_miniature_is_not_saved_onto_its_strip(room, forms):
    room.run("delete-miniature", id=forms[0].id)
    assert "no longer in the collection" in room.refusal("save-miniature", **forms[1].fields(name="Vexa"))


def test_a_strip_that_has_just_been_named_is_not_given_to_another(room):
    strip = room.print_tags().figures[0].id
    room.upload("roster", "Name\nBram")
    first, second = OpenForm(room, strip), OpenForm(room, strip)
    first.save(name="Vex")
    assert "already has Vex on it" in room.refusal("save-miniature", **second.fields(stands_for="Bram"))
    assert "Name to “Vex”" in second.save(name="Juno")["question"]
    assert [(each.name, each.side) for each in room.kit.named_figures] == [("Vex", "player"), ("Bram", "player")]


def test_edits_to_different_parts_of_a_terrain_piece_both_stand_and_it_stays_where_it_was_moved(room, sketches):
    room.run("save-terrain", sketch=edited(sketches[0], height=4, openings=[opening("door", (5, 4), (6, 4))]))
    room.run("place-terrain", id=room.kit.terrain[0].id, at=[16, 16])
    room.run("save-terrain", sketch=edited(sketches[1], name="barn"))
    (barn,) = room.battle.terrain
    assert (barn.name, barn.height, barn.openings[0].start) == ("barn", 4, (15, 14))


@pytest.mark.parametrize(
    ("first", "second", "part"),
    [
        ({"height": 4}, {"height": 5}, "height"),
        ({"outline": box(4, 6, 8, 8)}, {"openings": [opening("door", (5, 4), (6, 4))]}, "outline"),
    ],
)
def test_a_conflict_over_a_terrain_piece_is_named(room, sketches, first, second, part):
    room.run("save-terrain", sketch=edited(sketches[0], **first))
    before = room.kit
    assert (
        f"changed the {part} of the hut" in room.run("save-terrain", sketch=edited(sketches[1], **second))["question"]
    )
    assert room.kit == before


def test_a_deleted_terrain_piece_comes_back_only_if_the_player_says(room, sketches):
    room.run("delete-terrain", id=room.kit.terrain[0].id)
    assert "deleted the hut" in room.agree("save-terrain", sketch=sketches[0])
    assert len(room.kit.terrain) == 1


def test_a_new_piece_or_layout_that_is_sent_twice_is_saved_once(room):
    sketch = {"piece": {"id": "new", "kind": "block", "outline": box(1, 1, 3, 3)}, "at": [2, 2], "is_new": True}
    for key in ("a1", "a1", "b2"):
        room.run("save-terrain", sketch=sketch, key=key)
    for _ in range(2):
        room.run("save-layout", name="Mine", places=[{"id": room.kit.terrain[0].id, "at": [5, 5], "heading": 0}])
    assert (len(room.kit.terrain), len(room.battle.terrain), len(room.view("layout")["favourites"])) == (2, 2, 1)

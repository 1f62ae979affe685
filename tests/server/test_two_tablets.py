"""Two tablets that edit the collection at once."""

import pytest

from tests.server.test_collection import draw
from tests.support.tables import box, opening


class OpenForm:
    """A miniature's form, sent back as the page sends it."""

    def __init__(self, fresh, miniature):
        self.fresh, self.id = fresh, miniature
        self.opened = {each["field"]: each["value"] for each in fresh.run("open-miniature", id=miniature)["controls"]}

    def fields(self, **typed):
        return {"id": self.id, "opened": self.opened, "values": self.opened | typed}

    def save(self, **typed):
        return self.fresh.run("save-miniature", **self.fields(**typed))


@pytest.fixture
def forms(fresh):
    fresh.print_tags()
    fresh.run("save-miniature", id=fresh.kit.figures[0].id, values={"name": "Vex"})
    return OpenForm(fresh, fresh.kit.figures[0].id), OpenForm(fresh, fresh.kit.figures[0].id)


@pytest.fixture
def sketches(fresh):
    draw(fresh, "hut", box(4, 4, 8, 8), kind="interior")
    return [fresh.run("open-terrain", id=fresh.kit.terrain[0].id) for _ in range(2)]


def edited(sketch, **fields):
    return sketch | {"piece": sketch["piece"] | fields}


def test_edits_to_different_fields_of_a_miniature_both_stand(fresh, forms):
    forms[0].save(speed="6", weapons=["shot gun"], toughness="5")
    forms[1].save(name="Vexa", toughness="5")
    vex = fresh.kit.figures[0].as_json()
    assert [vex[field] for field in ("name", "speed", "weapons", "toughness")] == ["Vexa", 6, ["shot gun"], 5]


def test_a_conflict_is_named_and_saves_nothing_until_the_player_insists(fresh, forms):
    forms[0].save(speed="6")
    before = fresh.kit
    assert "changed Speed to “6”" in forms[1].save(speed="5", name="Vexa")["question"]
    assert fresh.kit == before
    fresh.agree("save-miniature", **forms[1].fields(speed="5", name="Vexa"))
    assert (fresh.kit.figures[0].name, fresh.kit.figures[0].extras["speed"]) == ("Vexa", 5)


def test_an_answer_does_not_cover_a_later_conflict(fresh, forms):
    forms[0].save(speed="6")
    answer = {"question": forms[1].save(speed="5")["question"]}
    OpenForm(fresh, forms[0].id).save(speed="7")
    assert "“7”" in fresh.run("save-miniature", **forms[1].fields(speed="5"), answer=answer)["question"]


def test_a_deleted_miniature_is_not_saved_onto_its_strip(fresh, forms):
    fresh.run("delete-miniature", id=forms[0].id)
    assert "no longer in the collection" in fresh.refusal("save-miniature", **forms[1].fields(name="Vexa"))


def test_a_strip_that_has_just_been_named_is_not_given_to_another(fresh):
    strip = fresh.print_tags().figures[0].id
    fresh.upload("roster", "Name\nBram")
    first, second = OpenForm(fresh, strip), OpenForm(fresh, strip)
    first.save(name="Vex")
    assert "already has Vex on it" in fresh.refusal("save-miniature", **second.fields(stands_for="Bram"))
    assert "Name to “Vex”" in second.save(name="Juno")["question"]
    assert [(each.name, each.side) for each in fresh.kit.named_figures] == [("Vex", "player"), ("Bram", "player")]


def test_edits_to_different_parts_of_a_terrain_piece_both_stand_and_it_stays_where_it_was_moved(fresh, sketches):
    fresh.run("save-terrain", sketch=edited(sketches[0], height=4, openings=[opening("door", (5, 4), (6, 4))]))
    fresh.run("place-terrain", id=fresh.kit.terrain[0].id, at=[16, 16])
    fresh.run("save-terrain", sketch=edited(sketches[1], name="barn"))
    (barn,) = fresh.battle.terrain
    assert (barn.name, barn.height, barn.openings[0].start) == ("barn", 4, (15, 14))


@pytest.mark.parametrize(
    ("first", "second", "part"),
    [
        ({"height": 4}, {"height": 5}, "height"),
        ({"outline": box(4, 6, 8, 8)}, {"openings": [opening("door", (5, 4), (6, 4))]}, "outline"),
    ],
)
def test_a_conflict_over_a_terrain_piece_is_named(fresh, sketches, first, second, part):
    fresh.run("save-terrain", sketch=edited(sketches[0], **first))
    before = fresh.kit
    assert (
        f"changed the {part} of the hut" in fresh.run("save-terrain", sketch=edited(sketches[1], **second))["question"]
    )
    assert fresh.kit == before


def test_a_deleted_terrain_piece_comes_back_only_if_the_player_says(fresh, sketches):
    fresh.run("delete-terrain", id=fresh.kit.terrain[0].id)
    assert "deleted the hut" in fresh.agree("save-terrain", sketch=sketches[0])
    assert len(fresh.kit.terrain) == 1


def test_a_new_piece_or_layout_that_is_sent_twice_is_saved_once(fresh):
    sketch = {"piece": {"id": "new", "kind": "block", "outline": box(1, 1, 3, 3)}, "at": [2, 2], "is_new": True}
    for key in ("a1", "a1", "b2"):
        fresh.run("save-terrain", sketch=sketch, key=key)
    for _ in range(2):
        fresh.run("save-layout", name="Mine", places=[{"id": fresh.kit.terrain[0].id, "at": [5, 5], "heading": 0}])
    assert (len(fresh.kit.terrain), len(fresh.battle.terrain), len(fresh.view("layout")["favourites"])) == (2, 2, 1)

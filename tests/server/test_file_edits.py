"""A `--kit` or `--table` file that is edited between two runs of `serve`."""

from hashlib import sha256

import pytest

from engine.table.pieces import Table
from server import hosting
from server.commands import serving
from server.session import Setup
from server.storage.store import Store
from server.web import create_app
from server.workshop.workshop import Workshop
from tests.rooms import Room
from tests.scenes import kit_fields, tower, trooper
from tests.server.test_collection import draw
from tests.tables import box
from vision.kit import Kit
from vision.printing.stock import new_kit


def kit(*more, **vex):
    return kit_fields([trooper(10, name="Vex", speed=5) | vex, trooper(11, side="enemy"), *more], [tower(50, 3)])


def table(*more, height=1, **vex):
    figures = [{"id": "vex", "name": "Vex", "side": "player", "at": [5, 4]} | vex, *more]
    wall = {"id": "wall", "kind": "linear", "height": height, "outline": box(8, 12, 14, 12.3)}
    return {"size": [24, 24], "terrain": [wall], "figures": [*figures, {"id": "thug", "side": "enemy", "at": [6, 16]}]}


class Served(Room):
    def __init__(self, workshop):
        self.workshop, self.client = workshop, create_app(workshop).test_client()


@pytest.fixture
def serve(run, saved, tmp_path, monkeypatch):
    """Runs the command on a file, calling `use` in place of waiting for tablets. Gives what that returns."""

    def invoke(contents, use, name="mine.json"):
        results, workshops = [], []

        def wait_for_tablets(_app, _listener, stop):
            try:
                results.append(use(Served(workshops[0])))
            finally:
                stop()

        monkeypatch.setattr(hosting, "run", wait_for_tablets)
        monkeypatch.setattr(serving, "create_app", lambda workshop, _: workshops.append(workshop))
        option = "--kit" if "anchors" in contents else "--table"
        result = run("serve", option, saved(name, contents), "--port", 0, "--data", tmp_path / "data")
        return results[0] if results else result.stderr

    return invoke


def add_things(room):
    draw(room, "crate", box(1, 1, 3, 3))
    room.run("save-miniature", values={"name": "Bram"})
    room.run("prefer", changes={"units": "cm"})
    if "trooper-10" in {each.id for each in room.kit.figures}:
        room.run("save-miniature", id="trooper-10", values={"toughness": 6})
        room.run("field-miniatures", ids=["trooper-10", "trooper-11"])
    return room.workshop.session.battle_id


def stored(room):
    return room.kit, room.battle, room.workshop.session.battle_id, room.workshop.rig.preferences.units


@pytest.mark.parametrize("edit", [{"name": "Vexa"}, {"id": "vexa", "name": "Vexa"}])
def test_a_name_changed_in_a_kit_takes_effect_and_the_tablets_work_stays(serve, edit):
    battle = serve(kit(), add_things)
    for _ in range(2):
        collection, on_the_table, battle_now, units = serve(kit(**edit), stored)
        vexa = collection.figures[0]
        assert [each.label for each in collection.pieces] == ["tower-50", "crate", "Vexa", "trooper-11", "Bram"]
        assert (vexa.extras["toughness"], battle_now, units) == (6, battle, "cm")
        assert on_the_table.figure("Vexa").miniature == vexa.id


def test_a_kit_can_gain_and_lose_pieces_and_change_a_profile_that_the_tablet_added_to(serve):
    def edit_under_tactics(room):
        room.act("change-game", rules="tactics")
        room.run("save-miniature", id="trooper-10", values={"speed": 3})
        return room.print_tags().figures[-1].tab

    tab = serve(kit(trooper(12)), edit_under_tactics)
    collection, *_ = serve(kit(trooper(tab), speed=7, weapons=["auto rifle"]), stored)
    assert [each.id for each in collection.named_figures] == ["trooper-10", "trooper-11", f"trooper-{tab}"]
    assert (collection.figures[0].extras["speed"], collection.figures[0].extras["profiles"]["tactics"]["speed"]) == (
        7,
        3,
    )


def test_a_file_takes_tags_that_the_tablet_gave_to_others_and_the_player_is_told(serve):
    def use_tags(room):
        printed = room.print_tags()
        strip, spare = printed.figures[-1], printed.spare_tags[0]
        room.run("save-miniature", id=strip.id, values={"name": "Bram"})
        draw(room, "crate", box(1, 1, 3, 3))
        *others, crate = room.kit.terrain
        terrain = [*others, crate.model_copy(update={"tags": (spare,)})]
        room.workshop.change_kit(room.kit.changed(terrain=terrain, spare_tags=printed.spare_tags[1:]))
        return strip.tab, spare.tag

    def look(room):
        tags = {each.label: [tag.tag for tag in each.tags] for each in room.kit.pieces}
        return tags, room.workshop.session.notice, len(room.view("miniatures")["earlier_kits"])

    tab, code = serve(kit(), use_tags)
    for _ in range(2):
        tags, notice, earlier_kits = serve(kit(trooper(tab), trooper(code)), look)
        assert (tags["Bram"], tags["crate"], earlier_kits) == ([], [], 1)
        assert (tags[f"trooper-{tab}"][0], tags[f"trooper-{code}"][0]) == (tab, code)
        assert "mine.json now uses the tags of crate and Bram" in notice


def test_tags_that_were_freed_or_printed_on_the_tablet_outlast_an_edit_to_the_file(serve):
    def free_and_print(room):
        room.run("delete-miniature", id="trooper-11")
        room.run("delete-terrain", id="tower-50")
        return room.print_tags().codes

    codes = serve(kit(), free_and_print)
    collection, *_ = serve(kit(name="Vexa") | {"spare_tags": [{"tag": 90, "size_mm": 20}]}, stored)
    assert collection.codes == codes | {90}


def test_an_anchor_edited_in_the_file_stays_in_the_corner_of_a_table_resized_on_the_tablet(serve):
    def resize(room):
        room.run("resize", width=30)
        return [anchor.at for anchor in room.kit.anchors]

    places, edited = serve(kit(), resize), kit()
    edited["anchors"][1]["size_mm"] = 45
    collection, *_ = serve(edited, stored)
    assert ([anchor.at for anchor in collection.anchors], collection.anchors[1].size_mm) == (places, 45)


def test_a_table_that_is_resized_on_the_tablet_keeps_the_files_pieces_for_every_battle(serve):
    def pieces(room):
        return {each.label: each.outline for each in room.battle.terrain}, {f.id: f.at for f in room.battle.figures}

    def resize(room):
        room.agree("resize", width=48)
        first = pieces(room)
        room.act("new-battle")
        return first, pieces(room)

    first, second = serve(table(), resize)
    assert first == second == ({"wall": tuple(map(tuple, box(8, 12, 14, 12.3)))}, {"vex": (10, 4), "thug": (12, 16)})


def test_a_figure_added_to_the_file_lands_on_a_table_that_was_made_smaller(serve):
    serve(table(), lambda room: room.agree("resize", width=20))
    _, now, *_ = serve(table({"id": "juno", "side": "player", "at": [24, 4]}), stored)
    assert now.figure("juno").at == (20, 4)


def test_a_table_that_is_being_set_up_takes_every_edit(serve):
    battle = serve(table({"id": "ash", "side": "player", "at": [2, 9]}), add_things)
    edited = table({"id": "juno", "side": "player", "at": [9, 4]}, name="Vexa", at=[7, 5], height=2)
    collection, now, battle_now, _ = serve(edited, stored)
    assert {each.label: each.at for each in now.figures} == {"Vexa": (7, 5), "juno": (9, 4), "thug": (6, 16)}
    assert [(each.label, each.height) for each in now.terrain] == [("wall", 2), ("crate", 2)]
    assert (collection.figures[0].name, battle_now) == ("Bram", battle)


def test_a_battle_that_has_begun_goes_on_with_the_new_name_and_the_next_starts_from_the_file(serve):
    def go_on(room):
        during = room.battle.figure("Vexa").at, room.workshop.session.has_begun
        room.act("new-battle")
        return during, room.battle.figure("Vexa").at

    serve(table(), lambda room: room.act("answer", answer="start"))
    assert serve(table(name="Vexa", at=[7, 5]), go_on) == (((5, 4), True), (7, 5))


def test_a_moved_file_keeps_its_collection_and_a_copy_has_its_own(serve, tmp_path):
    battle = serve(kit(), add_things)
    serve(kit(name="Vexa"), stored)
    assert len(serve(kit(), stored, "copy.json")[0].figures) == 2
    (tmp_path / "mine.json").unlink()
    assert serve(kit(name="Vexa"), stored, "moved.json")[2] == battle


@pytest.mark.parametrize("name", ["Vex", "Vexa"])
@pytest.mark.parametrize("file", [kit, table])
def test_a_folder_that_knows_a_file_only_by_its_contents_keeps_its_link(serve, tmp_path, file, name):
    read = (Kit if file is kit else Table).model_validate(file())
    source = sha256(read.model_dump_json(exclude_unset=True).encode()).hexdigest()
    setup = Setup(None, source, read) if file is kit else Setup(None, source, new_kit(read.size), lambda _: read)
    earlier = Served(Workshop(setup, Store(tmp_path / "data")))
    battle = add_things(earlier)
    earlier.workshop.close()

    stranger = {"size": [24, 24], "figures": [{"id": "other", "side": "player", "at": [1, 1]}]}
    assert serve(stranger, stored, "other.json")[2] != battle
    collection, now, battle_now, _ = serve(file(name=name), stored)
    assert (battle_now, collection.figures[-1].name, now.figures[0].name) == (battle, "Bram", name)
    assert file is table or collection.figures[0].extras["toughness"] == 6

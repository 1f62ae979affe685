"""A `--kit` or `--table` file that is edited between two runs of `serve`."""

from hashlib import sha256

import pytest

from engine.table.pieces import Table
from server.app import App
from server.battle.setup import Setup
from server.cli import launch
from server.storage.store import Store
from server.web import create_app, hosting
from tests.server.test_collection import draw
from tests.support.fresh_app import FreshApp
from tests.support.scenes import kit_fields, tower, trooper
from tests.support.tables import box
from vision.kit import Kit
from vision.printing.stock import new_kit


def kit(*more, **vex):
    return kit_fields([trooper(10, name="Vex", speed=5) | vex, trooper(11, side="enemy"), *more], [tower(50, 3)])


def table(*more, height=1, **vex):
    figures = [{"id": "vex", "name": "Vex", "side": "player", "at": [5, 4]} | vex, *more]
    wall = {"id": "wall", "kind": "linear", "height": height, "outline": box(8, 12, 14, 12.3)}
    return {"size": [24, 24], "terrain": [wall], "figures": [*figures, {"id": "thug", "side": "enemy", "at": [6, 16]}]}


class Served(FreshApp):
    def __init__(self, app):
        self.app, self.client = app, create_app(app).test_client()


@pytest.fixture
def serve(run, saved, tmp_path, monkeypatch):
    """Runs the command on a file, calling `use` in place of waiting for tablets. Gives what that returns."""

    def invoke(contents, use, name="mine.json"):
        results, apps = [], []

        def wait_for_tablets(_app, _listener, stop):
            try:
                results.append(use(Served(apps[0])))
            finally:
                stop()

        monkeypatch.setattr(hosting, "run", wait_for_tablets)
        monkeypatch.setattr(launch, "create_app", lambda app, _: apps.append(app))
        option = "--kit" if "anchors" in contents else "--table"
        result = run("serve", option, saved(name, contents), "--port", 0, "--data", tmp_path / "data")
        return results[0] if results else result.stderr

    return invoke


def add_things(fresh):
    draw(fresh, "crate", box(1, 1, 3, 3))
    fresh.run("save-miniature", values={"name": "Bram"})
    fresh.run("prefer", changes={"units": "cm"})
    if "trooper-10" in {each.id for each in fresh.kit.figures}:
        fresh.run("save-miniature", id="trooper-10", values={"toughness": 6})
        fresh.run("field-miniatures", ids=["trooper-10", "trooper-11"])
    return fresh.app.session.battle_id


def stored(fresh):
    return fresh.kit, fresh.battle, fresh.app.session.battle_id, fresh.app.camera.rig.preferences.units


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
    def edit_under_tactics(fresh):
        fresh.act("change-game", rules="tactics")
        fresh.run("save-miniature", id="trooper-10", values={"speed": 3})
        return fresh.print_tags().figures[-1].tab

    tab = serve(kit(trooper(12)), edit_under_tactics)
    collection, *_ = serve(kit(trooper(tab), speed=7, weapons=["auto rifle"]), stored)
    assert [each.id for each in collection.named_figures] == ["trooper-10", "trooper-11", f"trooper-{tab}"]
    assert (collection.figures[0].extras["speed"], collection.figures[0].extras["profiles"]["tactics"]["speed"]) == (
        7,
        3,
    )


def test_a_file_takes_tags_that_the_tablet_gave_to_others_and_the_player_is_told(serve):
    def use_tags(fresh):
        printed = fresh.print_tags()
        strip, spare = printed.figures[-1], printed.spare_tags[0]
        fresh.run("save-miniature", id=strip.id, values={"name": "Bram"})
        draw(fresh, "crate", box(1, 1, 3, 3))
        *others, crate = fresh.kit.terrain
        terrain = [*others, crate.model_copy(update={"tags": (spare,)})]
        fresh.app.collection.change_kit(fresh.kit.changed(terrain=terrain, spare_tags=printed.spare_tags[1:]))
        return strip.tab, spare.tag

    def look(fresh):
        tags = {each.label: [tag.tag for tag in each.tags] for each in fresh.kit.pieces}
        return tags, fresh.app.session.notice, len(fresh.view("miniatures")["earlier_kits"])

    tab, code = serve(kit(), use_tags)
    for _ in range(2):
        tags, notice, earlier_kits = serve(kit(trooper(tab), trooper(code)), look)
        assert (tags["Bram"], tags["crate"], earlier_kits) == ([], [], 1)
        assert (tags[f"trooper-{tab}"][0], tags[f"trooper-{code}"][0]) == (tab, code)
        assert "mine.json now uses the tags of crate and Bram" in notice


def test_tags_that_were_freed_or_printed_on_the_tablet_outlast_an_edit_to_the_file(serve):
    def free_and_print(fresh):
        fresh.run("delete-miniature", id="trooper-11")
        fresh.run("delete-terrain", id="tower-50")
        return fresh.print_tags().codes

    codes = serve(kit(), free_and_print)
    collection, *_ = serve(kit(name="Vexa") | {"spare_tags": [{"tag": 90, "size_mm": 20}]}, stored)
    assert collection.codes == codes | {90}


def test_an_anchor_edited_in_the_file_stays_in_the_corner_of_a_table_resized_on_the_tablet(serve):
    def resize(fresh):
        fresh.run("resize", width=30)
        return [anchor.at for anchor in fresh.kit.anchors]

    places, edited = serve(kit(), resize), kit()
    edited["anchors"][1]["size_mm"] = 45
    collection, *_ = serve(edited, stored)
    assert ([anchor.at for anchor in collection.anchors], collection.anchors[1].size_mm) == (places, 45)


def test_a_table_that_is_resized_on_the_tablet_keeps_the_files_pieces_for_every_battle(serve):
    def pieces(fresh):
        return {each.label: each.outline for each in fresh.battle.terrain}, {f.id: f.at for f in fresh.battle.figures}

    def resize(fresh):
        fresh.agree("resize", width=48)
        first = pieces(fresh)
        fresh.act("new-battle")
        return first, pieces(fresh)

    first, second = serve(table(), resize)
    assert first == second == ({"wall": tuple(map(tuple, box(8, 12, 14, 12.3)))}, {"vex": (10, 4), "thug": (12, 16)})


def test_a_figure_added_to_the_file_lands_on_a_table_that_was_made_smaller(serve):
    serve(table(), lambda fresh: fresh.agree("resize", width=20))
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
    def go_on(fresh):
        during = fresh.battle.figure("Vexa").at, fresh.app.session.has_begun
        fresh.act("new-battle")
        return during, fresh.battle.figure("Vexa").at

    serve(table(), lambda fresh: fresh.act("answer", answer="start"))
    assert serve(table(name="Vexa", at=[7, 5]), go_on) == (((5, 4), True), (7, 5))


def test_a_moved_file_keeps_its_collection_and_a_copy_has_its_own(serve, tmp_path):
    battle = serve(kit(), add_things)
    serve(kit(name="Vexa"), stored)
    assert len(serve(kit(), stored, "copy.json")[0].figures) == 2
    (tmp_path / "mine.json").unlink()
    assert serve(kit(name="Vexa"), stored, "moved.json")[2] == battle


@pytest.mark.parametrize("file", [kit, table])
def test_a_file_that_is_both_moved_and_edited_keeps_its_collection_and_battle(serve, tmp_path, file):
    battle = serve(file(), add_things)
    (tmp_path / "mine.json").unlink()
    stranger = file() | {"figures": [], "terrain": file()["terrain"][:1]}
    assert serve(stranger, stored, "other.json")[2] != battle
    collection, now, battle_now, _ = serve(file(name="Vexa"), stored, "moved.json")
    assert (battle_now, collection.figures[-1].name, now.figures[0].name) == (battle, "Bram", "Vexa")


def test_edits_that_clash_with_the_tablets_wait_until_they_fit(serve):
    def look(fresh):
        return fresh.kit.dictionary, fresh.kit.figures[0].name, fresh.app.session.notice

    def print_a_high_code(fresh):
        fresh.app.collection.change_kit(fresh.kit.changed(spare_tags=[{"tag": 90, "size_mm": 20}]))

    serve(kit(), print_a_high_code)
    edited = kit(name="Vexa") | {"dictionary": "DICT_4X4_50", "terrain": []}
    dictionary, name, notice = serve(edited, look)
    assert (dictionary, name) == ("DICT_4X4_100", "Vex")
    assert "tag 90, but DICT_4X4_50 ends at 49" in notice
    serve(edited, lambda fresh: fresh.run("forget-tags", codes=[90]))
    assert serve(edited, look)[:2] == ("DICT_4X4_50", "Vexa")


@pytest.mark.parametrize("name", ["Vex", "Vexa"])
@pytest.mark.parametrize("file", [kit, table])
def test_a_folder_that_knows_a_file_only_by_its_contents_keeps_its_link(serve, tmp_path, file, name):
    read = (Kit if file is kit else Table).model_validate(file())
    source = sha256(read.model_dump_json(exclude_unset=True).encode()).hexdigest()
    setup = Setup(None, source, read) if file is kit else Setup(None, source, new_kit(read.size), lambda _: read)
    earlier = Served(App(setup, Store(tmp_path / "data")))
    battle = add_things(earlier)
    earlier.app.close()

    stranger = {"size": [24, 24], "figures": [{"id": "other", "side": "player", "at": [1, 1]}]}
    assert serve(stranger, stored, "other.json")[2] != battle
    collection, now, battle_now, _ = serve(file(name=name), stored)
    assert (battle_now, collection.figures[-1].name, now.figures[0].name) == (battle, "Bram", name)
    assert file is table or collection.figures[0].extras["toughness"] == 6


def bases(fresh):
    return {each.id: each.base_mm for each in fresh.app.session.game.state.table.figures}


def test_a_files_vehicles_get_hulls_and_a_stored_battle_keeps_its_bases(serve, monkeypatch):
    def file(*more, **vex):
        units = [{"id": name, "type": "vehicle"} for name in ("old", "new")]
        return table({"id": "old", "side": "enemy", "at": [12, 20]}, *more, **vex) | {"units": units}

    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("server.cli.serve.with_vehicles_sized", lambda contents, _: contents)
        assert serve(file(), bases)["old"] == 25
    assert serve(file(), bases)["old"] == 25
    edited = serve(file({"id": "new", "side": "enemy", "at": [20, 20]}, speed=6), bases)
    assert (edited["old"], edited["new"]) == (25, (55, 90))


def test_a_kits_vehicle_gets_its_hull(serve):
    assert serve(kit(vehicle="APC"), lambda fresh: fresh.kit.figures[0].base_mm) == (55, 90)

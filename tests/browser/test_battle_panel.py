"""The battle's panel at every size: what a throw needs is in view, and the end is celebrated."""

from contextlib import contextmanager
from threading import Thread

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from engine.rulesets import rule_set
from server.app import App
from server.battle.setup import Setup
from server.storage.store import Store
from server.web import create_app
from tests.browser.fingers import tap
from tests.support.servers import Client
from tests.support.squad_battle import squad
from tests.support.tables import box, crew, foe, piece, table_of
from vision.printing.stock import new_kit

SIZES = (1180, 820), (820, 1180), (390, 844)
OWN_DICE = {"player_dice": "my own dice", "enemy_dice": "my own dice"}
FIGURES = {
    "five-parsecs": [
        crew("vex", 12, 5, name="Vexillaria Okonkwo-Hart", weapons=["auto rifle", "handgun"]),
        crew("ash", 15, 5),
        *(foe(f"thug{n}", 4 + 3 * n, 17, name=f"Dockside enforcer {n}") for n in range(1, 6)),
    ],
    "tactics": [
        *squad("blue mechanised infantry", 8, 5, 5),
        *(each for n in range(3) for each in squad(f"red militia {n + 1}-", 2 + 8 * n, 17, 3)),
    ],
    "fubar": [
        *squad("blue mechanised infantry", 6, 5, 9, weapons="assault rifle", level="veteran", save=5),
        *(each for n in range(3) for each in squad(f"red militia {n + 1}-", 2 + 8 * n, 17, 3, save=5)),
    ],
}
# Lists what is not wholly on the screen and on top, by what a finger would meet just inside each of its edges.
OUT_OF_SIGHT = """selector => [...document.querySelectorAll(selector)].filter((element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const points = [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]];
  return !points.every((point) => element.contains(document.elementFromPoint(...point)));
}).map((element) => element.outerHTML.slice(0, 120))"""
ESSENTIALS = "#prompt > :is(.lead, .odds, .advice, .keypad, .main), #prompt > .outcomes > button, #look:not([hidden])"


@contextmanager
def serve(game, folder, figures, options=OWN_DICE):
    """Serve a table with no camera. Unlike the command, this can fix the seed of the dice that are nobody's."""
    table = table_of(*figures, size=(30, 24), options=options)
    app = App(
        Setup(rule_set(game), "test", new_kit(table.size), lambda _: table, 1),
        Store(folder),
        thinks_in_background=False,
    )
    server = make_server("127.0.0.1", 0, create_app(app), threaded=True)
    Thread(target=server.serve_forever).start()
    try:
        yield Client(server.port)
    finally:
        server.shutdown()
        app.session.close()


def prompts(server):
    """Play with the obvious answers and dice that mostly succeed, and yield each view that waits for the player."""
    for _ in range(300):
        view = server.view()
        yield view
        if view["prompt"]["key"] == "over":
            return
        server.post("/api/commands/battle/answer", version=view["version"], answer=answer_to(view["prompt"]))


def answer_to(prompt):
    if prompt["dice"] and prompt["key"] == "initiative":
        return "roll"
    if dice := prompt["dice"]:
        return [min((6, 5, 2)[number % 3], dice["sides"]) for number in range(dice["count"])]
    if ghosts := prompt["ghosts"]:
        return "arrived" if len(ghosts) > 1 else ghosts[0]
    options = [each for each in prompt["options"] if not (each["barred"] or each["form"])]
    to_tap = [each for each in options if each["figure"] and each["chosen"] is None]
    return next(iter([each for each in options if each["rank"] == "main"] + to_tap + options))["key"]


@pytest.mark.slow
@pytest.mark.parametrize("game", FIGURES)
def test_a_throw_its_keys_and_the_shot_are_in_view_at_every_size(tablet, tmp_path, game):
    seen, feet = set(), {size: set() for size in SIZES}
    with serve(game, tmp_path, FIGURES[game]) as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        for view in prompts(server):
            prompt = view["prompt"]
            kind = prompt["key"], bool(prompt["dice"]), prompt["has_a_shot"]
            if view["standing"]["round"] > 1:
                break
            if kind in seen:
                continue
            seen.add(kind)
            expect(tablet.locator("body")).to_have_attribute("data-version", view["version"])
            expect(tablet.locator("#look:not([hidden]) .enlarge:enabled")).to_have_count(int(prompt["has_a_shot"]))
            for width, height in SIZES:
                tablet.set_viewport_size({"width": width, "height": height})
                expect(tablet.locator("#prompt [data-blocked]")).to_have_count(0)
                assert tablet.evaluate(OUT_OF_SIGHT, ESSENTIALS) == [], (kind, width)
                for main in tablet.locator("#prompt > .main:last-child").all():
                    bounds = main.bounding_box()
                    feet[width, height].add(round(bounds["y"] + bounds["height"]))
    assert any(has_dice for _, has_dice, _ in seen)
    assert any(has_a_shot for *_, has_a_shot in seen)
    assert [len(each) for each in feet.values()] == [1, 1, 1]


def test_advice_on_a_move_is_shown_and_marked_with_the_dice_in_view(tablet, tmp_path):
    vex, *others = FIGURES["five-parsecs"]
    things = [vex | {"reactions": 6}, *others, piece("area", box(5, 2, 9, 7))]
    with serve("five-parsecs", tmp_path, things) as server:
        next(each for each in prompts(server) if each["standing"]["round"] and "vex" in each["prompt"]["movers"])
        tablet.goto(f"http://table.test:{server.port}/battle")
        for at, gain, keypads in (([12, 10.4, 0], '1.4" back would let', 0), ([9.8, 5, 0], '1" left would give', 1)):
            answer = {"figure": "vex", "at": at}
            server.post("/api/commands/battle/answer", version=server.view()["version"], answer=answer)
            expect(tablet.locator("#prompt .advice")).to_contain_text(gain)
            expect(tablet.locator("#prompt > .keypad")).to_have_count(keypads)
            expect(tablet.locator("main .advice")).to_have_count(1)
            for width, height in SIZES:
                tablet.set_viewport_size({"width": width, "height": height})
                expect(tablet.locator("#prompt [data-blocked]")).to_have_count(0)
                assert tablet.evaluate(OUT_OF_SIGHT, ESSENTIALS) == [], (gain, width)


def test_the_end_shows_the_result_and_its_hero_and_can_be_shared(tablet, tmp_path):
    with serve("five-parsecs", tmp_path, [crew("vex", 12, 5, reactions=6), foe("thug", 12, 12)]) as server:
        list(prompts(server))
        tablet.goto(f"http://table.test:{server.port}/battle")
        expect(tablet.locator("#ending h2")).to_have_text("Victory")
        expect(tablet.get_by_label("Heroes").locator("li")).to_have_text(["vexStill standing1felled1hit"])
        tap(tablet, "Share")
        expect(tablet.locator("#sheet")).to_contain_text("Web page")


def test_a_phone_shows_every_button_of_a_shot_with_several_targets(tablet, tmp_path):
    figures = [crew("vex", 12, 5, reactions=6), *(foe(f"thug{n}", 8 + 4 * n, 15) for n in range(3))]
    with serve("five-parsecs", tmp_path, figures, options={}) as server:
        view = next(each for each in prompts(server) if each["prompt"]["has_a_shot"])
        tablet.set_viewport_size({"width": 390, "height": 844})
        tablet.goto(f"http://table.test:{server.port}/battle")
        expect(tablet.locator("body")).to_have_attribute("data-version", view["version"])
        expect(tablet.locator("#look .enlarge")).to_be_enabled()
        expect(tablet.locator("#prompt .options > .choices > button")).to_contain_text(["thug", "Hold", "Cancel"])
        assert tablet.evaluate(OUT_OF_SIGHT, "#prompt .options > .choices > button, #prompt summary") == []


def test_a_phone_shows_the_whole_of_a_defeat(tablet, tmp_path):
    with serve("five-parsecs", tmp_path, FIGURES["five-parsecs"]) as server:
        list(prompts(server))
        tablet.set_viewport_size({"width": 390, "height": 844})
        tablet.goto(f"http://table.test:{server.port}/battle")
        expect(tablet.get_by_label("Heroes").locator("li")).to_have_count(1)
        assert tablet.evaluate(OUT_OF_SIGHT, "#ending li, #chores > button, #prompt summary") == []


def test_news_that_slides_in_is_not_shortened_when_there_is_room(tablet, tmp_path):
    tablet.emulate_media(reduced_motion="no-preference")
    with serve("five-parsecs", tmp_path, [crew("vex", 12, 5, reactions=6), foe("thug", 12, 12)]) as server:
        tablet.goto(f"http://table.test:{server.port}/battle")
        tablet.evaluate("document.styleSheets[0].insertRule('.item { animation-play-state: paused !important; }')")
        for view in prompts(server):
            expect(tablet.locator("body")).to_have_attribute("data-version", view["version"])
            if view["prompt"]["key"] == "damage":
                break
        expect(tablet.locator("#news .hit")).to_have_count(1)
        assert tablet.locator("#news").get_attribute("class") == "news"

"""Takes the manual's pictures from the running product, in Chromium.

Run it with `make pictures`. To take only some, name them: `make pictures ARGS="move.jpg war.jpg"`.
"""

import io
import shutil
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from playwright.sync_api import expect, sync_playwright

from docs.demo_battle import DemoBattle
from tests.browser.conftest import FLAGS, NAMES
from tests.browser.fingers import base, middle, tap, touch
from tests.browser.remote import Campaign, main_answer
from tests.browser.tour import COUNT_REQUESTS, UNTIL_IDLE
from tests.support.fresh_app import Phone, RealTable
from tests.support.paper import pages_of
from tests.support.servers import ForkedServer, eventually
from vision.kit import Kit

FOLDER = Path(__file__).parent / "images"
DEMO, FIRST_START = ("demo", "--seed", 1), ("serve",)
TABLET = {"viewport": {"width": 1180, "height": 820}, "has_touch": True, "reduced_motion": "reduce"}
SCENES = {}


def scene(command, *names):
    """Register a function that is given a new server and a page, and yields the pictures of those names in order."""

    def register(function):
        SCENES[names] = command, function
        return function

    return register


def screenshot(page, part="body"):
    page.evaluate(UNTIL_IDLE)
    # Pictures load after the requests that name them.
    page.wait_for_timeout(1500)
    return Image.open(io.BytesIO(page.screenshot(clip=page.locator(part).bounding_box())))


def set_up(server, command, **fields):
    return server.post(f"/api/commands/setup/{command}", **fields)


@scene(DEMO, "sight.jpg", "order.jpg", "move.jpg", "battle.gif", "replay.jpg", "home.jpg")
def five_parsecs(server, page):
    battle = DemoBattle(server, "five-parsecs")
    page.goto("/battle")
    touch(page, middle(base(page, "vex")))
    yield screenshot(page)

    battle.play_until(lambda prompt: prompt["key"] == "order")
    page.reload()
    yield screenshot(page)

    battle.play_until(lambda prompt: "ash" in prompt["movers"])
    battle.move("ash", to=(17.2, 8.4))
    yield screenshot(page)

    battle.play_until(lambda prompt: prompt["key"] == "reactions")
    number = server.view()["battle"]
    server.post("/api/commands/library/rename", battle=number, name="Raid on the depot")
    yield server.export(number, "gif")

    page.goto(f"/replay/{number}")
    tap(page, "Last casualty")
    yield screenshot(page)

    Campaign(server, "five-parsecs", "The Strays").play_to_the_battle()
    page.goto("/")
    yield screenshot(page)


@scene(DEMO, "tactics.jpg")
def tactics(server, page):
    battle = DemoBattle(server, "tactics")
    battle.deploy()
    battle.play_until(lambda prompt: prompt["key"] == "order" and len(prompt["ghosts"]) > 1)
    page.goto("/battle")
    yield screenshot(page)


@scene(DEMO, "fubar.jpg")
def fubar(server, page):
    battle = DemoBattle(server, "fubar")
    battle.deploy()
    battle.play_until(lambda prompt: prompt["key"] == "actions" and prompt["has_a_shot"])
    page.goto("/battle")
    yield screenshot(page)


@scene(DEMO, "campaign.jpg", "war.jpg")
def campaigns(server, page):
    crew = Campaign(server, "five-parsecs", "The Strays")
    while (prompt := crew.view()["prompt"])["key"] != "jobs":
        crew.act("answer", answer=main_answer(prompt))
    page.goto(f"/campaign#{crew.number}")
    yield screenshot(page)

    army = Campaign(server, "tactics", "The border war")
    army.play_to_the_battle()
    page.goto(f"/campaign#{army.number}")
    page.locator(".map").evaluate("map => map.scrollIntoView({ block: 'center' })")
    yield screenshot(page)


@scene(DEMO, "layout.jpg", "terrain.jpg", "ruin.jpg", "miniatures.jpg")
def collection(server, page):
    strips, roof_tag = {"design": "twin", "count": 2, "size_mm": 10}, {"design": "terrain", "count": 1, "size_mm": 20}
    set_up(server, "issue-tags", batches=[strips, roof_tag])
    page.goto("/layout")
    tap(page, "Make a layout")
    expect(page.locator(".terrain.awaited").first).to_be_visible()
    yield screenshot(page)

    page.goto("/terrain")
    tap(page, "Take the picture")
    expect(page.locator(".panel")).to_contain_text("Taken")
    frame = server.view()["camera"]["frame"]
    set_up(server, "practise", bring="terrain")
    eventually(lambda: server.view()["camera"]["frame"] > frame)
    for button in ("Trace", "Building"):
        tap(page, button)
    yield screenshot(page)

    page.reload()
    for button in ("Two-storey corner", "Put one in the middle", "Side"):
        tap(page, button)
    yield screenshot(page)

    for _ in range(2):
        set_up(server, "practise", bring="miniature")
    page.goto("/miniatures")
    expect(page.get_by_role("button", name="Name it")).to_have_count(2)
    yield screenshot(page)


@scene(FIRST_START, "mounting.png", "tagging.png", "sheets.png", "anchors.jpg")
def first_evening(server, page):
    page.goto("/setup#camera")
    yield screenshot(page)

    page.goto("/setup#print")
    yield screenshot(page, "#board")

    tap(page, "Make the sheets")
    pdf = server.fetch(page.get_by_role("link", name="Open the PDF").get_attribute("href"))
    yield side_by_side([ImageOps.expand(Image.fromarray(each), 8, "grey") for each in pages_of(pdf, 2.5)])

    kit = Kit.model_validate(server.get("/api/files/kit.json"))
    left, right, *others = kit.anchors
    swapped = [left.model_copy(update={"at": right.at}), right.model_copy(update={"at": left.at}), *others]
    with closing(Phone(RealTable(kit.model_copy(update={"anchors": swapped})).frame().colour, 0.5)) as phone:
        page.goto("/setup#camera")
        page.get_by_text("An old phone").tap()
        page.get_by_label("The stream's address").fill(f"http://{phone.host}/video")
        tap(page, "Connect")
        expect(page.locator("#gauges")).to_be_visible()
        page.goto("/setup#table")
        expect(page.locator(".anchor.wrong")).to_have_count(2)
        yield screenshot(page)


def side_by_side(pictures):
    width, height = pictures[0].size
    row = Image.new("L", (width * len(pictures), height))
    for number, picture in enumerate(pictures):
        row.paste(picture, (number * width, 0))
    return row


def save(picture, path):
    match path.suffix:
        case ".gif":
            path.write_bytes(picture)
        case ".png":
            picture.quantize(kmeans=2).save(path, optimize=True)
        case ".jpg":
            picture.convert("RGB").save(path, quality=78, subsampling=0, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1000} kB")


def take(browser, names):
    command, pictures = SCENES[names]
    with (
        TemporaryDirectory() as data,
        ForkedServer(*command, "--data", data) as server,
        browser.new_context(base_url=f"http://table.test:{server.port}", **TABLET) as context,
    ):
        context.add_init_script(COUNT_REQUESTS)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        for name, picture in zip(names, pictures(server, page), strict=True):
            if errors:
                sys.exit(f"The page for {name} failed: {errors[0].stack}")
            save(picture, FOLDER / name)


def main(wanted):
    if unknown := wanted.difference(*SCENES):
        sys.exit(f"There is no picture called {', '.join(sorted(unknown))}.")
    chromium = next(filter(None, map(shutil.which, NAMES)), None) or sys.exit("The pictures need Chromium on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        for names in SCENES:
            if not wanted or wanted.intersection(names):
                take(browser, names)


if __name__ == "__main__":
    main(set(sys.argv[1:]))

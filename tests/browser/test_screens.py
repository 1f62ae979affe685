"""Nothing is cut off, on any page or form, with long names. `--pictures FOLDER` saves every screen to look at."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from engine.campaign.rules import FOUNDING
from engine.campaigns import CAMPAIGNS
from engine.rulesets import RULE_SETS
from server.web.pages import PAGES
from tests.browser.fingers import base, follow, middle, tap, touch
from tests.browser.layout import DISPLAYS, show_on
from tests.browser.remote import Battle, Campaign
from tests.browser.test_replays import pick
from tests.browser.tour import LONG_NAME, Tour
from tests.server.test_portraits import photo
from tests.support.fresh_app import Phone, RealTable
from tests.support.recordings import file_of, recorded
from tests.support.servers import ForkedServer
from vision.printing.stock import new_kit

pytestmark = pytest.mark.slow

PROMPT = "#prompt h2"
SMALLEST_CAPTION = """Math.min(...[...document.querySelectorAll("#board text")].map(
    (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a
))"""


@pytest.fixture
def tour(tablet, demo, request):
    for number, figure in enumerate(demo.get("/api/files/kit.json")["figures"]):
        name = f"{LONG_NAME[:-6]} {number}"
        demo.post(
            "/api/commands/setup/save-miniature",
            id=figure["id"],
            values={"name": name},
            opened={"name": figure["name"]},
        )
    return tour_of(tablet, demo, request)


def tour_of(tablet, server, request):
    return Tour(tablet, server, request.node.name.removeprefix("test_"), request.config.getoption("--pictures"))


def check_battle_forms(tour, battle):
    links = tour.server.view()["links"]
    figures = battle.figures("player")
    tour.check_forms(
        "/api/forms",
        battle.forms,
        lambda name: [*(each["subject"] or "" for each in links if each["form"] == name), "", *figures],
    )


@pytest.mark.parametrize("game", RULE_SETS)
def test_battle(tour, game):
    page, battle = tour.page, Battle(tour.server, game)
    tour.visit("battle", PROMPT)
    tour.check("set-up")

    battle.file("options", player_dice="my own dice", enemy_dice="my own dice")
    battle.deploy()
    battle.play_until(lambda view: view["standing"]["round"] and view["prompt"]["dice"])
    tour.visit("battle", PROMPT)
    tour.check("dice")
    touch(page, middle(base(page, battle.figures("player")[0])))
    expect(page.locator(".figure.selected")).to_be_visible()
    tour.check("card")
    tour.check_sheet("Menu")

    battle.play_until(lambda view: view["prompt"]["movers"])
    tour.visit("battle", PROMPT)
    tour.check("move")

    while enemies := battle.figures("enemy"):
        battle.act("take-off", figure=enemies[0])
    battle.play_until(lambda view: view["standing"]["result"])
    tour.visit("battle", PROMPT)
    tour.check("end")
    assert tour.faults == []


@pytest.mark.parametrize("game", RULE_SETS)
def test_forms(tour, game):
    battle = Battle(tour.server, game)
    tour.visit("display")
    check_battle_forms(tour, battle)
    if game == "tactics":
        deploy_with_something_for_every_form(battle)
    else:
        battle.deploy()
    battle.play_until(lambda view: view["standing"]["round"])
    check_battle_forms(tour, battle)
    assert tour.faults == []
    assert tour.forms_seen == set(battle.forms)


def deploy_with_something_for_every_form(battle):
    """Some of Tactics' forms are offered only with a campaign's advantage, a marker or a concealed unit."""
    campaign = Campaign(battle.server, "tactics")
    campaign.play_to_the_battle()
    campaign.act("file", form="books", values={"advantages": ["Battle Support"]})
    campaign.act("go-to-battle")
    battle.play_until(lambda view: view["standing"]["round"])
    for form in ("cloud", "conceal"):
        battle.file(form)
        battle.play_until(lambda view: not view["prompt"]["wants_a_point"])


@pytest.mark.parametrize("game", CAMPAIGNS)
def test_campaign(tour, game):
    server = tour.server
    tour.visit("display")
    tour.check_form(FOUNDING, server.get(f"/api/campaigns/founding/{game}"))
    campaign = Campaign(server, game)
    number = campaign.number
    tour.visit(f"campaign#{number}", PROMPT)
    tour.check("start")

    campaign.play_to_the_battle()
    # A character can visit only from another game's campaign.
    for other in CAMPAIGNS.keys() - {game}:
        Campaign(server, other).play_to_the_battle()
    forms, panels = CAMPAIGNS[game].forms, campaign.view()["panels"]
    for screen, path in {"battle due": number, "journal": f"{number}/journal", "list": "all"}.items():
        tour.visit(f"campaign#{path}")
        tour.check(screen)
    tour.check_forms(f"{campaign.address}/forms", forms, lambda name: [*subjects_of(name, panels), ""])
    assert tour.faults == []
    assert tour.forms_seen == set(forms)


def subjects_of(form, part):
    """Find what the form is offered for, anywhere in a part of a view."""
    if isinstance(part, dict):
        if part.get("form") == form:
            yield part["subject"] or ""
        part = list(part.values())
    if isinstance(part, list):
        for each in part:
            yield from subjects_of(form, each)


def test_pages(tour):
    page = tour.page
    Campaign(tour.server, "five-parsecs")
    tour.server.post("/api/commands/library/rename", battle=1, name=LONG_NAME)
    for path in ["", *sorted(PAGES.keys() - {"battle", "campaign", "setup"})]:
        tour.visit(path)
        tour.check(path or "home")

    tour.visit("setup", ".steps a")
    for step in [each.get_attribute("href") for each in page.locator(".steps a").all()]:
        tour.visit(f"setup{step}", f'.steps [aria-current][href="{step}"]')
        tour.check(f"setup {step}")

    tour.visit("miniatures")
    page.locator(".tile .face").first.tap()
    expect(page.locator("#sheet")).to_be_visible()
    tour.check("miniature")
    tap(page, "Delete")
    tour.check_open_sheet("confirmation")
    assert tour.faults == []


def test_small_sheets(tour):
    page = tour.page
    tour.visit("miniatures")
    tour.check_sheet("Reprint one tag")
    page.get_by_role("button", name="Portrait of").first.tap()
    tour.check("portrait")
    pick(page, "Take or choose a photo", "mine.jpg", photo())
    expect(page.get_by_label("Zoom")).to_be_visible()
    tour.check_open_sheet("framing")

    tour.visit("health")
    tour.check_sheet("Save a recording")

    tour.server.post("/api/commands/library/rename", battle=1, name=LONG_NAME)
    tour.visit("library")
    tour.check_sheet("More")
    tour.server.post("/api/commands/library/delete", battle=1)
    for fold in ("Deleted battles", "Backups and storage"):
        page.get_by_text(fold).tap()
    tour.check("storage")
    assert tour.faults == []


def test_terrain_editor(tour):
    page = tour.page
    tour.visit("terrain")
    page.locator(".entry").first.tap()
    tap(page, "Building")
    for view in ("Above", "Side", "Perspective"):
        tap(page, view)
        tour.check(view)
    assert tour.faults == []


def test_first_set_up(tablet, tmp_path, request):
    picture = RealTable(new_kit((36, 36)), pixels_per_inch=25).frame().colour
    with ForkedServer("serve", "--data", tmp_path) as server, closing(Phone(picture, 0.25)) as phone:
        tour = tour_of(tablet, server, request)
        for step in ("print", "camera"):
            tour.visit(f"setup#{step}", ".drawing text")
            tour.check(step)
            show_on(tablet, DISPLAYS[0])
            assert tablet.evaluate(SMALLEST_CAPTION) > 12.9
        tablet.get_by_text("An old phone").tap()
        tablet.get_by_label("The stream's address").fill(f"http://{phone.host}/video")
        tap(tablet, "Connect")
        follow(tablet, "Lens")
        expect(tablet.get_by_text("Print the board")).to_be_visible()
        tour.check("lens")
        show_on(tablet, DISPLAYS[0])
        assert tablet.evaluate(SMALLEST_CAPTION) > 12.9
        tap(tablet, "Calibrate")
        expect(tablet.locator(".cell").first).to_be_visible()
        tour.check("calibrating")
    assert tour.faults == []


def test_replay(tour):
    page = tour.page
    tour.visit("library")
    pick(page, "Import a replay", "ford.json", file_of(recorded(vex=LONG_NAME, name=LONG_NAME)))
    tour.check_open_sheet("imported")
    follow(page, "Watch")
    tap(page, "Next casualty")
    tour.check("casualty")
    for button in ("Summary", "Share", "Note", "Play on from here"):
        tour.check_sheet(button)
    assert tour.faults == []


def test_pairing(tablet, tmp_path, request):
    with ForkedServer("serve", "--require-pairing", "--data", tmp_path) as server:
        tour = tour_of(tablet, server, request)
        tour.visit("pair", "form")
        tour.check("page")
    assert tour.faults == []

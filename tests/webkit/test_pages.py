"""A battle, the set-up and an exported replay, in the engine that Safari uses."""

import math

import pytest

from server.replays.standalone import write_html
from tests.support.recordings import recorded
from tests.support.servers import ForkedServer

# Selenium's WebKitGTK driver calls its own deprecated code.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:setting remote_server_addr")]

MAX_PROMPTS = 60


def respond(page):
    """Drag an enemy onto its ghost, take the usual choice, or advance one of the crew. Wait for the next prompt."""
    if page.all(".chore"):
        page.click("#chores button", "Do that for me")
        page.until(lambda: not page.all(".chore"))
    version = page.find("body").get_attribute("data-version")
    if page.all("#prompt.enemy") and page.all(".ghost.awaited"):
        page.drag(page.middle(".figure.acting .base"), page.middle(".ghost.awaited"))
    elif page.all("#prompt .main"):
        page.click("#prompt .main")
    else:
        x, y = page.middle(".figure.ready .base")
        page.drag((x, y), (x, y - 40))
    page.until(lambda: page.all(f'body:not([data-version="{version}"]) #prompt[aria-busy="false"]'))


def places(server, side):
    return {each["id"]: each["at"] for each in server.get("/api/table")["figures"] if each["side"] == side}


def test_a_round_of_the_demo(webkit, tmp_path):
    with ForkedServer("demo", "--seed", 1, "--data", tmp_path) as server:
        webkit.open(f"http://127.0.0.1:{server.port}/battle")
        webkit.find("#picture[href]")
        webkit.find("#prompt .main")
        start = places(server, "enemy")
        for _ in range(MAX_PROMPTS):
            if server.view()["standing"]["round"] == 2:
                break
            respond(webkit)
        assert "Round 2" in webkit.text("#phase")
        assert any(math.dist(at, start[name]) > 2 for name, at in places(server, "enemy").items())
        assert webkit.errors == []


def test_the_set_up_with_the_simulated_camera(webkit, tmp_path):
    with ForkedServer("serve", "--data", tmp_path) as server:
        webkit.open(f"http://127.0.0.1:{server.port}/")
        webkit.click(".thirds button", "Practice")
        webkit.until(lambda: webkit.find(".magnifier").get_property("naturalWidth"))
        for step in ("camera", "print", "table"):
            webkit.find(f'.steps [href="#{step}"][aria-current]')
            if step == "print":
                webkit.click("footer .main")
                webkit.find('a[href*=".pdf"]')
            webkit.click("footer button:not(.main)" if step == "print" else "footer button")
        webkit.find('a.main[href="/battle"]')
        assert server.get("/api/views/setup")["done"] == ["camera", "print", "table"]
        assert webkit.errors == []


def test_an_exported_replay_plays_from_a_file(webkit, tmp_path):
    write_html(recorded(vex="Zoë"), replay := tmp_path / "replay.html", lambda _: None)
    webkit.open(replay.as_uri())
    webkit.click('[aria-label="Next casualty"]')
    webkit.until(lambda: "Zoë fires the rifle at Thug." in webkit.text("#story"))
    webkit.click('[aria-label="Play"]')
    webkit.until(lambda: "Won in round 2." in webkit.text("#story"))
    assert webkit.find("#picture").get_dom_attribute("href").startswith("data:image/jpeg")
    assert webkit.errors == []

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import ForkedServer

NAMES = ("chromium", "chromium-browser", "google-chrome")
FLAGS = [
    # A tablet reaches the table over plain HTTP. Browsers treat localhost more kindly than that, so avoid the name.
    "--host-resolver-rules=MAP table.test 127.0.0.1",
    "--no-proxy-server",
    # With no graphics card, Chromium would emulate one.
    "--disable-gpu",
    "--disable-gpu-rasterization",
    "--disable-software-rasterizer",
    # Each window would load its address bar's pages. This replaces Playwright's list, so the last line repeats from it.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "HttpsUpgrades,PaintHolding,RenderDocument,Translate,MediaRouter,OptimizationHints",
]
# The page's clock runs ten times as fast, so that each tap does not wait out the cover against double taps.
# It can be stopped, so that the gap between two taps does not depend on how busy this machine is.
CLOCK = """
const running = performance.now.bind(performance);
performance.now = () => Number(sessionStorage.stoppedAt ?? 10 * running());
"""

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser(request):
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if path is None:
        give_up = pytest.fail if request.config.getoption("--require-browser") else pytest.skip
        give_up(f"browser tests need one of {', '.join(NAMES)} on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


def open_tablet(browser, clock=CLOCK):
    """Open a page that fails the test if a script throws, or the content policy blocks something."""
    context = browser.new_context(viewport={"width": 1180, "height": 820}, has_touch=True, reduced_motion="reduce")
    if clock:
        context.add_init_script(clock)
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield page
    context.close()
    assert errors == []


@pytest.fixture
def tablet(browser):
    yield from open_tablet(browser)


@pytest.fixture
def second_tablet(browser):
    yield from open_tablet(browser)


@pytest.fixture
def real_time_tablet(browser):
    yield from open_tablet(browser, clock=None)


@pytest.fixture
def demo(tmp_path):
    with ForkedServer("demo", "--seed", 1, "--data", tmp_path) as server:
        yield server

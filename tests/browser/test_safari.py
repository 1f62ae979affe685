"""What Safari needs, and what an older browser is told. Chromium is made to lack what they lack."""

from playwright.sync_api import expect

from server.replays.standalone import write_html
from tests.support.recordings import recorded

HEARD = """
localStorage.setItem("tablesight-read-aloud", "on");
window.said = [];
speechSynthesis.speak = (utterance) => {
  said.push({ volume: utterance.volume, inATap: window.event?.isTrusted });
  utterance.dispatchEvent(new Event("end"));
};
"""


def test_the_first_tap_on_a_page_lets_it_read_aloud(tablet, demo):
    tablet.add_init_script(HEARD)
    tablet.goto(f"http://table.test:{demo.port}/battle")
    expect(tablet.locator("#prompt .main")).to_be_visible()
    assert tablet.evaluate("said") == []
    for _ in range(2):
        tablet.locator("#phase").tap()
        assert tablet.evaluate("said") == [{"volume": 0, "inATap": True}]


def test_an_old_browser_gets_a_notice(browser, demo, tmp_path):
    write_html(recorded(), replay := tmp_path / "replay.html", lambda _: None)
    with browser.new_context() as context:
        context.add_init_script("delete window.HTMLDialogElement")
        page = context.new_page()
        for address in (f"http://table.test:{demo.port}/battle", replay.as_uri()):
            page.goto(address)
            expect(page.get_by_role("heading")).to_have_text("This browser is too old for Tablesight")
            expect(page.get_by_role("button")).to_have_count(0)

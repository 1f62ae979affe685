"""Each check of a screen catches its fault, and passes what is sound."""

import pytest

from tests.browser.layout import faults, layout_faults

pytestmark = pytest.mark.slow

PAGE = """<!doctype html><html lang="en"><title>A page</title>
<style>button {{ width: 100px; height: 44px }} body {{ height: 90vh; overflow: hidden }}</style>{}"""
FAULTY = {
    '<button style="height: 43px">Go</button>': 'button "Go" is too small: 100x43',
    '<div style="width: 90px; overflow: hidden"><button>Go</button></div>': 'button "Go" is clipped',
    '<button style="margin-top: 100vh">Go</button>': 'button "Go" is clipped',
    '<button>Go</button><p style="margin-top: -9px; position: relative">Hi</p>': 'button "Go" is overlapped by p "Hi"',
    "<button>Counterintelligence</button>": 'button "Counterintelligence" is narrower than its words',
    '<p style="width: 101vw">Hi</p>': 'body "Hi" scrolls sideways',
    '<div style="overflow-y: auto"><p style="width: 101vw">Hi</p></div>': 'div "Hi" scrolls sideways',
    '<p style="width: 2ch; overflow-wrap: anywhere">12.5</p>': '"12.5" is broken across lines in p "12.5"',
    '<p style="width: 2ch; overflow-wrap: anywhere">Zoë</p>': '"Zoë" is broken across lines in p "Zoë"',
    '<details><summary style="height: 44px">More</summary><button style="width: 40px">Go</button></details>': (
        'button "Go" is too small: 40x44'
    ),
}
SOUND = (
    '<button style="pointer-events: none">Go</button>',
    '<div style="height: 99px; overflow-y: auto"><button style="margin-top: 200vh">Go</button></div>',
    '<label style="display: block; height: 44px"><input type="checkbox">Skulk</label>',
    '<p style="width: 5ch">Read <a href="/manual">the manual</a> first, half-way down.</p>',
    '<div style="overflow-x: auto"><table style="width: 200vw"><tr><td>1</td></tr></table></div>',
    "<button>Go</button><dialog id='over'><button>Stay</button></dialog><script>over.showModal()</script>",
)


@pytest.fixture
def page(real_time_tablet):
    """The other tablets' clock needs storage, which a blank page does not have."""
    return real_time_tablet


def test_each_fault_of_layout_is_found(page):
    for body, fault in FAULTY.items():
        page.set_content(PAGE.format(body))
        assert layout_faults(page) == [fault]


def test_a_sound_layout_has_no_faults(page):
    for body in SOUND:
        page.set_content(PAGE.format(body))
        assert layout_faults(page) == []


def test_a_fault_is_found_that_shows_on_only_one_display_or_in_one_theme(page):
    body = """<style>[data-theme="light"] i { color: #ddd }</style><i>Faint</i><button></button>
    <button style="display: block; margin-left: 300px">Far</button>
    <p style="width: 60px; overflow-wrap: anywhere">123456</p>"""
    page.set_content(PAGE.format(body))
    assert [fault for fault in faults(page) if "sideways" not in fault] == [
        'phone: button "Far" is clipped',
        'large-text: "123456" is broken across lines in p "123456"',
        "light theme: color-contrast: <i>Faint</i>",
        "dark theme: button-name: <button></button>",
    ]

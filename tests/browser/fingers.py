"""Touching the page as a player would."""

from playwright.sync_api import expect


def middle(locator):
    expect(locator).to_be_visible()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def base(page, figure):
    return page.locator(f'[data-id="{figure}"] .base')


def drag(page, start, end):
    """With a finger, as a tablet would report it."""
    touch = page.context.new_cdp_session(page)
    halfway = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    for kind, points in (("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])):
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y} for x, y in points]}
        )


def place_of(server, figure):
    return next(other["at"] for other in server.get("/api/table")["figures"] if other["id"] == figure)


def pixel(page, x, y):
    box = page.locator("#mat").bounding_box()
    return box["x"] + x * box["width"] / 36, box["y"] + (36 - y) * box["height"] / 36


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).first.tap()

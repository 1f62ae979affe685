"""Touching the page as a player would."""

from playwright.sync_api import expect


def middle(locator):
    """What is on the table may be drawn afresh between being found and being measured."""
    box = None
    while box is None:
        expect(locator).to_be_visible()
        box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def base(page, figure):
    return page.locator(f'[data-id="{figure}"] .base')


def drag(page, start, end):
    """With a finger, as a tablet would report it."""
    wait_until_uncovered(page, start)
    drag_at_once(page, start, end)


def drag_at_once(page, start, end):
    _touch(page, [start], [end])


def place_of(server, figure):
    return next(other["at"] for other in server.get("/api/table")["figures"] if other["id"] == figure)


def pixel(page, x, y):
    box = page.locator("#mat").bounding_box()
    return box["x"] + x * box["width"] / 36, box["y"] + (36 - y) * box["height"] / 36


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).first.tap()


def confirm(page, action):
    page.get_by_role("alertdialog").get_by_role("button", name=action, exact=True).tap()


def from_menu(page, name):
    """Pick an entry of the battle's menu, unfolding its group if need be."""
    tap(page, "Menu")
    entry = page.get_by_role("button", name=name, exact=True, include_hidden=True)
    for folder in page.locator("#sheet details", has=entry).all():
        folder.locator("summary").tap()
    page.locator("#sheet").locator(entry).first.tap()


def touch(page, point):
    wait_until_uncovered(page, point)
    page.touchscreen.tap(*point)


def wait_until_uncovered(page, point):
    """A locator's tap waits for this by itself."""
    page.wait_for_function("([x, y]) => document.elementFromPoint(x, y)?.id !== 'tap-cover'", arg=point)


def follow(page, name):
    page.get_by_role("link", name=name).first.tap()


def navigate(page, *names):
    """Go through the bar at the top: a section, and then one of its pages."""
    for name in names:
        page.locator("#frame").get_by_role("link", name=name, exact=True).tap()


def pick_card(page, opener, heading, name):
    """Pick a choice from the cards that a form's button opens."""
    tap(page, opener)
    if heading:
        tap(page, heading)
    page.locator(".catalogue section", has_text=name).first.get_by_role("button").tap()


def pinch(page, centre, factor):
    def fingers(reach):
        return [(centre[0] - reach, centre[1]), (centre[0] + reach, centre[1])]

    wait_until_uncovered(page, fingers(50)[0])
    _touch(page, fingers(50), fingers(50 * factor))


def _touch(page, starts, ends):
    session = page.context.new_cdp_session(page)
    halfway = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in zip(starts, ends, strict=True)]
    for kind, points in (("Start", starts), ("Move", halfway), ("Move", ends), ("End", [])):
        touches = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})

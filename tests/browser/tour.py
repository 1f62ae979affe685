"""Goes from screen to screen, and collects the faults of each."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser import layout
from tests.browser.fingers import tap

LONG_NAME = "Brigadier Maximiliana Featherstone of the 127th Interstellar Expeditionary Corps"

OPEN_FORM = """async (form) => {
    const { openForm } = await import("/static/forms.js");
    openForm(form, () => {}, { revise: async () => form, printout: () => "#" });
}"""
COUNT_REQUESTS = """{
    const send = fetch;
    window.requests = 0;
    window.fetch = (...request) => (requests++, send(...request).finally(() => requests--));
}"""
# An answer may lead to another request, so there must be none for several frames.
UNTIL_IDLE = """async () => {
    for (let frames = 0; frames < 3; frames = requests ? 0 : frames + 1) await new Promise(requestAnimationFrame);
}"""


class Tour:
    def __init__(self, page, server, name, folder):
        self.page, self.server, self.name, self.folder = page, server, name, folder
        self.faults, self.forms_seen = [], set()
        page.add_init_script(COUNT_REQUESTS)

    def visit(self, path, shown="#page > :not(:empty)"):
        self.page.goto("about:blank")
        self.page.goto(f"http://table.test:{self.server.port}/{path}")
        expect(self.page.locator(shown).first).to_be_attached()

    def check(self, screen):
        self.page.evaluate(UNTIL_IDLE)
        self.faults += [f"{screen}: {fault}" for fault in layout.faults(self.page)]
        if self.folder:
            layout.save_pictures(self.page, self.folder, re.sub(r"\W+", "-", f"{self.name} {screen}".lower()))

    def check_sheet(self, button):
        """Check the sheet that the button opens, and close it."""
        tap(self.page, button)
        self.check_open_sheet(button)

    def check_open_sheet(self, screen):
        expect(self.page.locator("dialog[open]").last).to_be_visible()
        self.check(screen)
        self.page.keyboard.press("Escape")

    def check_forms(self, address, names, subjects):
        """Check each form that is new to the tour, for the first of the subjects that it opens for."""
        for name in sorted(set(names) - self.forms_seen):
            answers = (self.server.get(f"{address}/{name}?{urlencode({'subject': each})}") for each in subjects(name))
            if form := next((each for each in answers if "controls" in each), None):
                self.check_form(name, form)

    def check_form(self, name, form):
        self.forms_seen.add(name)
        self.page.evaluate(OPEN_FORM, form | {"controls": [at_its_longest(each) for each in form["controls"]]})
        if any(each["cards"] for each in form["controls"]):
            self.page.locator("#sheet :is(button.add, button.choice)").first.dispatch_event("click")
            self.check(f"cards of {name}")
            self.page.get_by_role("button", name="Close").dispatch_event("click")
        self.check_open_sheet(f"form {name}")


def at_its_longest(control):
    longest = sorted(control["choices"], key=len)[-2:]
    match control["value"]:
        case list():
            return control | {"value": longest + longest[-1:] * 11 if control["repeats"] else longest}
        case str():
            return control | {"value": longest[-1] if longest else LONG_NAME}
    return control

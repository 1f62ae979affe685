"""Finds what is cut off, covered, too small or inaccessible on a screen. `faults(page)` runs every check."""

from pathlib import Path
from typing import NamedTuple

MEASURE = Path(__file__).with_suffix(".js").read_text()
AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"

# Two frames let the page's own observers redraw it.
SETTLE = """async (text) => {
    document.documentElement.style.fontSize = text;
    await document.fonts.ready;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
}"""
SET_THEME = "(theme) => void (document.documentElement.dataset.theme = theme)"
# Only the colours differ between the themes.
RUN_AXE = """async () => {
    const scope = [...document.querySelectorAll("dialog:modal")].pop() ?? document.documentElement;
    const folds = [...scope.querySelectorAll("details:not([open])")];
    const found = [];
    for (const fold of folds) fold.open = true;
    for (const [theme, rules] of [["light", { runOnly: ["color-contrast"] }], ["dark", {}]]) {
        document.documentElement.dataset.theme = theme;
        const { violations } = await axe.run(scope, { ...rules, resultTypes: ["violations"], preload: false });
        for (const { id, impact, nodes } of violations)
            if (["serious", "critical"].includes(impact))
                found.push(...nodes.map(({ html }) => `${theme} theme: ${id}: ${html.slice(0, 120)}`));
    }
    for (const fold of folds) fold.open = false;
    return found;
}"""


class Display(NamedTuple):
    name: str
    width: int
    height: int
    text: str = "100%"


WIDE = Display("wide", 1180, 820)
DISPLAYS = (
    Display("phone", 390, 844),
    Display("upright", 820, 1180),
    WIDE._replace(name="large-text", text="150%"),
    WIDE,
)


def faults(page):
    """List the screen's faults on every display and in both themes. The page is left wide and dark."""
    found = []
    for display in DISPLAYS:
        show_on(page, display)
        found += [f"{display.name}: {fault}" for fault in layout_faults(page)]
    return found + accessibility_faults(page)


def show_on(page, display):
    page.set_viewport_size({"width": display.width, "height": display.height})
    page.evaluate(SETTLE, display.text)


def layout_faults(page):
    return page.evaluate(MEASURE)


def accessibility_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    return page.evaluate(RUN_AXE)


def save_pictures(page, folder, name):
    """Save the screen on every display and in both themes. The page is left wide and dark."""
    folder.mkdir(parents=True, exist_ok=True)
    for display in DISPLAYS:
        show_on(page, display)
        for theme in ("light", "dark"):
            page.evaluate(SET_THEME, theme)
            page.screenshot(path=folder / f"{name}.{display.name}.{theme}.png")

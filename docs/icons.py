"""Draws the home screen's icons from icon.svg, in Chromium."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

STATIC = Path(__file__).parent.parent / "server/web/static"
STYLES = {180: "rect { rx: 0 }", 192: "", 512: ""}
"""Each size's changes to the icon. An iPad rounds the corners itself, and paints black whatever is transparent."""


def main() -> None:
    icon = (STATIC / "icon.svg").read_text()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for size, style in STYLES.items():
            page.set_viewport_size({"width": size, "height": size})
            page.set_content(f"<style>body {{ margin: 0 }} svg {{ display: block }} {style}</style>{icon}")
            page.screenshot(path=STATIC / f"home-screen/icon-{size}.png", omit_background=True)


if __name__ == "__main__":
    main()

"""The tablet's own player and a battle, in one HTML file that needs nothing else."""

import posixpath
import re
from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from server.replays.playback import playback_data
from server.replays.recording import Photo, Progress, Recording

WEB = Path(__file__).parent.parent / "web"
ENTRY = "replay/offline.js"
STYLES = "tokens.css", "base.css", "stage.css", "sheet.css", "battle/panel.css", "replay/replay.css"
FONT = re.compile(r"vendor/[\w/-]+\.woff2")
IMPORTED = re.compile(r'(?:(?<= from ")|(?<=import "))\.[^"]+')


def write_html(recording: Recording, path: Path, progress: Progress) -> None:
    done = 0

    def embedded(photo: Photo) -> str | None:
        nonlocal done
        progress((done := done + 1) / (len(recording.photos) + 1))
        jpeg = photo.read()
        return _data_url("image/jpeg", jpeg) if jpeg else None

    template = Environment(loader=FileSystemLoader(WEB / "templates"), autoescape=True).get_template("standalone.html")
    page = template.render(
        title=recording.title,
        styles=[_style_sheet(name) for name in STYLES],
        licences=[path.read_text("utf-8") for path in sorted(WEB.glob("static/vendor/*/LICENSE"))],
        modules=_modules(),
        entry=f"tablesight/{ENTRY}",
        playback=playback_data(recording, embedded).model_dump(mode="json"),
    )
    path.write_text(page, "utf-8")


def _style_sheet(name: str) -> str:
    """Read a style sheet, with its fonts inside it."""
    source = (WEB / "static" / name).read_text("utf-8")
    return FONT.sub(lambda match: _data_url("font/woff2", (WEB / "static" / match[0]).read_bytes()), source)


def _modules() -> dict[str, str]:
    """Build an import map of the player's modules.

    A module in a data URL has no folder to import from, so each is given a bare name.
    """
    modules: dict[str, str] = {}

    def include(name: str) -> str:
        bare = f"tablesight/{name}"
        if bare not in modules:
            modules[bare], folder = "", posixpath.dirname(name)
            source = (WEB / "static" / name).read_text("utf-8")
            source = IMPORTED.sub(lambda match: include(posixpath.normpath(posixpath.join(folder, match[0]))), source)
            modules[bare] = _data_url("text/javascript", source.encode())
        return bare

    include(ENTRY)
    return modules


def _data_url(kind: str, contents: bytes) -> str:
    return f"data:{kind};base64,{b64encode(contents).decode()}"

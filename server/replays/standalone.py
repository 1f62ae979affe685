"""The tablet's own player and a battle, in one HTML file that needs nothing else."""

import re
from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from server.replays.bundle import bundle
from server.replays.playback import playback_data
from server.replays.recording import Photo, Progress, Recording

WEB = Path(__file__).parent.parent / "web"
STYLES = "tokens.css", "base.css", "stage.css", "sheet.css", "battle/panel.css", "replay/replay.css"
SCRIPT = "text/javascript;charset=utf-8"
FONT = re.compile(r"vendor/[\w/-]+\.woff2")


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
        styles=[style_sheet(name) for name in STYLES],
        licences=[path.read_text("utf-8") for path in sorted(WEB.glob("static/vendor/*/LICENSE"))],
        notice=_data_url(SCRIPT, (WEB / "static/old-browser.js").read_bytes()),
        player=_data_url(SCRIPT, bundle(WEB / "static", "replay/offline.js").encode()),
        playback=playback_data(recording, embedded).model_dump(mode="json"),
    )
    path.write_text(page, "utf-8")


def style_sheet(name: str) -> str:
    """Read a style sheet, with its fonts inside it."""
    source = (WEB / "static" / name).read_text("utf-8")
    return FONT.sub(lambda match: _data_url("font/woff2", (WEB / "static" / match[0]).read_bytes()), source)


def _data_url(kind: str, contents: bytes) -> str:
    return f"data:{kind};base64,{b64encode(contents).decode()}"

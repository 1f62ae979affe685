"""A battle report in Markdown, with a map for each round."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from urllib.parse import quote

from PIL import Image as Pillow

from engine.play.display_list import display_list
from engine.play.drawings import Drawing
from engine.play.wording import counted, inches, listed
from engine.replay.drawings import arrows, outcomes
from engine.replay.steps import ReplayStep, rounds_of
from engine.replay.summary import outcome, summary_of, unit_names
from server.replays.canvas import Canvas
from server.replays.maps import still_map
from server.replays.recording import Progress, Recording

MAP_SIZE = 1200, 1200
SIDE_NAMES = {"player": "Our side", "enemy": "The enemy"}
LEGEND = "Arrows are moves, solid white lines are hits, dashed lines are misses, and crosses are casualties."

SavePicture = Callable[[str, bytes], None]
"""A callback that saves a picture under its name in the folder."""


def report(recording: Recording, folder: str, save: SavePicture, progress: Progress) -> str:
    """Write the report's text, and hand its pictures to `save`. The text looks for them in `folder`, beside it."""

    def picture(name: str, jpeg: bytes, caption: str) -> str:
        save(name, jpeg)
        return f"![{escaped(caption)}]({quote(folder)}/{name})"

    steps, canvas = recording.steps, Canvas(recording.replay.start.size, MAP_SIZE)
    photos, first = recording.table_photos(), 0
    played = f"Played on {day.day} {day:%B %Y}. " if (day := recording.played) else ""
    blocks = [f"# {escaped(recording.title)}", f"{played}{outcome(steps[-1].standing)}. {LEGEND}", *_forces(steps)]
    for part, in_round in enumerate(rounds_of(steps)):
        progress(first / len(steps))
        number, caption, drawn = in_round[0].standing.round, _caption(in_round), BytesIO()
        table = display_list(in_round[-1].table, {}, recording.rules.chemical_fields)
        photo = photos[first + len(in_round) - 1]
        Pillow.fromarray(still_map(canvas, table, _marks(in_round), photo)).save(drawn, "JPEG", quality=88)
        blocks += [f"## Round {number}" if number else "## The table"]
        blocks += [picture(f"map-{part}.jpg", drawn.getvalue(), caption), f"*{escaped(caption)}*"]
        story: list[str] = []
        for index, step in enumerate(in_round, first):
            if step.lines:
                story.append(f"- {escaped(step.caption)}")
            asides = [f"> {escaped(note)}" for note in recording.notes_on(index)]
            for count, photo in enumerate(recording.of_kind("eye-level"), 1):
                if recording.step_for(photo.moment) == index and (jpeg := photo.read()):
                    asides.append(picture(f"photo-{count}.jpg", jpeg, step.heading))
            if asides or step is in_round[-1]:
                blocks, story = [*blocks, "\n".join(story), *asides], []
        first += len(in_round)
    return "\n\n".join(filter(None, [*blocks, "## How they did", *_summary(steps)])) + "\n"


def escaped(text: str) -> str:
    """Escape text so that Markdown shows it as it is."""
    text = re.sub(r"[\\`*_\[\]|~#]|^[-+=]", r"\\\g<0>", " ".join(text.split()))
    text = re.sub(r"^(\d+)([.)])", r"\1\\\2", text)
    # Blogs read braces as their own template language.
    return html.escape(text, quote=False).replace("{", "&#123;")


def _marks(steps: Sequence[ReplayStep]) -> list[Drawing]:
    return [drawing for step in steps for drawing in (*outcomes(step, has_hit_counts=False), *arrows(step))]


def _forces(steps: Sequence[ReplayStep]) -> Iterator[str]:
    figures = summary_of(steps).figures
    for side, title in SIDE_NAMES.items():
        if names := [escaped(each.name) for each in figures if each.side == side]:
            yield f"**{title}:** {listed(names)}."


def _caption(steps: Sequence[ReplayStep]) -> str:
    if not steps[0].standing.round:
        return "The table as the battle begins."
    fire = [shot for step in steps for shot in step.shots.values() if shot.shots]
    firing = counted(sum(shot.shots for shot in fire), "shot") if fire else "no shots"
    if hits := [shot.hits for shot in fire if shot.hits is not None]:
        firing += f" and {counted(sum(hits), 'hit')}"
    names, losses = unit_names(steps), dict[str, list[str]]()
    for figure in (casualty.figure for step in steps for casualty in step.casualties):
        losses.setdefault(figure.unit or figure.id, []).append(figure.label)
    fallen = [f"{len(each)} of {names.get(unit, unit)}" if len(each) > 1 else each[0] for unit, each in losses.items()]
    is_one = sum(map(len, losses.values())) == 1
    falling = f"{listed(fallen)} {'falls' if is_one else 'fall'}" if fallen else "Nobody falls"
    return f"Round {steps[0].standing.round}: {firing}. {falling}."


def _summary(steps: Sequence[ReplayStep]) -> Iterator[str]:
    summary = summary_of(steps)
    rows = [["Who", "Moved", "Shots", "Hits", "Blows", "Kills", "Dice that succeeded", "Fate"], ["---"] * 8]
    for each in summary.figures:
        counts = map(str, (each.shots, each.hits, each.blows, each.felled))
        rows.append([escaped(each.name), inches(each.distance), *counts, str(each.luck), each.fate])
    yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    for side, luck in summary.luck.items():
        if luck.dice:
            yield f"{SIDE_NAMES[side]}, dice that succeeded: {luck}."

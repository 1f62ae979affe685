"""Lists the kit's tags, so that one that was lost can be printed again."""

from collections.abc import Iterable, Iterator

from engine.table.records import Frozen
from server.app import App
from vision.kit import Anchor, Kit, Tag
from vision.printing.cutouts import corner_name
from vision.printing.sheets import Paper


class PrintedTag(Frozen):
    code: int
    size_mm: float
    name: str
    group: str


class TagsView(Frozen):
    tags: list[PrintedTag]
    paper: Paper


def tags_view(app: App) -> TagsView:
    by_code = {each.code: each for each in _printed_tags(app.collection.kit)}
    return TagsView(tags=list(by_code.values()), paper=app.camera.rig.preferences.paper)


def _printed_tags(kit: Kit) -> Iterator[PrintedTag]:
    for figure in kit.named_figures:
        yield from _listed("Miniatures", figure.label, figure.tags)
    for piece in kit.terrain:
        yield from _listed("Terrain", piece.label, piece.tags)
    for anchor in kit.anchors:
        yield from _listed("Anchors", corner_name(anchor.at, kit.size).capitalize(), [anchor])
    yield from _listed(
        "Not in use", "For a miniature", [tag for each in kit.figures if each.is_blank for tag in each.tags]
    )
    yield from _listed("Not in use", "For terrain", kit.spare_tags)


def _listed(group: str, name: str, tags: Iterable[Tag | Anchor]) -> list[PrintedTag]:
    return [PrintedTag(code=tag.tag, size_mm=tag.size_mm, name=name, group=group) for tag in tags]

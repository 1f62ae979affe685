"""Issues tags and makes their sheets, for the Print step of the set-up."""

from collections import defaultdict
from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import Field

from engine.table.records import Frozen, InputError, Name
from server.app import App
from server.command import SetupCommand
from vision.kit import Kit, KitFigure
from vision.printing.cutouts import cutouts
from vision.printing.issuing import available
from vision.printing.sheets import Paper, pdf_of
from vision.printing.stock import (
    LARGE_COLLECTION,
    SMALL_COLLECTION,
    Batch,
    TagSize,
    new_kit,
    stocked,
    with_strips_for_all,
)

QUEUE = "print queue"


class PrintQueue(Frozen):
    """The tags that have been asked for, and have not been in a PDF yet."""

    format: Literal["tablesight-print/1"] = "tablesight-print/1"
    codes: tuple[int, ...] = ()
    order: str | None = None
    """The last order that was filled."""


class Issued(Frozen):
    codes: list[int]
    sheet: list[int]
    """The codes to print, with any that an earlier order left unprinted."""


class Stock(Frozen):
    """The codes that have been given out."""

    anchors: list[int]
    unused: dict[str, list[int]]
    """By a description of their design."""
    in_use: list[int]
    unprinted: list[int]
    untagged: int
    codes_left: int
    is_large: bool
    is_fresh: bool


class IssueTags(SetupCommand):
    batches: Annotated[tuple[Batch, ...], Field(max_length=20)] = ()
    for_the_untagged_mm: TagSize | None = None
    anchors: bool = False
    order: Name | None = None
    """The order's id, so that it is filled once however often it is sent."""

    def run(self, app: App) -> Issued:
        before, size_mm = app.collection.kit, self.for_the_untagged_mm
        if self.order is None or self.order != app.settings.record(QUEUE, PrintQueue()).order:
            kit = stocked(with_strips_for_all(before, size_mm) if size_mm else before, self.batches)
            anchors = [anchor.tag for anchor in kit.anchors] if self.anchors else []
            queued = {*unprinted(app), *anchors, *(kit.codes - before.codes)}
            app.collection.change_kit(kit)
            app.settings.keep(QUEUE, PrintQueue(codes=tuple(sorted(queued)), order=self.order))
        return Issued(codes=sorted(app.collection.kit.codes - before.codes), sheet=unprinted(app))


def unprinted(app: App) -> list[int]:
    """List the codes in the print queue, anchors first."""
    kit, queued = app.collection.kit, app.settings.record(QUEUE, PrintQueue()).codes
    return [code for code in dict.fromkeys(tag.tag for tag in (*kit.tags, *kit.spare_tags)) if code in queued]


def add_to_print_queue(app: App, codes: Collection[int]) -> None:
    _set_print_queue(app, {*unprinted(app), *codes})


def mark_as_printed(app: App, codes: Collection[int] | None) -> None:
    """Take these codes, or with None all codes, out of the print queue."""
    _set_print_queue(app, set() if codes is None else set(unprinted(app)).difference(codes))


def _set_print_queue(app: App, codes: set[int]) -> None:
    queue = app.settings.record(QUEUE, PrintQueue())
    if codes != set(queue.codes):
        app.settings.keep(QUEUE, queue.model_copy(update={"codes": tuple(sorted(codes))}))


class ForgetTags(SetupCommand):
    """Drops those of these tags that are on no miniature or terrain."""

    codes: tuple[int, ...]

    def run(self, app: App) -> None:
        kit = app.collection.kit
        figures = [each for each in kit.figures if not (each.is_blank and each.tab in self.codes)]
        spare_tags = [tag for tag in kit.spare_tags if tag.tag not in self.codes]
        app.collection.change_kit(kit.changed(figures=figures, spare_tags=spare_tags))


class ChooseCodes(SetupCommand):
    is_large: bool

    def run(self, app: App) -> None:
        kit = app.collection.kit
        if not _has_only_anchors(kit):
            raise InputError("tags have been made with the present codes, and the two kinds cannot be mixed")
        fresh = new_kit(kit.size, LARGE_COLLECTION if self.is_large else SMALL_COLLECTION)
        app.collection.change_kit(kit.changed(dictionary=fresh.dictionary, anchors=fresh.anchors, print_scale=1))


def sheets(kit: Kit, codes: Collection[int] | None, paper: Paper, *, with_board: bool) -> bytes:
    pieces = cutouts(kit, codes)
    if not (pieces or with_board):
        raise InputError("none of those tags is in the collection")
    return pdf_of(pieces, kit.dictionary, paper, with_board=with_board)


def stock(app: App) -> Stock:
    kit, unused = app.collection.kit, defaultdict(list)
    for figure in kit.figures:
        if figure.is_blank and figure.tags:
            unused[_design_of(figure)].append(figure.tags[0].tag)
    for tag in kit.spare_tags:
        unused[f"{tag.size_mm:g} mm terrain tags"].append(tag.tag)
    anchors = [anchor.tag for anchor in kit.anchors]
    return Stock(
        anchors=anchors,
        unused=unused,
        unprinted=unprinted(app),
        in_use=sorted(kit.codes.difference(anchors, *unused.values())),
        untagged=sum(not figure.tags for figure in kit.figures),
        codes_left=len(available(kit.dictionary, kit.codes)),
        is_large=kit.dictionary == LARGE_COLLECTION,
        is_fresh=_has_only_anchors(kit),
    )


def _has_only_anchors(kit: Kit) -> bool:
    return len(kit.codes) == len(kit.anchors)


def _design_of(figure: KitFigure) -> str:
    tag, base = figure.tags[0], figure.base_mm
    if tag.lift_mm:
        return f"{tag.size_mm:g} mm vehicle tags"
    bases = "{:g} x {:g} mm".format(*base) if isinstance(base, tuple) else f"{base:g} mm round"
    bases += " oval" if figure.base_shape else ""
    return f"{'Twin' if len(figure.tags) > 1 else 'One'}-tab strips for {bases} bases, {tag.size_mm:g} mm tags"

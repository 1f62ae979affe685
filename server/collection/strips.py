"""Adjusts a miniature's tags when its base or height changes."""

from engine.table.records import MM_PER_INCH
from vision.kit import Kit, KitFigure, Tag
from vision.printing.fitting import fitted, gap

ISSUED_IDS = ("tab-", "miniature-")
"""The prefixes of the ids of miniatures that were made on the tablet."""


def on_the_tags_of(old: KitFigure, figure: KitFigure) -> KitFigure:
    """Return the figure with the tags of `old`: those on top at its height, and those on a strip clear of its base."""

    def moved(tag: Tag) -> Tag:
        if abs(tag.lift_mm - old.height * MM_PER_INCH) < 1:
            return tag.model_copy(update={"lift_mm": round(figure.height * MM_PER_INCH, 2)})
        is_on_a_strip = gap(tag, old) > 0
        return fitted(tag, figure) if is_on_a_strip and figure.upright_base != old.upright_base else tag

    return figure.model_copy(update={"tags": tuple(map(moved, old.tags))})


def needs_a_new_strip(old: KitFigure, figure: KitFigure) -> bool:
    """Say whether the strip that was printed for `old` is wrong for the figure that now has its tags."""
    return [tag.offset_mm for tag in old.tags] != [tag.offset_mm for tag in figure.tags]


def with_tags_uncovered(kit: Kit, original: Kit) -> Kit:
    """Move out the tags that lie under a base, as earlier releases left them when a base was made larger.

    `original` is the kit before any change on the tablet. Tags that it has on a base were meant to be there.
    """
    on_strips = {each.id for each in original.figures if all(gap(tag, each) for tag in each.tags)}

    def uncovered(figure: KitFigure) -> KitFigure:
        if figure.id not in on_strips and not figure.id.startswith(ISSUED_IDS):
            return figure
        tags = (tag if gap(tag, figure) else fitted(tag, figure) for tag in figure.tags)
        return figure.model_copy(update={"tags": tuple(tags)})

    return kit.changed(figures=[uncovered(figure) for figure in kit.figures])

"""Describes what an import would change, for the player to see first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from engine.play.profiles import can_play
from server.collection.entries import BODY, EntryForm, value_text
from server.collection.merging import by_id
from server.collection.strips import needs_a_new_strip
from vision.kit import KitFigure


@dataclass(frozen=True)
class ImportPlan:
    changes: list[str]
    warnings: list[str]
    summary: str
    """What to say once it is done."""
    apply: Callable[[], None]


def miniature_changes(old: Sequence[KitFigure], new: Sequence[KitFigure], forms: Sequence[EntryForm]) -> Iterator[str]:
    """Yield a line for each miniature that differs: first those that are lost or renamed, and last those added."""
    before, after = (by_id(each for each in figures if not each.is_blank) for figures in (old, new))
    strips = {each.tab: each for each in old if each.tags}
    for figure in (each for each in before.values() if each.id not in after):
        yield f"{_display_name(figure)} is removed."
    kept = [(before[each.id], each) for each in after.values() if each.id in before and each != before[each.id]]
    for was, figure in sorted(kept, key=lambda pair: pair[0].label == pair[1].label):
        details = "; ".join(_differences(was, figure, forms))
        if was.label != figure.label:
            yield f"{_display_name(was)} is overwritten by {figure.label}{f': {details}' if details else ''}."
        elif details:
            yield f"{_display_name(was)}: {details}."
    for figure in (each for each in after.values() if each.id not in before):
        yield f"{_display_name(figure)} is added."
    for figure in after.values():
        if figure.tab in strips and needs_a_new_strip(strips[figure.tab], figure):
            yield f"{_display_name(figure)} will need its strip printed again."


def _display_name(figure: KitFigure) -> str:
    return figure.label if figure.tab is None else f"{figure.label} (tab {figure.tab})"


def _differences(old: KitFigure, new: KitFigure, forms: Sequence[EntryForm]) -> Iterator[str]:
    if old.tab != new.tab:
        yield f"Tab {value_text(old.tab)} → {value_text(new.tab)}"
    for form in forms:
        has_a_profile = form is forms[0] or can_play(old, form.rules) or can_play(new, form.rules)
        for was, now in list(zip(form.controls(old), form.controls(new), strict=True))[1:] if has_a_profile else ():
            is_shared = now.field == "side" or now.group == BODY
            is_implied = now.field == "length_mm" and not isinstance(new.base_mm, tuple)
            if was.value != now.value and not is_implied and (form is forms[0] or not is_shared):
                game = "" if is_shared or len(forms) == 1 else f" in {form.rules.title}"
                yield f"{now.label}{game} {value_text(was.value)} → {value_text(now.value)}"

"""Finds an installed font for each letter of a text."""

import struct
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from reportlab import rl_config
from reportlab.pdfbase.ttfonts import TTFError, TTFontFile

USUAL = ("DejaVuSans.ttf", "Vera.ttf")
USUAL_BOLD = ("DejaVuSans-Bold.ttf", "VeraBd.ttf")
"""Vera comes with ReportLab, so it is always there."""
MAX_NAMED = 6


class Run(NamedTuple):
    """A part of a text that is set in one font."""

    font: Path
    text: str


def runs(text: str, *, is_bold: bool = False) -> list[Run]:
    """Split a line by font. A letter that no font has loses its accent, or else becomes a question mark."""
    letters = (_set_letter(letter, is_bold) or Run(usual_font(is_bold=is_bold), "?") for letter in _letters(text))
    return [Run(font, "".join(each.text for each in run)) for font, run in groupby(letters, lambda each: each.font)]


def missing_letters_warning(texts: Iterable[str]) -> str | None:
    """Say which letters of the texts would be printed as question marks, if any would."""
    missing = [each for each in dict.fromkeys(_letters("".join(texts))) if not _set_letter(each, is_bold=False)]
    if not missing:
        return None
    named = ", ".join(f"U+{ord(each):04X}" for each in missing[:MAX_NAMED]) + (", …" if missing[MAX_NAMED:] else "")
    return f'No installed font has some letters ({named}), so they print as "?". Install one, and restart Tablesight.'


def usual_font(*, is_bold: bool = False) -> Path:
    return _installed_fonts(is_bold)[0]


def _letters(text: str) -> list[str]:
    """List a line's letters with their accents joined on, and without the characters that are not seen."""
    letters = (" " if each.isspace() else each for each in unicodedata.normalize("NFC", text))
    return [each for each in letters if unicodedata.category(each) not in ("Cc", "Cf")]


@lru_cache(maxsize=4096)
def _set_letter(letter: str, is_bold: bool) -> Run | None:
    forms = letter, unicodedata.normalize("NFKD", letter)[0]
    found = (Run(font, form) for form in forms for font in _installed_fonts(is_bold) if ord(form) in _codes_in(font))
    return next(found, None)


@cache
def _installed_fonts(is_bold: bool) -> list[Path]:
    """List the TrueType fonts: the usual ones first, and then the plainest."""
    paths = {path for folder in rl_config.TTFSearchPath for path in Path(folder).rglob("*.[tT][tT][fFcC]")}
    usual = USUAL_BOLD if is_bold else USUAL

    def rank(path: Path) -> tuple[int, bool, bool, int, Path]:
        is_styled = any(style in path.stem for style in ("Bold", "Italic", "Oblique", "Light", "Mono"))
        place = usual.index(path.name) if path.name in usual else len(usual)
        return place, is_styled, "Sans" not in path.stem, len(path.stem), path

    return sorted(paths, key=rank)


@cache
def _codes_in(font: Path) -> frozenset[int]:
    """Return the code points that a font has. It has none if it is damaged, or cannot be put in a PDF."""
    try:
        return frozenset(code for code, glyph in TTFontFile(str(font)).charToGlyph.items() if glyph)
    except (TTFError, OSError, struct.error, LookupError, ValueError):
        return frozenset()

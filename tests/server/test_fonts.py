"""Names in any alphabet, on paper and in pictures."""

from contextlib import closing

import numpy as np
import pypdfium2
import pytest

from engine.play.forms import Printout, Section
from server.formats.printouts import pdf_of
from server.replays.text import label
from tests.support.scenes import kit_fields, tower
from vision.printing import fonts

UNASSIGNED = "\U0003fff0"
NAMES = "Żółć Łoś", "Ωμέγα", "Жанна"


def text_of(pdf):
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        return " ".join(page.get_textpage().get_text_bounded() for page in document)


def sheet_for(*names):
    section = Section(title="Crew", columns={"Name": 1}, rows=tuple((name,) for name in names))
    return text_of(pdf_of(Printout(title="Roster", lines=(), sections=(section,)), "a4"))


@pytest.fixture
def vera_first(monkeypatch):
    """Make the usual font one that has little but Latin, so that other letters need another."""

    def forget():
        for cached in (fonts._installed_fonts, fonts._set_letter, label):
            cached.cache_clear()

    monkeypatch.setattr(fonts, "USUAL", ("Vera.ttf",))
    forget()
    yield
    forget()


def test_letters_that_the_usual_font_lacks_come_from_another(vera_first, run, saved, tmp_path):
    kit = kit_fields([], [tower(50 + number, 3, name=name) for number, name in enumerate(NAMES)])
    result = run("print", saved("kit.json", kit), "--out", tmp_path / "tags.pdf")

    assert [each.font.name for each in fonts.runs("aЖ")] == ["Vera.ttf", "DejaVuSans.ttf"]
    for text in (text_of((tmp_path / "tags.pdf").read_bytes()), sheet_for(*NAMES)):
        assert all(name in text for name in NAMES)
        assert "No installed font" not in text + result.output
    assert not np.array_equal(*(label(letter, 20, (255, 255, 255), is_bold=False) for letter in "ЖЯ"))


def test_a_letter_that_no_font_has_is_named_before_it_is_printed(run, saved, tmp_path):
    kit = kit_fields([], [tower(50, 3, name=f"A{UNASSIGNED}")])
    result = run("print", saved("kit.json", kit), "--out", tmp_path / "tags.pdf")

    for text in (result.stderr, text_of((tmp_path / "tags.pdf").read_bytes()), sheet_for(UNASSIGNED)):
        assert "No installed font has some letters (U+3FFF0)" in text

"""Decoding users' files."""

import pytest

from engine.table.records import InputError
from server.formats.decoding import text_of

NAMES = (
    "Vex",
    "Zoë",
    "Éloïse d\N{RIGHT SINGLE QUOTATION MARK}Arc",
    "“CAFÉ”",
    "ÀÉÎÕÜ",
    "SÃO",
    "Иван",
    "山田太郎",
    "Bot 🤖",
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_short_and_long_files_are_read_in_every_documented_encoding(encoding):
    for name in NAMES:
        if name.encode(encoding, "replace").decode(encoding) == name:
            for text in (f"Name;Speed\r\n{name};4\r\n", "Name,Speed\n" + "Raider,4\n" * 400 + f"{name},4\n"):
                assert text_of(text.encode(encoding), "CSV") == text


@pytest.mark.parametrize(("name", "encoding"), [("Zoë", "utf-8"), ("Émile", "utf-8"), ("Vex", "utf-8-sig")])
def test_a_stray_byte_in_utf_8_is_refused_with_its_line(name, encoding):
    with pytest.raises(InputError, match="line 3 has a character that is not in UTF-8"):
        text_of(f"Name\n{name}\n".encode(encoding) + "René\n".encode("cp1252"), "CSV")


@pytest.mark.parametrize("name", ["Иван", "★", "£5", "½"])
def test_utf_8_is_never_taken_for_windows_1252(name):
    for text in (name, f"name\r\n{name}\r\n", f"name,side,speed\r\n{name},player,4\r\nBob,enemy,5\r\n"):
        assert text_of(text.encode(), "CSV") == text

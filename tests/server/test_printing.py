from collections import Counter
from contextlib import closing

import pypdfium2
import pytest

from tests.support.paper import pages_of, sides_of, tags_on
from tests.support.scenes import kit_fields, tag, tower, trooper
from vision.kit import Kit

ODD_ONES = [
    trooper(10, name='<b>Zoë "Ace"</b> 王'),
    {
        "id": "tank",
        "side": "enemy",
        "base_mm": [60, 100],
        "tags": [tag(11, 22, lift_mm=30), tag(12, 9, 40, 0, turn=30)],
    },
    {"id": "on-the-base", "side": "enemy", "base_mm": 60, "tags": [tag(13, 12)]},
    {"id": "dragon", "side": "enemy", "tags": [tag(14, 15, -120), tag(15, 15, 120)]},
    {"id": "untagged", "side": "player"},
]


def test_any_kit_is_printed_whole(run, saved, tmp_path):
    fields = kit_fields(ODD_ONES, [tower(50, 3, name="=1+1")])
    fields["anchors"] += [{"tag": 4, "size_mm": 30, "at": [10, 1]}]
    fields["anchors"][1] |= {"heading": 45}
    kit, out = Kit.model_validate(fields), tmp_path / "tags.pdf"
    assert run("print", saved("kit.json", fields), "--out", out, "--paper", "Letter").exit_code == 0
    found = [each for page in pages_of(out.read_bytes()) for each in tags_on(page, kit.dictionary)]
    assert Counter(code for code, _ in found) == Counter(each.tag for each in kit.tags)
    for code, corners in found:
        assert sides_of(corners) == pytest.approx(next(each.size_mm for each in kit.tags if each.tag == code), abs=0.2)
    with closing(pypdfium2.PdfDocument(out.read_bytes())) as document:
        words = " ".join(page.get_textpage().get_text_bounded() for page in document)
    assert all(each in words for each in ("0 · near left", "50 =1+1", '<b>Zoë "', "11 tank"))


def test_what_cannot_be_printed_is_named_and_nothing_is_overwritten(refusal, saved, tmp_path):
    kit = saved("kit.json", kit_fields([{"id": "titan", "side": "enemy", "tags": [tag(9, 200)]}]))
    assert "kit.json: tag 9 is 200 mm wide" in refusal("print", kit, "--out", tmp_path / "tags.pdf")
    assert "would overwrite the kit" in refusal("print", kit, "--out", kit)
    assert "cannot be written" in refusal(
        "print", saved("plain.json", kit_fields()), "--out", tmp_path / "no" / "tags.pdf"
    )
    assert not (tmp_path / "tags.pdf").exists()


@pytest.mark.parametrize("code", [0, 10, 50], ids=["anchor", "strip", "terrain"])
def test_one_piece_is_printed_again_alone(run, saved, tmp_path, running, code):
    kit, out = running.session.kit, tmp_path / "tag.pdf"
    assert run("print", saved("kit.json", kit.as_json()), "--out", out, "--tag", code).exit_code == 0
    (listed,) = [each for each in running.client.get("/api/views/tags").json["tags"] if each["code"] == code]
    with running.client.get(f"/api/files/tablesight-tags.pdf?tags={code}") as response:
        assert response.data == out.read_bytes()

    (page,) = pages_of(out.read_bytes())
    found, own = tags_on(page, kit.dictionary), [each for each in kit.tags if each.tag == code]
    assert [each for each, _ in found] == [code] * len(own)
    assert listed["size_mm"] == own[0].size_mm
    assert sides_of(found[0][1]) == pytest.approx(own[0].size_mm, abs=0.2)


def test_a_tag_that_the_kit_lacks_is_refused(refusal, saved, tmp_path):
    kit = saved("kit.json", kit_fields())
    assert "kit.json: it has no tag 99" in refusal("print", kit, "--out", tmp_path / "tag.pdf", "--tag", 99)

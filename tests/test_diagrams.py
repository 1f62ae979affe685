from pathlib import Path

import pytest

from docs.diagrams import FOLDER, SITUATIONS, diagram, verdict_of


@pytest.mark.parametrize("situation", SITUATIONS, ids=lambda each: each.path.stem)
def test_the_manual_gives_each_diagram_the_verdict_that_its_game_does(situation):
    page = (Path(__file__).parent.parent / "docs" / f"{situation.game}.md").read_text()
    (row,) = (line for line in page.splitlines() if situation.path.name in line)
    assert f"**{verdict_of(situation.measured()).capitalize()}.**" in row


def test_the_diagrams_can_be_drawn_again_and_none_is_left_over():
    assert diagram(SITUATIONS[0]).size == (840, 280)
    assert set(FOLDER.iterdir()) == {each.path for each in SITUATIONS}

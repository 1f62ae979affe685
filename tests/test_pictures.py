import re
from pathlib import Path

from docs.diagrams import SITUATIONS
from docs.pictures import FOLDER, SCENES

ROOT = Path(__file__).parent.parent


def test_the_pictures_that_the_docs_show_are_those_that_are_kept_and_those_that_the_target_makes():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    shown = {page.parent / path for page in pages for path in re.findall(r"!\[[^]]+]\((.+?)\)", page.read_text())}
    made = {FOLDER / name for names in SCENES for name in names} | {each.path for each in SITUATIONS}
    assert shown == made
    assert set(FOLDER.rglob("[!.]*.*")) == made


def test_the_animation_is_small_enough_for_a_readme():
    assert (FOLDER / "battle.gif").stat().st_size < 1_500_000

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from server.cli import main

ROOT = Path(__file__).parent.parent


def test_the_example_prints_what_the_readme_shows(monkeypatch):
    command, shown = re.search(
        r"```console\n\$ tablesight (.*?)\n(.*?)```", (ROOT / "README.md").read_text(), re.S
    ).groups()
    monkeypatch.chdir(ROOT)
    assert CliRunner().invoke(main, shlex.split(command)).output == shown


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"]\(([^)#:]+)[)#]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []

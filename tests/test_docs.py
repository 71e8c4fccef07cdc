"""The manual's examples run, and it leaves nothing out."""

import re
from pathlib import Path

import pytest

import covey
from covey.cli.main import COMMANDS
from covey.cli.main import covey as group

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text("utf-8")
FRAMEWORKS = ("langchain_core", "llama_index", "haystack", "pyterrier")


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def cases():
    """Each page's examples, and apart from them each that needs a framework."""
    for page in filter(examples, PAGES):
        plain = [code for code in examples(page) if not any(name in code for name in FRAMEWORKS)]
        yield pytest.param(plain, None, id=page.name)
        for name in FRAMEWORKS:
            if own := [code for code in examples(page) if name in code]:
                yield pytest.param(plain + own, name, id=f"{page.name}-{name}")


@pytest.mark.parametrize(("blocks", "framework"), list(cases()))
def test_the_examples_run(blocks, framework, tmp_path, monkeypatch, capsys):
    if framework:
        pytest.importorskip(framework)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks), {})
    assert not capsys.readouterr().err


def test_the_readmes_example_finds_both_senses(capsys):
    exec(examples(PAGES[0])[0], {})
    assert sorted(capsys.readouterr().out.splitlines()) == [
        "cars ['Jaguar car dealers', 'Used Jaguar cars']",
        "wild cat ['Jaguar, a wild cat', 'Wild cats: the jaguar']",
    ]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_documented(name):
    (row,) = [line for line in REFERENCE.splitlines() if line.startswith(f"| `covey {name}")]
    shared = {*covey.Options.model_fields, "id", "title", "text", "url"}
    for parameter in group.get_command(None, name).params:
        flag = max(parameter.opts, key=len)
        if flag.startswith("--") and flag[2:].replace("-", "_") not in shared:
            assert f"`{flag}`" in row


def test_every_option_is_documented():
    assert [name for name in covey.Options.model_fields if f"`{name}`" not in REFERENCE] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []

"""Imports flow one way."""

import re
from pathlib import Path

import pytest

import covey

PACKAGE = Path(covey.__file__).parent
LAYERS = [
    {"_lazy", "errors", "documents", "hosts", "limits", "text"},
    {"records", "options"},
    {"encoders", "readers"},
    {"indexer", "retrieval", "clustering"},
    {"search", "export", "demo"},
    {"index"},
    {"evaluation", "integrations", "webui"},
    {"cli", "__main__"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def imported(part):
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    source = "\n".join(file.read_text("utf-8") for file in files)
    return set(re.findall(r"from covey(?:\.| import )(\w+)", source)) & DEPTH.keys()


def test_every_part_has_a_layer():
    parts = {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    }
    assert parts == {*DEPTH, "__init__"}


@pytest.mark.parametrize("part", sorted(DEPTH))
def test_no_part_imports_from_a_later_layer(part):
    assert [other for other in imported(part) if DEPTH[other] > DEPTH[part]] == []


def test_clustering_and_the_engines_know_nothing_of_each_other():
    assert not imported("clustering") & {"indexer", "retrieval"}
    assert "clustering" not in imported("indexer") | imported("retrieval")
    assert "retrieval" not in imported("indexer")

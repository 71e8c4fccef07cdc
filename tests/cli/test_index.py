import json

import pytest

from covey import Index
from covey.cli.main import main
from tests.indexing import records, texts, write_jsonl


@pytest.fixture
def covey(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_jsonl(tmp_path / "notes/a.jsonl", records(x="ant", y="bee"))
    write_jsonl(tmp_path / "notes/b.jsonl", records(x="cow"))

    def covey(*arguments):
        return main([*arguments, "--index", "ix"]), *capsys.readouterr()

    return covey


def test_index_says_what_it_did(covey):
    status, out, err = covey("index", "notes")
    assert (status, out) == (0, "")
    assert "2 read" in err
    assert "3 added" in err
    assert "2 unchanged" in covey("index", "notes")[2]


def test_broken_files_are_named_and_the_rest_is_indexed(covey, tmp_path):
    (tmp_path / "notes/broken.pdf").write_text("not a PDF")
    for number in range(25):
        (tmp_path / f"notes/{number}.png").touch()
    status, _, err = covey("index", "notes")
    assert status == 1
    assert all(part in err for part in ("broken.pdf", "And 20 more", "3 added", "1 problem"))


def test_indexing_nothing_is_an_error(covey, tmp_path):
    (tmp_path / "empty").mkdir()
    assert covey("index", "empty")[0] == 2


def test_standard_input_is_indexed(run, tmp_path):
    done = run("index", "-", "--index", "ix", stdin='{"text": "ant"}\n{"text": "bee"}\n')
    assert done.returncode == 0
    assert texts(Index(tmp_path / "ix")) == ["ant", "bee"]


def test_info(covey, tmp_path):
    covey("index", "notes", "--language", "en")
    assert f"3  {tmp_path / 'notes'}" in covey("info")[1]
    about = json.loads(covey("info", "--format", "json")[1])
    expected = {"documents": 3, "language": "en", "encoder": "static", "format": 1}
    assert about.items() >= expected.items()


def test_remove(covey):
    covey("index", "notes")
    status, _, err = covey("remove", "--id", "x")
    assert (status, "a.jsonl" in err, "b.jsonl" in err) == (2, True, True)
    assert covey("remove")[0] == covey("remove", "--id", "z")[0] == 2
    assert covey("remove", "notes/a.jsonl", "--id", "x", "--id", "z")[0] == 1
    assert covey("remove", "notes/b.jsonl")[0] == 0
    assert texts(Index("ix")) == ["bee"]


@pytest.mark.parametrize("arguments", [["info"], ["remove", "notes"], ["index", "mistyped"]])
def test_a_mistyped_path_makes_nothing(covey, tmp_path, arguments):
    status, _, err = covey(*arguments)
    assert (status, err.count("\n")) == (2, 1)
    assert not (tmp_path / "ix").exists()

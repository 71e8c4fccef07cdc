import csv
import io
import json

import pytest

from covey.cli.main import main
from tests.clustering.samples import JAGUAR


@pytest.fixture
def covey(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [json.dumps({"id": f"d{i}", "text": text}) for i, text in enumerate(JAGUAR)]
    (tmp_path / "results.jsonl").write_text("\n".join(rows))
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_cluster_prints_a_tree(covey):
    status, out, _ = covey("cluster results.jsonl --query jaguar")
    assert status == 0
    assert out.startswith("26 results for 'jaguar' in 4 clusters")
    assert "Mac OS X" in out


def test_cluster_takes_a_pipe_a_line_a_result(run):
    done = run(
        "cluster", "-", "--query", "jaguar", "--format", "json", "--k", 2, stdin="\n".join(JAGUAR)
    )
    found = json.loads(done.stdout)
    assert [result["snippet"] for result in found["results"]] == JAGUAR
    assert len(found["clusters"]) == 2


def test_search_gives_the_same_shape_and_suggests_a_spelling(covey):
    covey("index results.jsonl --index made")
    found = json.loads(covey("search jaguar panthera --index made --format json")[1])
    assert set(found["results"][0]) >= {"id", "title", "url", "snippet", "score", "fields"}
    assert len(found["clusters"]) == 4
    assert "Did you mean: jaguar" in covey("search jagaur --index made")[2]


@pytest.mark.parametrize("command", ["search jaguar", "serve --port 0"])
def test_field_flags_are_refused_for_an_index_that_covey_made(covey, command):
    covey("index results.jsonl --index made")
    status, out, err = covey(f"{command} --index made --text body --title name")
    assert (status, out) == (2, "")
    assert "Leave out --text, --title" in err


def test_text_stays_text_in_a_spreadsheet_and_on_a_terminal(covey, tmp_path):
    (tmp_path / "odd.jsonl").write_text(json.dumps({"title": "=1+1\x1b[2J[red]", "text": "@x"}))
    (row,) = csv.DictReader(io.StringIO(covey("cluster odd.jsonl --format csv")[1]))
    assert (row["title"][:5], row["snippet"], row["label"]) == ("'=1+1", "'@x", "Other")
    assert "=1+1 [2J[red]" in covey("cluster odd.jsonl")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cluster missing.csv", "missing.csv"),
        ("cluster results.jsonl --k 0", "Bad k"),
        ("cluster results.jsonl --method best", "'hac', 'kmeans'"),
        ("cluster results.jsonl --text body", "body"),
        ("search x --index nowhere", "no index at"),
    ],
)
def test_bad_input_gets_one_line(covey, tmp_path, line, cause):
    status, out, err = covey(line)
    assert (status, out) == (2, "")
    assert cause in err
    assert err.count("\n") == 1
    assert not (tmp_path / "nowhere").exists()

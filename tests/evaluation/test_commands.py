import csv
import io
import json
from pathlib import Path

import pytest

from covey.cli.main import main


@pytest.fixture
def covey(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def covey(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    return covey


def test_the_json_shape(run, table):
    configs = ["--config", "default", "--config", "km:method=kmeans,k=2"]
    done = run("evaluate", table, *configs, "--format", "json")
    assert (done.returncode, done.stderr) == (0, "")
    data = json.loads(done.stdout)
    assert list(data["sets"]["mine.csv"]) == ["default", "km"]
    assert list(data["baselines"]["mine.csv"]) == ["one-cluster", "singletons"]
    default, km = data["sets"]["mine.csv"].values()
    assert default["mean"]["ari"] > 0.8 > km["mean"]["ari"]
    assert [query["clusters"] for query in km["queries"]] == [2] * 6


def test_a_configurations_own_cut_overrides_the_shared_one(covey, table):
    configs = ["--config", "default", "--config", "own:select=auto"]
    out = covey("evaluate", table, "--k", 1, *configs, "--format", "json")[1]
    default, own = json.loads(out)["sets"]["mine.csv"].values()
    assert default["mean"]["clusters"] == 1 < own["mean"]["clusters"]


@pytest.mark.parametrize("form", ["table", "csv", "html"])
def test_every_format_has_the_baselines(covey, table, form):
    status, out, _ = covey("evaluate", table, "--format", form, "--worst", 0)
    assert status == 0
    assert all(name in out for name in ("default", "one-cluster", "singletons"))
    covey("evaluate", table, "--output", f"new/out.{form}", "--worst", 0)
    assert Path(f"new/out.{form}").read_bytes().decode() == out


def test_a_query_is_no_formula_in_csv(covey, table):
    table.write_text(table.read_text().replace("\npuma", "\n=puma"))
    rows = list(csv.DictReader(io.StringIO(covey("evaluate", table, "--format", "csv")[1])))
    assert "'=puma" in {row["query"] for row in rows}
    assert [row["row"] for row in rows[:6]] == ["mean", "low", "high", "difference", "p", "query"]


def test_a_saved_run_scores_the_same(covey, table):
    covey("evaluate", table, "--k", 3, "--save-run", "{config}-{set}.jsonl")
    again = ["--config", "k=3", "--run", "default-{set}.jsonl", "--format", "json"]
    ours, saved = json.loads(covey("evaluate", table, *again)[1])["sets"]["mine.csv"].values()
    assert saved["mean"].items() < ours["mean"].items()


def test_real_retrieval_names_the_query_that_finds_nothing(covey, index):
    Path("q.txt").write_text("puma\nzebra\n")
    flags = ["--index", index.location, "--queries", "q.txt", "--label", "sense"]
    status, out, err = covey("evaluate", *flags, "--format", "json")
    assert status == 1
    assert "zebra" in err
    assert 0.4 < json.loads(out)["sets"]["q.txt"]["default"]["mean"]["ari"] <= 0.5


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--config kmeans", "Write it like"),
        ("--config a:colour=red", "Unknown option"),
        ("--config a:k=2,k=3", "twice"),
        ("--config a:k=2 --config a:k=3", "named 'a'"),
        ("--config a: --config b: --save-run run.jsonl", "its own file"),
        ("--output mine.csv", "an input"),
        ("--index somewhere", "all of --index"),
        ("--at 0", "1 or more"),
        ("missing.csv", "missing.csv"),
    ],
)
def test_a_mistake_is_one_line(covey, table, flags, message):
    status, out, err = covey("evaluate", table, *flags.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_the_hypothesis_ends_in_a_verdict(covey, collection):
    status, out, _ = covey("hypothesis", collection, "--plot", "plot.png")
    assert status == 0
    assert out.splitlines()[-1].startswith("Verdict: yes (p = 0.0005).")
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_hypothesis_on_an_index_with_other_judgements(covey, collection, index):
    Path("qrels.txt").write_text("".join(f"q{n // 32} 0 {n} 1\n" for n in range(0, 192, 5)))
    flags = ["--index", index.location, "--qrels", "qrels.txt", "--format", "json"]
    data = json.loads(covey("hypothesis", collection, *flags)[1])
    assert (data["verdict"], len(data["tested"])) == ("no", 6)


def test_a_folder_that_is_no_collection(covey, tmp_path):
    status, _, err = covey("hypothesis", tmp_path)
    assert status == 2
    assert "no qrels file" in err

import dataclasses

import pytest

import covey
from covey.evaluation import Group, Topic, as_html, evaluate, read_topics, subtopic_recall


def groups(*indices):
    return [Group(indices=each) for each in indices]


def scored(topics, run, **settings):
    return evaluate({"set": topics}, {}, runs={"tool": {"set": run}}, **settings)


def topic(key="1", gold=(["a"], ["a"], ["b"], ["b"])):
    return Topic(key, "query", ["text"] * len(gold), gold)


def test_overlaps_other_unjudged_and_multiply_judged_results():
    gold = [["a"], ["a", "b"], [], ["b"], ["b"], ["c"], ["c"]]
    evaluation = scored([topic(gold=gold)], {"1": groups([0, 1, 2], [1, 3, 4])})
    (outcome,) = evaluation.outcomes["set"]["tool"]
    assert (outcome.measures["precision"], outcome.measures["recall"]) == (1, 2 / 3)
    assert outcome.measures["other"] == pytest.approx(2 / 7)
    assert [group["purity"] for group in outcome.to_dict()["groups"]] == [1, 1]


def test_a_missing_query_scores_zero_and_is_named():
    evaluation = scored([topic("1"), topic("2")], {"1": groups([0, 1], [2, 3])})
    assert evaluation.summary("tool").mean["ari"] == 0.5
    assert evaluation.to_dict()["sets"]["set"]["tool"]["failed"] == ["2"]
    assert evaluation.problems == ['set, query 2 "query": tool scores 0. The run lacks it.']


def test_a_query_that_raises_or_finds_nothing_stays_in_the_mean(table):
    def broken(*_):
        raise RuntimeError("out of luck")

    good, bad, *_ = read_topics(table)
    topics = [good, dataclasses.replace(bad, cluster=broken), Topic("3", "nothing", [], [])]
    evaluation = evaluate({"set": topics})
    first = evaluation.outcomes["set"]["default"][0].measures
    assert first["ari"] > 0.8
    assert evaluation.summary("default").mean["ari"] == pytest.approx(first["ari"] / 3)
    assert evaluation.summary("default").mean["rss"] == first["rss"]
    assert "out of luck" in evaluation.problems[0]
    assert "no results" in evaluation.problems[1]


def test_a_query_without_labels_is_left_out_and_named():
    evaluation = scored([topic("1"), topic("2", [[], []])], {"1": groups([0, 1], [2, 3]), "9": []})
    assert evaluation.summary("tool").mean["ari"] == 1
    assert "query 2" in evaluation.problems[0]
    assert evaluation.problems[1].endswith("run tool: 9.")


def test_subtopic_recall_is_that_of_the_diversified_list(rows):
    own = sorted(rows[:32], key=lambda row: row["label"])
    gold = [[row["label"]] for row in own]
    found = covey.cluster(own, "jaguar", k=3)
    for at in (1, 2, 3, 9):
        mean = evaluate({"s": [Topic("1", "jaguar", own, gold)]}, {"c": {"k": 3}}, at=at)
        mean = mean.summary("c").mean
        diversified = [[row["label"]] for row in found.diversified()]
        assert mean["subtopic_recall"] == subtopic_recall(diversified, at)
        assert mean["ranking_recall"] == subtopic_recall(gold, at)


def test_configurations_are_compared_in_pairs(table):
    evaluation = evaluate({"mine": read_topics(table)}, {"four": {"k": 4}, "two": {"k": 2}})
    assert evaluation.systems == ["four", "two", "one-cluster", "singletons"]
    two = evaluation.summary("two")
    assert two.interval["ari"][0] <= two.mean["ari"] <= two.interval["ari"][1]
    assert two.difference["ari"] < 0
    assert two.p["ari"] == pytest.approx(2 / 2**6, abs=0.01)  # it loses on all six queries
    assert evaluation.summary("two", against="two").p["ari"] == 1
    assert evaluation.summary("singletons").mean["purity"] == 1
    assert evaluation.summary("one-cluster").mean["recall"] == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: scored([topic()], {"1": groups([4])}), "Count results from 0"),
        (lambda: scored([topic()], {"7": []}), "none of the topics"),
        (lambda: evaluate([topic()]), "by name"),
        (lambda: evaluate({"s": [topic(gold=[[]])]}), "nothing to score"),
        (lambda: evaluate({"s": [topic()]}, {"c": {"k": 0}}), "Configuration 'c'"),
        (lambda: evaluate({"s": [topic()]}, {"singletons": {}}), "another name"),
        (lambda: topic(gold=["cars"]), "a list of subtopics"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(covey.CoveyError, match=message):
        call()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("config", [{}, {"method": "kmeans", "k": 3}])
def test_the_report_draws_the_worst_queries_and_escapes_all_text(rows, config):
    text = "<script>$\\frac{$ 猫 \ud800"
    results = [f"{row['text']} {text}" for row in rows[:32]]
    topics = [
        Topic("1", text, results, [[text + row["label"]] for row in rows[:32]]),
        Topic("2", "empty", ["", "!"], [["a"], ["a"]]),
        Topic("3", "alone", ["one result"], [["a"]]),
    ]
    page = as_html(evaluate({text: topics}, {text: config}))
    assert page.encode().count(b'src="data:image/png') == page.count("src=") == 3
    assert "<script" not in page
    assert all(part in page for part in ("&lt;script&gt;", "猫", "one-cluster", "Gold groups"))

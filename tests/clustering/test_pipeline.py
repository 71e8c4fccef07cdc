import json
import math
import random
import subprocess
import sys
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import covey
from covey.clustering import excerpts, lexicon, views
from tests.clustering.samples import GOLD, JAGUAR, SENSES, groups, placed

FOUND = covey.cluster(JAGUAR, "jaguar")


@dataclass(slots=True)
class Row:
    body: str


@pytest.mark.parametrize(
    "results",
    [
        (text for text in JAGUAR),
        [{" Snippet": text, "title": None, "id": math.nan} for text in JAGUAR],
        [{"content": text.split(" ", 1), "url": 7} for text in JAGUAR],
        [SimpleNamespace(text=text) for text in JAGUAR],
        [Row(text) for text in JAGUAR],
        pd.DataFrame({"text": JAGUAR, "title": pd.NA}),
        pd.Series(JAGUAR),
        [(Row(text), 0.5) for text in JAGUAR],
        [{"_id": 1, "_source": {"body": text}} for text in JAGUAR],
    ],
)
def test_results_come_in_any_shape(results):
    assert covey.cluster(results, "jaguar").assignments.tolist() == FOUND.assignments.tolist()


def test_fields_can_be_named_and_the_callers_objects_come_back():
    results = [{"review": text, "text": "ignored"} for text in JAGUAR]
    found = covey.cluster(results, "jaguar", fields={"text": "review"})
    assert found.clusters[0].documents[0] is results[FOUND.clusters[0].indices[0]]


@pytest.mark.parametrize(
    ("results", "fields", "message"),
    [
        ("one string", None, "Expected a list of results, but got one str"),
        ([{"a": "x", "b": "y"}], None, "no text field|keys found are: a, b"),
        ([{"text": "x"}], {"text": "abstract"}, 'No result has a field "abstract"'),
        (["x"], {"colour": "x"}, "id, title, text, url"),
    ],
)
def test_unusable_results_are_explained(results, fields, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.cluster(results, fields=fields)


def test_the_largest_clusters_come_first_and_members_keep_their_rank():
    assert [len(group) for group in FOUND.clusters] == [8, 7, 6, 5]
    assert all(group.indices == sorted(group.indices) for group in FOUND.clusters)


def test_diversified_covers_every_sense_first():
    found = covey.cluster([text for texts in SENSES.values() for text in texts], "jaguar")
    assert found.diversified(4) == [texts[0] for texts in SENSES.values()]


def test_gather_clusters_a_part_afresh_and_keeps_positions():
    part = FOUND.gather(FOUND.clusters[:2])
    assert sorted(g.indices for g in part.clusters) == sorted(g.indices for g in FOUND.clusters[:2])
    assert len(part.to_dict()["results"]) == 15
    with pytest.raises(covey.CoveyError, match="encoder cannot change"):
        FOUND.gather(FOUND.clusters, encoder="tf")


def test_it_shows_itself_as_data_text_and_safe_html():
    found = covey.cluster([{"text": f"<script>{t}", "n": np.int64(1)} for t in JAGUAR], "jaguar")
    data = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert data["results"][0]["fields"] == {"n": 1}
    assert data["clusters"][0]["indices"] == found.clusters[0].indices
    assert repr(found).startswith("26 results for 'jaguar' in 4 clusters\n     8  ")
    assert "<script>" not in found._repr_html_()


def test_the_views_cover_every_result():
    leaves, branches = views.dendrogram(FOUND)
    assert sorted(leaves) == sorted(views.scatter(FOUND)) == placed(FOUND)
    assert len(branches) == len(JAGUAR) - 1
    assert min(views.silhouettes(FOUND).values()) > 0
    assert {GOLD[i] for i in views.similar(FOUND, 0, 3)} == {GOLD[0]}


def test_a_huge_document_is_read_in_a_few_places_and_placed_by_them():
    filler = "It was then that they said so to all of us. " * 60_000
    huge = filler + " ".join(SENSES["cats"][:3]) + filler + " ".join(SENSES["cats"][3:])
    assert len(excerpts.excerpt("", huge, ["jaguar"])[1]) < 2_000
    found = covey.cluster([*JAGUAR, huge], "jaguar")
    assert found.assignments[-1] == found.assignments[GOLD.index("cats")]


def _many(senses, size):
    rng = random.Random(0)
    truth = [number % len(senses) for number in range(size)]
    return [" ".join(rng.choices(senses[sense], k=9)) for sense in truth], truth


def test_many_results_are_clustered_from_a_sample():
    results, truth = _many([" ".join(texts).split() for texts in SENSES.values()], 4_000)
    found = covey.cluster(results, "jaguar")
    assert found.space.similarity.shape[0] < 1_000
    assert adjusted_rand_score(truth, found.assignments) > 0.8
    assert placed(found.clusters[0].split()) == found.clusters[0].indices


@pytest.mark.parametrize(("senses", "size"), [(2, 10), (2, 100), (20, 100), (20, 1_000)])
def test_the_cut_needs_no_scale(senses, size):
    rng = random.Random(0)
    words = [["".join(rng.choices("bdgkmpstaeiou", k=7)) for _ in range(12)] for _ in range(senses)]
    results, truth = _many(words, size)
    assert adjusted_rand_score(truth, covey.cluster(results).assignments) > 0.9


def test_words_that_fight_for_the_lexicons_slots_change_nothing(monkeypatch):
    monkeypatch.setattr(lexicon, "SLOT_BITS", 2)
    for _ in range(2):
        assert covey.cluster(JAGUAR, "jaguar").to_dict() == FOUND.to_dict()


GUEST = """
import json, logging, random, sys, warnings
filters, state = list(warnings.filters), random.getstate()
import covey
assert not {"numpy", "pydantic"} & set(sys.modules)
cluster = covey.cluster
import numpy, threadpoolctl
threads, seed = threadpoolctl.threadpool_info(), numpy.random.get_state()[1].tolist()
found = cluster(json.load(sys.stdin), "jaguar")
assert not {"whoosh", "flask", "torch", "sklearn", "wordllama"} & set(sys.modules)
assert (filters, state) == (warnings.filters, random.getstate()) and not logging.root.handlers
assert (threads, seed) == (threadpoolctl.threadpool_info(), numpy.random.get_state()[1].tolist())
print(json.dumps(found.to_dict()))
"""


def test_another_process_gets_the_same_result_and_is_left_as_it_was():
    done = subprocess.run(
        [sys.executable, "-c", GUEST], input=json.dumps(JAGUAR), capture_output=True, text=True
    )
    assert done.stderr == ""
    assert json.loads(done.stdout) == FOUND.to_dict()


def test_with_no_query_the_word_that_all_results_share_is_taken_for_it():
    assert groups(covey.cluster(JAGUAR)) == groups(FOUND)


def test_an_index_that_holds_only_the_results_clusters_them_as_well(tmp_path):
    with covey.Index(tmp_path / "index") as index:
        index.add(JAGUAR)
        found = index.search("jaguar")
    texts = [{hit.text for hit in group.documents} for group in found.clusters]
    assert sorted(map(sorted, texts)) == sorted(map(sorted, SENSES.values()))


def test_gather_takes_only_this_results_clusters():
    assert placed(FOUND.gather(FOUND.clusters[0])) == FOUND.clusters[0].indices
    with pytest.raises(covey.CoveyError, match="clusters of this result"):
        FOUND.gather(covey.cluster(JAGUAR[::-1], "jaguar").clusters)


def test_a_named_field_of_a_document_is_also_the_one_shown():
    documents = [covey.Document(text="x", fields={"abstract": text}) for text in JAGUAR]
    found = covey.cluster(documents, "jaguar", fields={"text": "abstract"})
    assert [result["snippet"] for result in found.to_dict()["results"]] == JAGUAR

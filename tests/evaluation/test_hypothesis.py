import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey import CoveyError
from covey.evaluation import closeness, cluster_hypothesis


def test_it_holds_when_relevant_results_share_a_topic(index, queries, judgements):
    verdict = cluster_hypothesis(index, queries | {"x": "lynx"}, judgements | {"x": {"64"}})
    assert (verdict.holds, verdict.tested, verdict.untested) == (True, list(queries), ["x"])
    evidence = verdict.evidence
    assert evidence.overlap < 0.2
    assert evidence.neighbours.observed > 4.5
    assert evidence.neighbours.chance == pytest.approx(5 * 7 / 31, abs=0.02)
    assert evidence.best_cluster.f1 > 0.9 > evidence.random_clusters.f1 > evidence.ranked_list.f1


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_judgements_give_no(index, queries, seed):
    pick = random.Random(seed).sample
    shuffled = {key: pick(range(32 * n, 32 * n + 32), 8) for n, key in enumerate(queries)}
    verdict = cluster_hypothesis(index, queries, shuffled)
    assert not verdict.holds
    assert len(verdict.tested) == 6
    assert "chance can explain" in verdict.reason


def test_the_judgements_of_other_queries_give_no(index, queries, judgements):
    keys = list(queries)
    moved = dict(zip(keys[:1] + keys[2:] + keys[1:2], judgements.values(), strict=True))
    verdict = cluster_hypothesis(index, queries, moved)
    assert not verdict.holds
    assert "blind pick" in verdict.reason


def test_a_question_is_not_query_syntax(index, queries, judgements):
    asked = {key: f'Is it NOT "{query} perhaps"?' for key, query in queries.items()}
    assert cluster_hypothesis(index, asked, judgements).holds


def test_nothing_to_test(index, queries, judgements):
    verdict = cluster_hypothesis(index, queries, judgements, top=2)
    assert (verdict.holds, verdict.evidence) == (False, None)
    with pytest.raises(CoveyError, match="must match"):
        cluster_hypothesis(index, queries, {"other": {"1"}})


@given(st.lists(st.booleans(), max_size=12), st.integers(0, 99))
def test_the_statistics_equal_their_definitions(flags, seed):
    relevant, generator = np.array([True, False, True, *flags]), np.random.default_rng(seed)
    points = generator.normal(size=(len(relevant), 3))
    similarity, marks = points @ points.T, relevant[None].astype(float)
    good, bad = np.flatnonzero(relevant), np.flatnonzero(~relevant)

    within = np.mean([similarity[pair] for pair in itertools.combinations(good, 2)])
    across = np.mean([similarity[pair] for pair in itertools.product(good, bad)])
    assert closeness.similarity_gap(similarity, marks) == pytest.approx([within - across])

    near = [relevant[[j for j in np.argsort(-similarity[i]) if j != i][:5]].sum() for i in good]
    links = closeness.nearest(similarity)
    assert closeness.relevant_neighbours(links, marks) == pytest.approx([np.mean(near)])

    groups = generator.integers(-1, 3, len(relevant))
    f1 = [2 * relevant[groups == g].sum() / ((groups == g).sum() + len(good)) for g in range(3)]
    best = closeness.effectiveness(*closeness.best_cluster(groups, marks), len(good))
    assert best[0, 2] == pytest.approx(max(f1))

import pytest

import covey
from tests.clustering.samples import FOREIGN, JAGUAR, SENSES, groups, label_words


def labels(results, query="", **options):
    return [group.label for group in covey.cluster(results, query, **options).clusters]


def test_labels_are_phrases_that_occur_in_their_cluster():
    found = covey.cluster(JAGUAR, "jaguar")
    for label, texts in groups(found).items():
        assert all(any(phrase in text for text in texts) for phrase in label.split(", "))
    assert any("Mac OS X" in label for label in groups(found))
    assert any("big cat" in label for label in groups(found))


def test_terms_are_spelt_as_words_and_inflections_are_one_term():
    cars = covey.cluster(JAGUAR, "jaguar").clusters[0]
    assert cars.terms[0] == "cars"
    assert "engine" in cars.terms
    assert not {"car", "engin", "Jaguar"} & set(cars.terms)


def test_names_made_of_symbols_are_kept_apart():
    names = ["C++", "C#", ".NET", "R", "B-52", "iOS", "Microsoft"]
    tails = iter(f"{a}{b}ium" for a in "bcdfghklmnpr" for b in ("al", "or", "un"))
    results = [f"all about {name} and {next(tails)}" for name in names for _ in range(4)]
    assert sorted(labels(results, encoder="tfidf", k=7)) == sorted(names)


def test_site_boilerplate_is_no_label():
    ends = [" - Wikipedia, the free encyclopedia", " | Daily Bugle"]
    results = [
        {"title": f"Jaguar {number}{ends[sense == 'cars']}", "text": f"Official Site. {text}"}
        for sense, texts in SENSES.items()
        for number, text in enumerate(texts)
    ]
    boilerplate = {"wikipedia", "free", "encyclopedia", "official", "site", "daily", "bugle"}
    assert not label_words(covey.cluster(results, "jaguar")) & boilerplate


@pytest.mark.parametrize("notice", ["Copyright © 2009. All rights reserved.", "COPYRIGHT 1997"])
def test_a_copyright_notice_is_no_label(notice):
    results = [f"{text} {notice}" if text in SENSES["cars"] else text for text in JAGUAR]
    assert not label_words(covey.cluster(results, "jaguar")) & {"copyright", "rights", "reserved"}


def test_copyright_can_be_a_topic():
    cases = [f"Jaguar sues over copyright in {thing}" for thing in ("logos", "songs", "adverts")]
    assert "copyright" in label_words(covey.cluster([*JAGUAR, *cases], "jaguar", stop_words="sues"))


def test_a_users_stop_word_is_neither_label_nor_term():
    found = covey.cluster(JAGUAR, "jaguar", stop_words=["engines", "Atari"])
    assert not {"engine", "Atari"} & {term for group in found.clusters for term in group.terms}
    assert "atari" not in label_words(found)


def test_words_that_the_whole_corpus_uses_give_way():
    results = [text + " parameter" * 3 * ("cat" in text) for text in JAGUAR]

    def frequencies(terms):
        return [0.9 if term == "paramet" else 0.001 for term in terms]

    assert "parameter" in label_words(covey.cluster(results, "jaguar"))
    assert "parameter" not in label_words(covey.cluster(results, "jaguar", frequencies=frequencies))


def test_a_cluster_with_no_words_to_show_is_still_named():
    found = covey.cluster([""] * 4, vectors=[[1, 0], [1, 0.1], [0, 1], [0.1, 1]])
    assert sorted(group.label for group in found.clusters) == ["Group 1", "Group 2"]


@pytest.mark.parametrize("language", FOREIGN)
def test_a_language_that_a_model_does_not_know_does_not_collapse(language, model):
    first, second = FOREIGN[language]
    found = covey.cluster(first + second, "Bank", encoder=model)
    assert len(found.clusters) == 2


@pytest.mark.parametrize("language", FOREIGN)
def test_other_languages_are_grouped_and_labelled_with_no_option(language):
    first, second = FOREIGN[language]
    found = groups(covey.cluster(first + second, "Bank"))
    assert sorted(map(sorted, found.values())) == sorted([sorted(first), sorted(second)])
    for label, texts in found.items():
        assert all(any(phrase in text for text in texts) for phrase in label.split(", "))

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey import Index
from covey.errors import OptionError
from covey.retrieval import retriever
from covey.text.languages import term
from tests.indexing import ids, records
from tests.retrieval.test_query import queries

CORPUS = [
    {"id": "disk", "title": "Hard drives", "text": "The disk is full.", "group": "comp.hardware"},
    {"id": "car", "title": "Sunday", "text": "We drive a hard bargain.", "group": "rec.autos"},
    {"id": "oil", "text": "Driving needs oil.", "group": "rec.autos.tech", "year": 1993},
    {
        "id": "fire",
        "text": "A fire in the system",
        "tags": ["Hot news", "rare"],
        "by": {"n": "Zoë"},
    },
    {"id": "url", "text": "See http://example.org/faq?page=2 for card_arrival."},
    *records(cpp="I like C++", cs="I like C#", c="I like C", net="I like .NET", fish="a net"),
    *records(r="I like R", bomber="the B-52", apple="iOS"),
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with Index(tmp_path_factory.mktemp("corpus")) as index:
        index.add(CORPUS)
        yield index


@pytest.fixture
def made(tmp_path):
    def made(language=None, **texts):
        index = Index(tmp_path, language=language)
        index.add(records(**texts))
        return index

    return made


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("drive", "disk car oil"),
        ("oil bargain", "car oil"),
        ("drive AND hard", "disk car"),
        ("oil OR disk", "disk oil"),
        ("drive NOT disk", "car oil"),
        ("drive NOT (disk oil)", "car"),
        ('"hard drive"', "disk"),
        ('"drive hard"', ""),
        ('"drives the disk"', ""),  # from the title into the text
        ("title:drive", "disk"),
        ("text:drive", "car oil"),
        ('title:"hard drive"', "disk"),
        ("drive group:rec.autos", "car"),
        ("drive group:REC", "car oil"),
        ("drive group:nowhere", ""),
        ("drive NOT group:rec.autos", "disk oil"),
        ("oil disk group:rec.autos OR group:comp.hardware", "disk"),
        ("(drive) AND (oil OR bargain)", "car oil"),
        ("year:1993", "oil"),
        ("id:c", "c"),
        ('tags:"hot news" tags:rare by.n:zoe', "fire"),
        ('tags:"news rare"', ""),
        ("note:oil", "oil"),
        ("what is the oil?", "oil"),
        ("the", "disk fire bomber"),
        ("fire oil", "fire oil"),
        ("http://example.org/faq?page=2", "url"),
        ("arrival", "url"),
        ("card_arrival", "url"),
        ("NOT OR oil", "oil"),
        ("*", ""),
        ("*oil*", "oil"),
        ("C++", "cpp"),
        ("c#", "cs"),
        ("C", "c"),
        (".NET", "net"),
        ("net", "fish"),
        ("R", "r"),
        ("b-52", "bomber"),
        ("ios", "apple"),
    ],
)
def test_matches(index, query, expected):
    assert sorted(ids(index, query)) == sorted(expected.split())


def test_an_exclusion_alone_gives_all_the_rest(index):
    assert len(ids(index, "NOT drive")) == len(CORPUS) - 3


@given(queries)
def test_no_query_raises(index, query):
    hits = index.retriever.retrieve(query, 5)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert index.retriever.suggest(query) != query


def test_scores_are_bm25f(tmp_path):
    index = Index(tmp_path)
    index.add([{"title": "cat", "text": "cat dog dog dog"}, {"title": "x y z", "text": "dog dog"}])
    weight = 2 / (0.25 + 0.75 * 1 / 2) + 1 / (0.25 + 0.75 * 4 / 3)
    [hit] = index.retrieve("cat")
    assert hit.score == pytest.approx(math.log(2) * weight * 2.2 / (weight + 1.2))


def test_all_words_rank_first_and_as_typed_before_that(made):
    long = " filler" * 300
    index = made(
        one="rare rare rare",
        both=f"common and rare{long}",
        typed=f"rare-common{long}{long}",
        **{f"n{i}": "common" for i in range(20)},
    )
    assert ids(index, "the rare common")[:3] == ["both", "typed", "one"]
    assert ids(index, "rare-common")[:3] == ["typed", "both", "one"]


@pytest.mark.parametrize("language", [None, "en", "de", "tr", "ja"])
@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Il est généralement très fatigué", "generalement"),
        ("Il est generalement tres fatigue", "généralement"),
        ("La información de la educación", "informacion"),
        ("Un cafe\u0301 noir", "café"),
        ("Die große Straße", "STRASSE"),
        ("Kırmızı IŞIK yandı", "isik"),
        ("Bugün İSTANBUL çok güzel", "Istanbul"),
        ("Jaguar engines", "engine"),
        ("भारत एक विशाल देश है", "विशाल"),
        ("Большая Москва", "москва"),
        ("他是北京大学生命科学院的学生", "大学"),
        ("乔布斯用iPhone拍照", "iphone"),
        ("東京都庁に行きました", "東京"),
        ("서울대학교에서 공부합니다", "대학교"),
        ("ฉันไปโรงพยาบาลวันนี้", "พยาบาล"),
    ],
)
def test_a_word_is_found_and_shown_whatever_language_its_document_has(made, language, text, query):
    [hit] = made(language, wanted=text, other="nothing else").retrieve(query)
    assert hit.id == "wanted"
    assert len(hit.highlights) == 1


def test_inflections_are_found_in_each_language_of_the_index(made):
    index = made(
        de="Die alten Häuser in unserer Stadt werden nächstes Jahr abgerissen.",
        ru="Мы читали интересные книги всю долгую зиму в деревне.",
        ko="학교가 오늘 아침에 문을 열었습니다",
        fr="Les chevaux sont dans la prairie depuis le début de la semaine.",
        en="This is a brand new house that we have built with our own hands.",
    )
    assert [ids(index, q) for q in ("Haus", "книга", "학교에서", "cheval")] == [
        ["de"],
        ["ru"],
        ["ko"],
        ["fr"],
    ]
    assert ids(index, "news") == []  # though its French stem is "new"


def test_a_word_is_not_found_across_a_break(made):
    index = made(comma="我在大学，生活很好", space="대학 교수", wrapped="他是学\n生")
    assert ids(index, "学生") == ["wrapped"]
    assert ids(index, "학교") == []
    assert ids(index, '"대학 교수"') == ["space"]


def test_a_name_that_the_segmenter_shreds_is_one_word(made):
    index = made("zh", name="乔布斯去世", cloth="布", cat="猫", dog="狗")
    assert ids(index, "乔布斯") == ["name"]
    assert sorted(ids(index, "猫和狗")) == ["cat", "dog"]


def test_it_has_every_ability(index):
    for ability in ("Retriever", "Fetches", "Samples", "Suggests", "KnowsFrequencies"):
        assert isinstance(index.retriever, getattr(retriever, ability))


def test_fetch(index):
    assert index.retriever.fetch((None, "oil")).fields == {"group": "rec.autos.tech", "year": 1993}
    assert index.retriever.fetch(("elsewhere", "oil")) is None


def test_frequencies_count_a_document_once(made):
    index = made(a="engines engine", b="北京大学", c="engine", d="oil")
    wanted = [term("Engines", "en"), term("北京", "zh"), "absent"]
    assert index.retriever.frequencies(wanted) == [0.5, 0.25, 0]


def test_suggestions(index):
    suggest = index.retriever.suggest
    assert suggest("bargian AND drvie group:rec.autos") == "bargain AND drive group:rec.autos"
    assert suggest("bargian group:nowhere") is None
    assert suggest("bargain") is None
    assert suggest("zzzzzz") is None


def test_a_deleted_word_is_not_suggested(made):
    index = made(gone="secret", **{f"n{i}": "other" for i in range(5)})
    index.delete("gone")
    assert index.retriever.suggest("secrat") is None


@pytest.mark.parametrize("top", [0, -1, 2.5, None, True])
def test_a_bad_top_is_a_clear_error(index, top):
    with pytest.raises(OptionError, match="top must be"):
        index.search("drive", top=top)


def test_samples_and_ties_are_even_and_do_not_depend_on_the_order_of_indexing(tmp_path):
    rows = [{"id": i, "text": "same"} for i in range(400)]
    forwards, backwards = Index(tmp_path / "a"), Index(tmp_path / "b")
    forwards.add(rows)
    backwards.add(rows[:200:-1])
    backwards.add(rows[200::-1])
    assert ids(forwards, "same", 50) == ids(backwards, "same", 50)
    assert ids(forwards, "", 100) == ids(backwards, "", 100)
    assert 35 < sum(int(id_) < 200 for id_ in ids(forwards, "", 100)) < 65


sentences = st.lists(st.sampled_from(["ant", "bee", "cow"]), min_size=1, max_size=6).map(" ".join)


@given(st.lists(sentences, min_size=1, max_size=8), sentences)
def test_a_phrase_matches_as_a_scan_would(tmp_path_factory, texts, phrase):
    index = Index(tmp_path_factory.mktemp("phrases"))
    index.add({"id": number, "text": text} for number, text in enumerate(texts))
    expected = [str(number) for number, text in enumerate(texts) if phrase in text]
    assert sorted(ids(index, f'"{phrase}"')) == expected

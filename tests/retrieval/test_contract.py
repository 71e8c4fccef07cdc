"""What covey's own index does, whether it is in a folder or on a server with several shards."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from covey import Document, Index
from covey.errors import OptionError, StoreError
from covey.retrieval import retriever
from covey.text.languages import term
from tests.indexing import ids, records, write_jsonl
from tests.retrieval.test_query import queries

pytest_plugins = ["tests.opensearch"]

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
SPELLINGS = [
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
]


@pytest.fixture(scope="module", params=["whoosh", "opensearch"])
def place(request, tmp_path_factory):
    """Gives a new location each time that it is called."""
    if request.param == "opensearch":
        return request.getfixturevalue("server").location
    return lambda: tmp_path_factory.mktemp("contract") / "index"


@pytest.fixture(scope="module")
def made(place):
    def made(documents, **settings):
        index = Index(place(), **settings)
        index.add(documents)
        return index

    return made


@pytest.fixture(scope="module")
def index(made):
    return made(CORPUS)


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
    assert len(ids(index, "NOT drive")) == len(index) - 3 == len(CORPUS) - 3


@given(queries)
def test_no_query_raises(index, query):
    hits = index.retriever.retrieve(query, 5)
    assert len(hits) <= 5
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert index.retriever.suggest(query) != query


def test_a_hit_shows_the_words_that_found_it(index):
    [hit] = index.retrieve("bargains")
    assert (hit.id, hit.title, hit.fields) == ("car", "Sunday", {"group": "rec.autos"})
    assert [hit.snippet[start:end] for start, end in hit.highlights] == ["bargain"]


def test_all_words_rank_first_and_as_typed_before_that(made):
    long = " filler" * 300
    texts = {
        "one": "rare rare",
        "both": f"common and rare{long}",
        "typed": f"rare-common{long * 2}",
    }
    index = made(records(**texts, **{f"n{i}": "common" for i in range(20)}))
    assert ids(index, "the rare common")[:3] == ["both", "typed", "one"]
    assert ids(index, "rare-common")[:3] == ["typed", "both", "one"]
    assert ids(index, "rare-common absent")[0] == "one"  # with none complete, only scores count


@pytest.mark.parametrize("language", [None, "en", "de", "tr", "ja"])
def test_a_word_is_found_and_shown_whatever_language_its_document_has(made, language):
    index = made([{"id": text, "text": text} for text, _ in SPELLINGS], language=language)
    for text, query in SPELLINGS:
        assert {hit.id: len(hit.highlights) for hit in index.retrieve(query)}[text] == 1


@pytest.mark.parametrize("others", [0, 40])
def test_inflections_are_found_in_each_language_however_rare(made, others):
    texts = records(
        de="Die alten Häuser in unserer Stadt werden nächstes Jahr abgerissen.",
        ru="Мы читали интересные книги всю долгую зиму в деревне.",
        ko="학교가 오늘 아침에 문을 열었습니다",
        fr="Les chevaux sont dans la prairie depuis le début de la semaine.",
    )
    index = made(texts + ["This is a brand new shed that we have built ourselves."] * (1 + others))
    found = [ids(index, query) for query in ("Haus", "книга", "학교에서", "cheval", "news")]
    assert found == [["de"], ["ru"], ["ko"], ["fr"], []]  # though in French "news" gives "new"


def test_a_word_is_not_found_across_a_break(made):
    index = made(records(comma="我在大学，生活很好", space="대학 교수", wrapped="他是学\n生"))
    assert ids(index, "学生") == ["wrapped"]
    assert ids(index, "학교") == []
    assert ids(index, '"대학 교수"') == ["space"]


def test_a_name_that_the_segmenter_shreds_is_one_word(made):
    index = made(records(name="乔布斯去世", cloth="布", cat="猫", dog="狗"), language="zh")
    assert ids(index, "乔布斯") == ["name"]
    assert sorted(ids(index, "猫和狗")) == ["cat", "dog"]


def test_it_has_every_ability(index):
    for ability in ("Fetches", "Samples", "Suggests", "KnowsFrequencies", "KnowsFields"):
        assert isinstance(index.retriever, getattr(retriever, ability))
    assert {"id", "title", "text", "url", "group", "by.n"} <= set(index.retriever.field_names())


def test_fetch(index):
    assert index.retriever.fetch((None, "oil")).fields == {"group": "rec.autos.tech", "year": 1993}
    assert index.retriever.fetch(("elsewhere", "oil")) is None


def test_frequencies_are_shares_of_the_documents(made):
    index = made({"id": i, "text": "engines engine" + " oil" * (i % 2)} for i in range(300))
    shares = index.retriever.frequencies([term("Engines", "en"), "oil", "absent"])
    assert shares == [1, pytest.approx(0.5, abs=0.1), 0]


def test_suggestions(index):
    suggest = index.retriever.suggest
    assert suggest("bargian AND drvie group:rec.autos") == "bargain AND drive group:rec.autos"
    assert suggest("bargian group:nowhere") is None
    assert suggest("bargain") is None
    assert suggest("zzzzzz") is None


def test_a_deleted_document_is_neither_found_nor_suggested(made):
    index = made(records(gone="secret", kept="other"))
    assert index.delete("gone", "absent") == 1
    assert (len(index), ids(index, "secret")) == (1, [])
    assert index.retriever.suggest("secrat") is None


@pytest.mark.parametrize("top", [0, -1, 2.5, None, True])
def test_a_bad_top_is_a_clear_error(index, top):
    with pytest.raises(OptionError, match="top must be"):
        index.retriever.retrieve("drive", top)


def test_samples_and_ties_are_even_and_do_not_depend_on_the_order_of_indexing(made):
    rows = [{"id": i, "text": "same"} for i in range(400)]
    forwards, backwards = made(rows), made(rows[:200:-1])
    backwards.add(rows[200::-1])
    assert ids(forwards, "same", 50) == ids(backwards, "same", 50)
    assert ids(forwards, "", 100) == ids(backwards, "", 100)
    assert 35 < sum(int(id_) < 200 for id_ in ids(forwards, "", 100)) < 65


def test_threads_get_the_same_results(index):
    with ThreadPoolExecutor(8) as threads:
        found = set(threads.map(lambda _: tuple(ids(index, "hard drive oil")), range(24)))
    assert found == {tuple(ids(index, "hard drive oil"))}


anything = st.text(st.characters() | st.sampled_from("\ud800\0 _é北학"), max_size=30)
documents = st.builds(
    Document,
    anything.filter(bool),
    anything,
    anything,
    anything,
    st.dictionaries(anything, anything),
)


@settings(max_examples=5)
@given(st.lists(documents, min_size=10, max_size=20, unique_by=lambda document: document.id))
def test_any_document_comes_back_as_it_went_in(made, documents):
    documents = [*documents, Document("long" * 10_000, "\ud800", "word" * 10_000)]
    index = made(documents)
    assert [index.retriever.fetch(document.key) for document in documents] == documents
    assert index.delete([document.id for document in documents]) == len(documents)


def test_vectors_are_stored(made):
    class Lengths:
        def encode(self, texts):
            return [[len(text), 0.5] for text in texts]

    index = made(records(a="one", b="three"), encoder=Lengths())
    assert [hit.vector.tolist() for hit in index.retrieve("three")] == [[5, 0.5]]


def test_it_follows_its_files(place, tmp_path):
    index, folder = Index(place()), tmp_path / "files"
    write_jsonl(folder / "a.jsonl", records(x="ant", y="bee", z="cow"))
    write_jsonl(folder / "b.jsonl", records(x="dog"))
    assert index.update(folder).added == 4
    assert index.update(folder).files_unchanged == 2
    assert index.add(records(x="elk", y="fox") * 2).replaced == 2

    write_jsonl(folder / "a.jsonl", records(x="ant", y="gnu"))
    (folder / "b.jsonl").unlink()
    summary = index.update(folder)
    assert (summary.added, summary.replaced, summary.unchanged, summary.removed) == (0, 1, 1, 2)
    assert sorted(hit.text for hit in index.retrieve("")) == ["ant", "elk", "fox", "gnu"]
    assert index.info().sources == {str(folder): 2, None: 2}
    assert index.delete(source=folder) == 2
    assert index.update(folder).added == 2


def test_a_reader_sees_another_writer_at_once(place):
    location = place()
    reader = Index(location)
    assert reader.retrieve("ant") == []
    Index(location).add([{"id": "a", "text": "ant", "colour": "red"}])
    assert ids(reader, "colour:red") == ["a"]


def test_reading_makes_nothing(place):
    location = place()
    index = Index(location)
    assert (index.search("x").results, len(index), index.delete("a")) == ([], 0, 0)
    assert index.info().documents == 0
    with pytest.raises(StoreError, match="no index at"):
        Index(location, create=False)

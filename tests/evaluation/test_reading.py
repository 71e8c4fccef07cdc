import pytest

from covey import CoveyError
from covey.evaluation import (
    Group,
    read_judgements,
    read_queries,
    read_run,
    read_topics,
    retrieve_topics,
    write_run,
)

AMBIENT = {
    "topics.txt": "ID\tdescription\n1\tthe_block\n",
    "SUBTOPICS.txt": "ID\tdescription\n1.1\tA mall\n1.2\tAn album\n",
    "results.txt": 'ID\turl\ttitle\ttext\n1.9\tu\t"Q &amp;amp; A\t<b>x</b>\n1.2\t\tB\n1.3\t\tC\t\n',
    "strel.txt": "subTopicID\tresultID\n1.2\t1.9\n1.1\t1.9\n1.1\t1.3\n",
}


@pytest.fixture
def file(tmp_path):
    def file(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return file


@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_the_ambient_layout(tmp_path, file, ending, encoding):
    for name, text in AMBIENT.items():
        file(name, text.replace("\n", ending), encoding)
    (topic,) = read_topics(tmp_path)
    assert (topic.id, topic.query) == ("1", "the block")
    assert [(r.title, r.text) for r in topic.results] == [('"Q & A', "x"), ("B", ""), ("C", "")]
    assert topic.gold == [["1.2", "1.1"], [], ["1.1"]]
    assert topic.subtopics["1.2"] == "An album"


def test_a_broken_folder_names_its_fault(tmp_path, file):
    with pytest.raises(CoveyError, match=r"no topics\.txt"):
        read_topics(tmp_path)
    for name, text in (AMBIENT | {"strel.txt": "1.1\t1.7\n"}).items():
        file(name, text)
    with pytest.raises(CoveyError, match=r'"1\.7", which results\.txt lacks'):
        read_topics(tmp_path)


def test_a_table_as_people_type_it(file):
    text = "My results\n\nQuery;Text;Label\nJaguar;a car;Car\npuma;a shoe;0\njaguar ;a cat;\n"
    jaguar, puma = read_topics(file("t.csv", text + "jaguar;a coupe; car\n"))
    assert [result.text for result in jaguar.results] == ["a car", "a cat", "a coupe"]
    assert (jaguar.gold, jaguar.subtopics) == ([["car"], [], ["car"]], {"car": "Car"})
    assert puma.gold == [["0"]]


def test_one_word_in_two_unicode_forms_is_one_query_and_one_label(file):
    (topic,) = read_topics(file("t.csv", "query,text,label\ncafé,a,ｘ\ncafe\u0301,b,x\n"))
    assert topic.gold == [["x"], ["x"]]


def test_the_label_is_never_read_as_text(file):
    path = file("t.jsonl", '{"title": "a car", "description": ["cars", "brands"]}\n')
    (topic,) = read_topics(path, query="", label="description")
    assert (topic.results[0].text, topic.gold) == ("", [["cars", "brands"]])


def test_retrieved_topics_take_their_gold_from_a_field(index, rows):
    (topic,) = retrieve_topics(index, {"1": "puma"}, "sense", top=20)
    assert topic.gold == [[rows[int(hit.id)]["label"]] for hit in topic.results]
    assert len(topic.results) == 20
    with pytest.raises(CoveyError, match="fields are: Sense"):
        retrieve_topics(index, {"1": "puma"}, "group")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", '{"_id": 1, "text": "a, b"}\n{"_id": "2", "text": "c"}\n'),
        ("q.csv", 'QID,Query\n1,"a, b"\n2,c\n'),
        ("q.txt", "1\ta, b\r\n\r\n2\tc"),
        ("q.tsv", "1\ta, b\n2\tc\n"),
        ("topics.txt", "ID\tdescription\n1\ta, b\n2\tc\n"),
    ],
)
def test_queries(file, name, text):
    assert read_queries(file(name, text)) == {"1": "a, b", "2": "c"}


def test_a_query_without_an_id_is_its_own(file):
    assert read_queries(file("q.txt", "\ufefftext\n a, b \n")) == {"text": "text", "a, b": "a, b"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("qrels.txt", "1 0 a 1\n1  Q0 b 2\r\n\n1 0 c 0\n2\t0\ta\t-1\n"),
        ("qrels.txt", "# made in 2020\n1 0 a 1\n1 0 b 1\n"),
        ("test.tsv", "query-id\tcorpus-id\tscore\n1\ta\t1\n1\tb\t2\n1\tc\t0\n"),
        ("qrels.csv", "Relevance;Doc ID;Query ID\n1;a;1\n1.0;b;1\n"),
    ],
)
def test_judgements(file, name, text):
    assert read_judgements(file(name, text)) == {"1": {"a", "b"}}


def test_a_run_is_read_as_it_was_written(tmp_path):
    run = {"1": [Group(label="猫", indices=[0, 2]), Group(indices=[2])], "b": []}
    write_run(run, tmp_path / "run.jsonl")
    assert read_run(tmp_path / "run.jsonl") == run


@pytest.mark.parametrize(
    ("read", "name", "text", "message"),
    [
        (read_topics, "t.csv", "query,text,tag\na,b,c\n", "query, text, tag. Choose one with --l"),
        (read_topics, "t.csv", "text,label\nb,c\n", "--query"),
        (read_topics, "t.csv", "query,text,label\na,b,c\n,d,e\n", "Result 2 has no query"),
        (read_topics, "t.csv", "", "no rows"),
        (read_queries, "q.txt", "1\ta\n1\tb\n", 'the id "1"'),
        (read_queries, "q.csv", "id,query\n1,a\n2,\n", '"2" has no text'),
        (read_queries, "q.txt", "\n", "no queries"),
        (read_judgements, "qrels", "1 0 a 1\n1 0 b yes\n", "Line 2"),
        (read_judgements, "qrels.csv", "qid,docid,rel\n1,a,yes\n", "a number"),
        (read_run, "r.jsonl", '{"topic": 1}', "clusters is required"),
        (read_run, "r.jsonl", '{"topic": 1, "clusters": [{"indices": [-1]}]}', "Record 1"),
        (read_run, "r.jsonl", '{"topic": 1, "clusters": []}\n' * 2, '"1" twice'),
    ],
)
def test_a_bad_file_names_its_fault(file, read, name, text, message):
    with pytest.raises(CoveyError, match=message):
        read(file(name, text))

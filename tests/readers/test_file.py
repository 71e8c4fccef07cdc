import gzip
import pickle

import pytest

from covey import limits
from covey.errors import UnreadableError
from covey.readers.problems import Problem
from covey.readers.sources import read_file
from covey.readers.unpacking import HEAD_BYTES

SHORT = [
    "é",
    "café",
    "Été à Noël",
    "São João não é",
    "price £5 or €6",
    "“Olé”",
    "© Acme®™",
    "¿Qué?",
]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_short_texts_are_decoded_rightly(read, encoding):
    assert [read("a.txt", text.encode(encoding))[0].text for text in SHORT] == SHORT


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1254", "Ürün çok güzel ama kargo yavaştı"),
        ("cp1251", "Привет, мир"),
        ("koi8-r", "Товар пришёл вовремя, спасибо"),
        ("cp1253", "Καλημέρα κόσμε"),
        ("cp1250", "Była to mała wieś"),
        ("cp1250", "A szállítás gyors volt, a minőség első osztályú"),
        ("gbk", "中华女子学院：本科层次仅1专业招男生"),
        ("utf-16-le", "Товар пришёл вовремя, спасибо"),
        ("gbk", "商品质量很好，物流也很快，下次还会再买"),
        ("cp932", "商品はすぐに届きました。ありがとうございます。"),
        ("mac-roman", "La crème brûlée était très bonne, déjà goûtée l'été dernier"),
    ],
)
def test_other_code_pages_are_read(read, encoding, text):
    assert read("a.txt", text.encode(encoding))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["\x1b[31mCafé\x1b[0m closed", "Café\0 closed", "Café hot\x1a"])
def test_control_characters_do_not_make_text_binary(read, text, encoding):
    assert read("a.txt", text.encode(encoding))[0].text == text.replace("\0", "")


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        bytes(range(256)),
        "Crème brûlée".encode() + b" \xe9 too",
        "It’s fine".encode() + b" \xe9 too",
        "Crème brûlée".encode() + b" \xe9",
        "It’s fine".encode() + b" \xe9",
        "Привет".encode() + b" \xff",
    ],
)
def test_binaries_and_damaged_utf8_are_refused_not_garbled(refusal, data):
    reason = refusal("a.txt", data)
    assert "not text" in reason
    assert "save it as UTF-8" in reason


@pytest.mark.parametrize(
    "text",
    [
        "«\xa0café\xa0»",
        "„Fuß“",
        "Hyvää päivää",
        "Það þarf að þýða þetta á íslensku áður en við förum út",
        "così, 5 m³",
    ],
)
def test_western_languages_are_not_taken_for_other_encodings(read, text):
    assert read("a.txt", text.encode("cp1252"))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_file_longer_than_its_head_streams(read, encoding):
    line = "中文" * 5001
    count = HEAD_BYTES // len(line.encode(encoding)) + 2
    found = read("a.txt", ("\ufeff" + f"{line}\n" * count).encode(encoding), lines=True)
    assert [document.text for document in found] == [line] * count


def test_a_late_change_of_encoding_is_named(attempt):
    data = (b"a" * 9999 + b"\n") * (HEAD_BYTES // 9000) + b"caf\xe9\n"
    found, [problem] = attempt("a.txt", data, lines=True)
    assert found
    assert "not in one encoding" in problem.reason


def test_gzip_is_unpacked_unless_it_is_damaged(read, refusal):
    data = gzip.compress(b"Purr")
    [note] = read("Cats.TXT.gz", data)
    assert (note.title, note.text) == ("Cats", "Purr")
    assert "cut short" in refusal("a.txt.gz", data[:-6])


def test_a_decompression_bomb_is_refused(refusal):
    assert "limit is 500" in refusal("a.txt.gz", gzip.compress(b"a" * 2**20) * 5000)


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("FILE_BYTES", "a.csv", b"text\n" + b"a\n" * 60),
        ("UNPACKED_BYTES", "a.csv.gz", gzip.compress(b"text\n" + b"a\n" * 60)),
        ("DOCUMENT_BYTES", "a.txt", b"a" * 101),
        ("DOCUMENT_BYTES", "a.txt.gz", gzip.compress(b"a" * 101)),
        ("DOCUMENT_BYTES", "a.jsonl", b"a" * 101),
    ],
)
def test_each_size_limit_holds(refusal, monkeypatch, limit, name, content):
    monkeypatch.setattr(limits, limit, 100)
    assert "the limit is 100" in refusal(name, content)


def test_an_unreadable_file_raises_an_error_that_can_cross_processes(tmp_path):
    with pytest.raises(UnreadableError, match=r"gone\.txt: No such file") as caught:
        list(read_file(tmp_path / "gone.txt", on_problem=print))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_problem_is_one_line_that_is_safe_to_print():
    assert str(Problem("a\nb\x1b.csv", "Bad.", 3)) == "a b .csv, line 3: Bad."

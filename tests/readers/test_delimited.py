import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey.errors import UnreadableError
from covey.readers.tables import read_rows

CLEAN = 'id,title,text,shop\n007,Café,"Crème, sugar; milk",Zoë\n8,Tea,It’s hot,Åse\n'
SAVED = {
    "semicolons": 'id;title;text;shop\n007;Café;"Crème, sugar; milk";Zoë\n8;Tea;It’s hot;Åse\n',
    "tabs": "id\ttitle\ttext\tshop\n007\tCafé\tCrème, sugar; milk\tZoë\n8\tTea\tIt’s hot\tÅse",
    "declared separator": "sep=,\n" + CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "padded header": CLEAN.replace("id,title,text", " Doc ID , TITLE,Text "),
    "spaces before quotes": CLEAN.replace(',"', ', "'),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "caption": "Drinks, by shop\nExported,2024\n\n" + CLEAN,
    "padded caption": "Drinks,,,\n" + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "repeated header": CLEAN.replace("\n8", "\n\ufeffid,title,text,shop\n8"),
    "totals": CLEAN + "Total,,,2\n",
    "nul": CLEAN.replace("Tea", "Tea\0"),
}


def texts(documents):
    return [document.text for document in documents]


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    assert [(d.id, d.title, d.text, d.fields) for d in read("a.csv", SAVED[form])] == [
        ("007", "Café", "Crème, sugar; milk", {"shop": "Zoë"}),
        ("8", "Tea", "It’s hot", {"shop": "Åse"}),
    ]


@given(
    rows=st.lists(st.tuples(*[st.text('ab é中,;|"\n').map("x{}x".format)] * 2), min_size=1),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_cells_survive_the_round_trip(tmp_path_factory, rows, separator, encoding):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([("title", "text"), *rows])
    path = tmp_path_factory.mktemp("table") / "a.csv"
    path.write_bytes(buffer.getvalue().encode(encoding))
    assert [tuple(row.values()) for row in read_rows(path)] == rows


def test_a_long_cell_is_read_without_changing_the_hosts_csv_limit(read):
    assert texts(read("a.csv", f"id,text\n1,{'a' * 500_000}\n")) == ["a" * 500_000]
    assert csv.field_size_limit() == 131_072


def test_a_stray_quote_swallows_no_rows(read):
    found = read("a.csv", 'id,text\n1,"open\n2,plain\n3,"two\nlines"\n4,"Hi" she said\n5,"end')
    assert texts(found) == ['"open', "plain", "two\nlines", '"Hi" she said', '"end']


def test_quotes_in_an_unquoted_tsv_do_not_join_rows(read):
    assert texts(read("a.tsv", 'id\ttext\n1\t"open\n2\t12"\n')) == ['"open', '12"']


def test_a_row_with_too_many_cells_is_reported_by_its_line(attempt):
    found, [problem] = attempt("a.csv", 'id,text\n1,"a\nb"\n2,c, d\n3,e\n')
    assert [document.id for document in found] == ["1", "3"]
    assert (problem.line, problem.harmless) == (4, False)


@pytest.mark.parametrize("header", ["text", "feedback", "My notes\n\ntext"])
def test_a_single_column_keeps_its_commas(read, header):
    assert texts(read("a.csv", f"{header}\nGood, but slow\nBad, and loud\n")) == [
        "Good, but slow",
        "Bad, and loud",
    ]


@pytest.mark.parametrize("caption", ["", "Summary\n", "Our reviews\n", "Our reviews;;\n\n"])
def test_one_prose_column_needs_no_name(read, caption):
    rows = "name;review;city\nAnn;The kettle, sadly, leaks at the lid;New York\nBo;It is fine;Rome"
    first, _ = read("a.csv", caption + rows)
    assert (first.title, first.text) == ("Ann", "The kettle, sadly, leaks at the lid")


def test_cells_that_are_usual_names_do_not_displace_the_header(read):
    found = read("a.csv", "field,type,description\nage,number,Years\ntitle,text,A heading\n")
    assert texts(found) == ["Years", "A heading"]


def test_prose_is_found_in_chinese(read):
    assert texts(read("a.csv", "类别,内容\n体育,今天的比赛非常精彩\n")) == ["今天的比赛非常精彩"]


def test_two_prose_columns_must_be_chosen_between(read, refusal):
    table = "title,pros,cons\nKettle,It boils very fast,It leaks at the lid\n"
    assert "title, pros, cons" in refusal("a.csv", table)
    assert 'no column "body"' in refusal("a.csv", table, fields={"text": "body"})
    [document] = read("a.csv", table, fields={"text": "CONS"})
    assert document.fields == {"pros": "It boils very fast"}


def test_a_first_row_of_data_is_not_lost_as_a_header(refusal):
    assert "header" in refusal("a.csv", "1,The kettle leaks at the lid\n2,It boils very fast\n")
    assert "header" in refusal("a.csv", "jaguar cars\njaguar big cat\n")


def test_numbers_are_not_text(refusal):
    assert "no evident text" in refusal("a.csv", "x\n1.5e-01\n2\n")


def test_a_header_with_a_trailing_separator_is_found_under_a_caption(read):
    assert texts(read("a.csv", "Shop\nstars,review,\n1,It leaks a lot\n")) == ["It leaks a lot"]


def test_columns_with_one_name_or_none_are_all_kept(read):
    [document] = read("a.csv", ",text,tag,tag\n0,hi,a,b\n")
    assert document.fields == {"column 1": "0", "tag": "a", "tag 4": "b"}


def test_a_table_saved_as_txt_is_a_table_but_a_note_is_not(read):
    assert texts(read("a.txt", "id\ttext\n1\thi\n".encode("utf-16"))) == ["hi"]
    for note in ("Name, address and phone number are needed\nThanks, Ann", "Summary\nAll is well"):
        assert texts(read("a.txt", note)) == [note]


def test_rows_are_given_before_roles(write):
    path = write("a.csv", "Labelled set\nQuery ;Label;Note\njaguar;cat;007\n")
    assert list(read_rows(path)) == [{"Query": "jaguar", "Label": "cat", "Note": "007"}]
    with pytest.raises(UnreadableError, match="Line 3"):
        list(read_rows(write("b.csv", "id,text\n1,a\n2,b,c\n")))
    with pytest.raises(UnreadableError, match="not a table"):
        list(read_rows(write("c.md", "# a")))

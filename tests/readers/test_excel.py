import datetime
import json

import openpyxl

from tests.readers.samples import saved, with_part, xlsx


def test_cells_come_out_as_json_values(read):
    header = [None, "ID", "Text", "day", "price", "took"]
    row = [None, 12, "hi", datetime.date(2024, 1, 5), 3.5, datetime.timedelta(hours=30)]
    first, second = read("a.xlsx", xlsx(Data=[["Sales"], [], header, row, [None, "007", "ho"]]))
    assert (first.id, second.id) == ("12", "007")
    assert json.loads(json.dumps(first.fields)) == {
        "day": "2024-01-05",
        "price": 3.5,
        "took": "1 day, 6:00:00",
    }


def test_sheets_that_number_their_rows_alike_do_not_overwrite_each_other(read):
    book = xlsx(May=[["id", "text"], [1, "a"]], June=[["body", "id"], ["b", 1], ["c", 2]], Empty=[])
    assert [(d.id, d.text) for d in read("a.xlsx", book)] == [
        ("1", "a"),
        ("June!1", "b"),
        ("2", "c"),
    ]


def test_sheets_that_are_left_out_are_named(attempt):
    table = [["id", "text"], [1, "a"]]
    book = xlsx(About=[["Info"], ["Made in May"]], hidden=table, Sums=[["x", "y"], [1, 2]], T=table)
    found, problems = attempt("a.xlsx", book)
    assert len(found) == 1
    assert {p.reason.split('"')[1]: p.harmless for p in problems} == {
        "About": True,
        "hidden": True,
        "Sums": False,
    }


def test_workbooks_that_cannot_be_read(refusal):
    book = xlsx(Data=[["text"], ["a"]])
    assert "damaged" in refusal("a.xlsx", book[:500])
    assert "limit" in refusal("a.xlsx", with_part(book, "bomb", bytes(20 * 2**20)))
    vast = openpyxl.Workbook()
    vast.active["A1"] = vast.active["XFD1048576"] = "a"
    assert "too many cells" in refusal("a.xlsx", saved(vast))

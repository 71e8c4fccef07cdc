import gzip
import io
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import covey
from covey.errors import InputError, OptionError
from tests.readers import samples

FILES = {
    "a.csv": b"id,text\n1,Purr\n",
    "a.docx": samples.word("Purr"),
    "a.eml": b"From: a@example.org\nSubject: Hi\nContent-Type: text/plain\n\nPurr",
    "a.html": b"<!doctype html><p>Purr",
    "a.json": b'{"docs": [{"text": "Purr"}]}',
    "a.jsonl.gz": gzip.compress(b'{"text": "Purr"}'),
    "a.mbox": b"From a Mon\nSubject: Hi\n\nPurr",
    "a.md": b"---\ntitle: Hi\n---\nPurr",
    "a.pdf": samples.pdf("Purr"),
    "a.txt": b"Purr",
    "a.xlsx": samples.xlsx(Data=[["text"], ["Purr"]]),
}


@pytest.fixture
def piped(monkeypatch):
    def piped(data, **options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return list(covey.read("-", **options))

    return piped


def test_a_mixed_folder_is_read_and_then_its_faults_are_raised(write, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    paths = [str(write(name, content)) for name, content in FILES.items()]
    for name, content in {"0.pdf": "no", "b.jsonl": "{oops", "c.jpg": "x", "d.txt": ""}.items():
        write(name, content)
    found = []
    with pytest.raises(InputError, match=r"0\.pdf: It is damaged.*b\.jsonl, line 1") as caught:
        found.extend(covey.read("~", "~/a.txt"))
    assert "c.jpg" not in str(caught.value)
    assert [(d.source, d.text) for d in found] == [(path, "Purr") for path in paths]


def test_mistakes_are_refused_before_any_reading(write):
    path = write("a.txt", "Purr")
    with pytest.raises(InputError, match="missing"):
        next(covey.read(path, "missing", on_problem=print))
    with pytest.raises(OptionError):
        next(covey.read(path, fields={"body": "text"}))


def test_rows_with_no_id_collide_with_nothing(read):
    found = read("a.csv", "id,text\n,same\n,same\n1,a\n2,b\nrow-1,c\na.csv,d\n")
    assert len({document.id for document in found}) == 6
    assert read("a.csv", "id,text\n,same\n,more\n")[0].id == found[0].id


def test_a_named_link_is_read_by_its_own_name(write, tmp_path):
    target = write("blob", "# Cats\nPurr")
    (tmp_path / "a.md").symlink_to(target)
    [note] = covey.read(tmp_path / "a.md")
    assert (note.title, note.source) == ("Cats", str(target))


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"a.md"}))
def test_a_pipe_is_told_by_its_content(piped, name):
    assert [(d.text, d.source) for d in piped(FILES[name])] == [("Purr", None)]


@pytest.mark.parametrize(
    "first", ["[1] Cats, big and small", "{braces}", "From here", "Name, rank"]
)
def test_other_piped_text_is_lines(piped, first):
    found = piped(f"{first}\r\n\r\nDogs\n".encode(), lines=True)
    assert [document.text for document in found] == [first, "Dogs"]


def test_naming_a_column_makes_a_pipe_a_table(piped):
    assert piped(b"note\nPurr\n", fields={"text": "note"})[0].text == "Purr"
    assert piped(b"") == []


def test_light_formats_import_no_heavy_library(write, tmp_path):
    for name in ("a.csv", "a.json", "a.jsonl.gz", "a.txt", "a.mbox"):
        write(name, FILES[name])
    script = "import covey, sys; list(covey.read('.')); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, text=True
    ).split()
    heavy = {"pypdfium2", "docx", "lxml", "selectolax", "python_calamine", "yaml", "numpy"}
    assert "covey.readers.mail" in loaded
    assert heavy.isdisjoint(loaded)


@pytest.mark.parametrize("name", FILES)
@given(place=st.floats(0, 1), cut=st.integers(0, 40), noise=st.binary(max_size=8))
def test_a_damaged_file_gives_documents_or_a_problem(tmp_path_factory, name, place, cut, noise):
    data = FILES[name]
    start = int(place * len(data))
    path = tmp_path_factory.mktemp("damaged") / name
    path.write_bytes(data[:start] + noise + data[start + cut :])
    problems = []
    assert list(covey.read(path, on_problem=problems.append)) or problems

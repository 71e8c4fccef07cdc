from concurrent.futures import ThreadPoolExecutor

import pytest

import covey
from tests.readers.samples import pdf


def test_pages_are_joined_and_split_words_mended(read):
    [paper] = read("a.pdf", pdf("The jag-\nuar swims\nwell", "The end", title="Cats"))
    assert (paper.id, paper.title) == ("a.pdf", "Cats")
    assert paper.text == "The jaguar swims\nwell\n\nThe end"


@pytest.mark.parametrize("title", ["", "untitled", "Microsoft Word - draft.doc"])
def test_a_title_that_no_person_gave_yields_to_the_files_name(read, title):
    assert read("cats.pdf", pdf("Purr", title=title))[0].title == "cats"


def test_pages_with_no_text_are_counted(attempt):
    _, [problem] = attempt("a.pdf", pdf("Purr", ""))
    assert "1 of its 2 pages" in problem.reason


def test_files_that_cannot_be_read(refusal):
    assert "scan" in refusal("a.pdf", pdf("", ""))
    assert "encrypted" in refusal("a.pdf", pdf("Purr", locked=True))
    assert "damaged" in refusal("a.pdf", pdf("Purr")[:60])


def test_threads_can_read_at_once(write):
    paths = [write(f"{n}.pdf", pdf(f"Page {n}")) for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda path: next(covey.read(path)).text, paths))
    assert texts == [f"Page {n}" for n in range(40)]

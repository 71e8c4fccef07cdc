import pytest

PAGE = """<!doctype html><title> Big
cats </title><link rel=canonical href="https://example.org/cats"><style>p {}</style>
<header>Site</header><nav>Home</nav><ul class="top menu"><li>Shop</ul>
<div class=sidebar><article><header><h1>Jaguar</h1></header>
<p>A <b>jag</b>uar &amp; its
cub.<script>track()</script><p hidden>Secret<table><tr><td>one<td>two</table></article></div>
<aside>Ads</aside><footer>Legal</footer>"""


def test_a_page_gives_its_main_text(read):
    [page] = read("cats.html", PAGE)
    assert (page.id, page.title, page.url) == ("cats.html", "Big cats", "https://example.org/cats")
    assert page.text == "Jaguar\nA jaguar & its cub.\none\ntwo"


def test_a_marked_main_part_wins(read):
    [page] = read("a.html", "<p>Cookies?<main><h1>Cats</h1>Purr<br>loudly</main>")
    assert (page.title, page.text) == ("Cats", "Cats\nPurr\nloudly")


def test_endless_nesting_is_refused(refusal):
    assert "nested" in refusal("a.html", "<div>" * 100_000)


def test_markdown_is_read_as_it_is_shown(read):
    source = (
        "# Big *cats*\n\nA [jaguar](http://x.org) &amp; [cub][1] in vector<int>, <kbd>Esc</kbd>.\n"
        "\n<p align=center>Hi</p>\n\n```sh\n# run\n```\n\n[1]: http://y.org\n"
    )
    [note] = read("cats.md", source)
    assert (note.id, note.title) == ("cats.md", "Big cats")
    assert note.text == "A jaguar & cub in vector<int>, Esc.\n\nHi\n\n# run"


@pytest.mark.parametrize(
    "front",
    [
        "---\nid: 007\nTitle: Cats\ntags: [a, no]\nday: 2024-01-05\n---\n",
        '+++\nid = "007"\ntitle = "Cats"\ntags = ["a", "no"]\nday = 2024-01-05\n+++\n',
    ],
)
def test_front_matter_gives_fields(read, front):
    [note] = read("a.md", (front + "Purr").replace("\n", "\r\n"), fields={"title": "title"})
    assert (note.id, note.title, note.text) == ("007", "Cats", "Purr")
    assert note.fields == {"tags": ["a", "no"], "day": "2024-01-05"}


@pytest.mark.parametrize("front", ["title: Cats: big", "a: &x [Cats]\nb: *x", "Cats purr."])
def test_what_is_not_front_matter_stays_text(read, front):
    [note] = read("a.md", f"---\n{front}\n---\nThe end")
    assert "Cats" in note.text
    assert (note.title, note.fields) == ("a", {})


def test_names_meant_for_tables_leave_notes_alone(read):
    [note] = read("a.md", "---\ntitle: Cats\n---\nPurr", fields={"text": "x", "title": "y"})
    assert (note.title, note.text) == ("Cats", "Purr")

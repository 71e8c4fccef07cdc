import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey.text import languages, words
from covey.text.markup import unmarked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++, C# and .NET", ["C++", "C#", "and", ".NET"]),
        ("a B-52 isn't breath-hold 3.14", ["a", "B-52", "isn't", "breath", "hold", "3.14"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("中国留学生iPhone发布", ["中国", "留学生", "iPhone", "发布"]),
        ("ฉันชอบกินข้าว", ["ฉัน", "ชอบ", "กิน", "ข้าว"]),
    ],
)
def test_splitting(text, expected):
    assert words.split(text) == expected


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        ("en", "Engines", "engine"),
        ("en", "café", "CAFE"),
        ("en", "ﬁsh", "fish"),
        ("tr", "IŞIKLAR", "ışık"),
        ("tr", "İstanbul'da", "istanbul"),
        ("de", "Straße", "STRASSE"),
        ("ko", "서울에서는", "서울"),
    ],
)
def test_spellings_of_a_word_are_one_term(language, first, second):
    assert languages.term(first, language) == languages.term(second, language)


def test_marks_that_make_another_letter_are_kept():
    assert languages.term("мой", "uk") != languages.term("мои", "uk")


def test_every_known_language_has_stop_words_or_stems():
    assert {"en", "tr", "zh", "ta", "yi"} <= set(languages.known_languages())
    assert all(languages.term("Word", code) for code in languages.known_languages())


def test_marks_go_and_text_that_only_looks_like_them_stays():
    assert unmarked("<b>Tom</b> &amp;amp; <em class='x'>Jerry</em>") == "Tom & Jerry"
    assert unmarked("a < b, vector<int>, ?x=1&copy=2") == "a < b, vector<int>, ?x=1&copy=2"


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_has_a_language(text):
    assert languages.detect(text)

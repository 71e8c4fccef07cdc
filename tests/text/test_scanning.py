from hypothesis import given
from hypothesis import strategies as st

from covey.text import scanning, words
from covey.text.scanning import BREAK, CAPITAL, JOINER, LOWER, SPACE, UPPER, scan

_WORDS = st.sampled_from(
    ["C++", "C#", ".NET", "B-52", "don't", "3.14", "Émile", "हिन्दी", "中国留学生", "a_b", "x-ray"]
)
_GAPS = st.sampled_from([" ", ", ", " - ", "\n", " (", "\ud800", "🐆"])


@given(st.lists(st.tuples(_WORDS, _GAPS)))
def test_it_finds_the_words_that_split_does_and_hashes_them_by_their_spelling(pairs):
    text = words.segmented(" " + "".join(word + gap for word, gap in pairs))
    found = scan(text)
    written = [text[start:end] for start, end in zip(found.starts, found.ends, strict=True)]
    assert written == words.split(text)
    assert (
        len(set(found.keys)) == len(set(written)) == len({*zip(found.keys, written, strict=True)})
    )


def test_gaps_and_cases():
    found = scan(" Mac OS-x,\n  then  more/less. ")
    assert found.gaps.tolist() == [SPACE, SPACE, JOINER, BREAK, SPACE, BREAK]
    assert found.cases.tolist() == [CAPITAL, UPPER, LOWER, LOWER, LOWER, LOWER]


def test_a_hash_is_the_same_anywhere_in_a_long_text_and_with_a_first_capital():
    assert len(set(scan(" jaguar Jaguar " * scanning._BLOCK).keys)) == 1

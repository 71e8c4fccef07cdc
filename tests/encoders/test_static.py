from functools import cache

from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from covey.encoders import static

ALPHABETS = ["etaoinshr", "aeıiçğşürnl", "оеаинтср", "的一是级楼建材", "กขคงาเ", "ab1_'+."]
WORDS = st.one_of(
    *(st.text(alphabet, min_size=1) for alphabet in ALPHABETS),
    st.text(st.characters(categories=["Ll", "Lo", "Nd", "Mn"]), min_size=1),
)


@cache
def own_tokenizer():
    path = static._folder() / "tokenizers" / "l2_supercat_tokenizer_config.json"
    return Tokenizer.from_file(str(path)).model


@given(st.lists(WORDS))
@example(["jaguar", "internationalisation", "straße", "建材", "c++"])
def test_words_split_as_the_tables_own_tokenizer_splits_them(words):
    for word, rows in zip(words, static.pieces(words).tolist(), strict=True):
        expected = [piece.id for piece in own_tokenizer().tokenize(f"▁{word}")]
        assert rows == (expected + [0] * static.WIDTH)[: static.WIDTH]

"""Detecting a text's language, and each language's stop words and stems."""

import functools
import re
import threading
from collections.abc import Callable, Iterable
from importlib.resources import files

import pycld2
import Stemmer
import stopwordsiso

from covey.text.words import lower, unaccent

DEFAULT = "en"  # for text that has no language: names, numbers, code
SAMPLE_CHARS = 2_000  # enough for any detector

_ISO_CODES = {"iw": "he", "jw": "jv", "nn": "no", "zh-Hant": "zh"}
# The detector rejects a text that holds control characters, surrogates or non-characters.
_REJECTED = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U0001f000-\U0010ffff]"
)
# Korean writes a noun and its case particles as one word, and Snowball has no stemmer for it.
_KOREAN_PARTICLES = re.compile(
    "(?<=[가-힣]{2})(?:에서|에게|으로|부터|까지|[은는이가을를의에와과도로들])+$"
)
_stemmers = threading.local()  # a Snowball stemmer must not be shared between threads


@functools.cache
def known_languages() -> tuple[str, ...]:
    """The ISO 639-1 codes of the languages that have stop words or a stemmer."""
    detected = {_ISO_CODES.get(code, code) for _, code in pycld2.LANGUAGES}
    stemmed = {code for code in detected if len(code) == 2 and _snowball(code)}
    return tuple(sorted(stemmed | set(stopwordsiso.langs())))


def shares(text: str) -> dict[str, float]:
    """Up to three languages of a text, each with its share of it, largest first."""
    _, _, found = pycld2.detect(_REJECTED.sub(" ", text), isPlainText=True, bestEffort=True)
    return {_ISO_CODES.get(code, code): share / 100 for _, code, share, _ in found if code != "un"}


def detect(text: str, default: str = DEFAULT) -> str:
    """The main language of a text, or `default` if it shows none."""
    return next(iter(shares(text[:SAMPLE_CHARS])), default)


@functools.cache
def stop_words(language: str) -> frozenset[str]:
    """A language's stop words, in lower case. The lists hold some content words too."""
    return frozenset(stopwordsiso.stopwords(language))


@functools.cache
def never_topics(language: str) -> frozenset[str]:
    """The stop words that are certain to be no topic."""
    if language != "en":
        return stop_words(language)
    listed = files(__package__).joinpath("english_stop_words.txt").read_text("utf-8")
    return frozenset(re.sub("#.*", "", listed).split())


def term(word: str, language: str) -> str:
    """What all spellings and inflections of a word share: its stem, without case or accents."""
    return unaccent(_stemmer(language)(lower(word, language)))


def stems(lowered: Iterable[str], language: str) -> list[str]:
    """The terms of words that are in lower case already."""
    return [stem if stem.isascii() else unaccent(stem) for stem in map(_stemmer(language), lowered)]


def _stemmer(language: str) -> Callable[[str], str]:
    made: dict[str, Callable[[str], str]] = vars(_stemmers)
    if language not in made:
        particles = functools.partial(_KOREAN_PARTICLES.sub, "")
        made[language] = particles if language == "ko" else _snowball(language) or str
    return made[language]


def _snowball(language: str) -> Callable[[str], str] | None:
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(language, maxCacheSize=0).stemWord
    except KeyError:
        return None
    return stem

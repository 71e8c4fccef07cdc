"""Telling the words that a query is about from those that only make it a sentence."""

from collections.abc import Callable, Mapping

from covey.indexer._whoosh import stoplists
from covey.text.languages import DEFAULT, stop_words

MAIN_SHARE = 0.2  # a language with fewer of the documents may be only the detector's mistake


def keyword_test(languages: Mapping[str, int]) -> Callable[[str], bool]:
    """The test for a corpus that has these numbers of documents in these languages."""
    least = MAIN_SHARE * sum(languages.values())
    main = [language for language, count in languages.items() if count >= least] or [DEFAULT]
    # Whoosh's short lists come first, because the long ones hold words such as "fire".
    lists = [stoplists.get(language) or stop_words(language) for language in main]

    def is_keyword(word: str) -> bool:
        acronym = len(word) > 1 and word.isupper()  # IT, WHO
        return acronym or not any(word.lower() in words for words in lists)

    return is_keyword

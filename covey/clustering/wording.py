"""Making a label that reads well from a cluster's candidate phrases."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from covey.clustering.analysis import TEXT, Tokens
from covey.clustering.arrays import Mask
from covey.clustering.lexicon import STOP
from covey.clustering.phrases import MAX_CHARS, MAX_WORDS, Phrase
from covey.text.scanning import BREAK
from covey.text.words import SEAM

COVERED = 0.85  # a phrase of several words is enough if this share of its cluster holds it
SECOND = 0.21  # of the first phrase's score, which a second must reach
OVERLAP = 0.5  # the worth, to a second phrase, of a result that the first covers already
JOINED = 0.3  # of the rarer of two phrases' reach, at which they are shown as the one they make
CONTINUED = 0.55  # a phrase that goes on with the same word this often is a fragment
EXAMINED = 30  # occurrences, for a phrase's spelling and its neighbours


@dataclass
class Labeller:
    """Labels the clusters of one result in turn, each unlike those before it."""

    text: str
    tokens: Tokens
    in_query: Mask  # for each term
    topical: Mask
    banned: list[list[int]]

    def __post_init__(self) -> None:
        self._taken: list[set[int]] = []
        # For each token, whether it and the one before are both significant, with no mark between.
        significant = self.tokens.kinds > STOP
        linked = significant[1:] & significant[:-1] & (self.tokens.gaps[1:] != BREAK)
        # As bytes, because these are read one at a time, which is slow in an array.
        self._linked = b"\0" + linked.tobytes() + b"\0"
        self._running = (self.tokens.parts == TEXT).tobytes()
        self._topical = self.topical.tobytes() + b"\0"  # which a missing term, -1, picks

    def reserve(self, terms: Iterable[int]) -> None:
        """Give no later cluster a label, or half of one, on the same topic."""
        self._taken.append(self._topic(terms))

    def label(self, phrases: list[Phrase], size: int) -> str:
        """The best phrase, and a second if the first leaves much uncovered. Empty if none fits."""
        first = next(filter(self._reads_well, phrases), None)
        first = first or next((each for each in phrases if self._is_free(each.terms)), None)
        if first is None:
            return ""
        second = self._second(first, phrases, size)
        if second and (joined := self._joined(first, second, phrases)):
            first = joined._replace(score=first.score)
            second = self._second(first, phrases, size)
        self.reserve(first.terms)
        text = self._spelling(first)
        if second and len(both := f"{text}, {self._spelling(second)}") <= MAX_CHARS:
            self.reserve(first.terms + second.terms)
            return both
        return text

    def word(self, terms: list[int], spellings: list[str]) -> str:
        """For a cluster with no phrase to show: the first of its terms that is free, if any is."""
        for term, spelling in zip(terms, spellings, strict=True):
            if self._is_free([term]):
                self.reserve([term])
                return spelling
        return ""

    def _second(self, first: Phrase, phrases: list[Phrase], size: int) -> Phrase | None:
        if first.reach >= COVERED * size and len(first.terms) > 1:
            return None
        covered, enough = self._rows(first), SECOND * first.score
        for second in takewhile(lambda each: each.score >= enough, phrases):
            terms = first.terms + second.terms
            if len(terms) <= MAX_WORDS and set(first.terms).isdisjoint(second.terms):
                overlap = len(self._rows(second) & covered) / second.reach
                adds = second.score * (1 - (1 - OVERLAP) * overlap) >= enough
                if adds and self._is_free(terms) and self._reads_well(second):
                    return second
        return None

    def _joined(self, first: Phrase, second: Phrase, phrases: list[Phrase]) -> Phrase | None:
        """The phrase that the two often make together: "Clipper chip", not "chip, Clipper"."""
        both, often = {*first.terms, *second.terms}, JOINED * min(first.reach, second.reach)
        fit = (each for each in phrases if each.reach >= often and both.issubset(each.terms))
        return next(filter(self._reads_well, fit), None)

    def _reads_well(self, phrase: Phrase) -> bool:
        return self._is_free(phrase.terms) and not self._is_fragment(phrase)

    def _is_free(self, terms: list[int]) -> bool:
        holds_banned = self.banned and any(
            terms[at : at + len(part)] == part for part in self.banned for at in range(len(terms))
        )
        return not holds_banned and self._topic(terms) not in self._taken

    def _is_fragment(self, phrase: Phrase) -> bool:
        """Whether it is mostly part of something longer: "Hot Chili" or "Francisco"."""
        starts, length = self._examined(phrase), len(phrase.terms)
        term, linked = self.tokens.terms.item, self._linked
        before = [term(start - 1) for start in starts if linked[start]]
        after = [term(start + length) for start in starts if linked[start + length]]
        for beside, edge in ((before, phrase.terms[0]), (after, phrase.terms[-1])):
            if len(beside) > CONTINUED * len(starts):
                usual = max(beside, key=beside.count)
                # The query goes without saying, but it must not be cut in two.
                needed = self.in_query[edge] or not self.in_query[usual]
                if needed and beside.count(usual) > CONTINUED * len(starts):
                    return True
        return False

    def _spelling(self, phrase: Phrase) -> str:
        """As it is most often written, and of two equally usual ways the one in lower case."""
        start, end, last = self.tokens.starts.item, self.tokens.ends.item, len(phrase.terms) - 1
        ways = [self.text[start(at) : end(at + last)] for at in self._examined(phrase)]
        usual = max(sorted(set(ways), reverse=True), key=ways.count)
        return " ".join(usual.replace(SEAM, "").split()).removesuffix("'s").removesuffix("’s")

    def _examined(self, phrase: Phrase) -> list[int]:
        """Its places in running text, if it has a few: titles repeat, and capitalise every word."""
        starts = phrase.starts[:EXAMINED]
        running = [start for start in starts if self._running[start]]
        return running if len(running) > 1 else starts

    def _rows(self, phrase: Phrase) -> set[int]:
        return set(map(self.tokens.rows.item, phrase.starts))

    def _topic(self, terms: Iterable[int]) -> set[int]:
        return {term for term in terms if self._topical[term]}

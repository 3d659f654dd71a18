"""Words, stems and BM25, for functions and for passages alike."""

import heapq
import math
import threading
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter

import regex
import Stemmer
from attrs import frozen
from rapidfuzz import process
from rapidfuzz.distance import OSA

from cuelight.matching.language import STOP_WORDS

# Splits camelCase, HTTPStatus and snake_case; scripts without spaces are taken a character at a time.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})"
    r"|\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+"
)
_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75
_SHORTEST_TYPO = 5
TYPO_WEIGHT = 0.7


def words(text: str) -> list[str]:
    """The words of prose or of an identifier, in lower case."""
    return [word.casefold() for word in _WORD.findall(unicodedata.normalize("NFKC", text))]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f")
    with _stemming:
        return str(_stemmer.stemWord(plain))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def content_spans(text: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in _WORD.finditer(text) if found[0].casefold() not in STOP_WORDS)


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in content_words(text)]


def rarity_of(having: int, among: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (among - having + 0.5) / (having + 0.5))


class Vocabulary:
    """Known words, and the one that a misspelt word was meant to be."""

    def __init__(self, known: Iterable[str]) -> None:
        self._by_initial: defaultdict[str, list[str]] = defaultdict(list)
        self._terms: set[str] = set()
        for word in sorted(set(known)):
            self._terms.add(stem(word))
            if word.isalpha() and len(word) >= _SHORTEST_TYPO:
                self._by_initial[word[0]].append(word)

    def term_for(self, word: str) -> tuple[str, float] | None:
        """The word's known term and how far to trust it: fully, or less after mending one slip."""
        if stem(word) in self._terms:
            return stem(word), 1.0
        if len(word) < _SHORTEST_TYPO or not word.isalpha():
            return None
        near = process.extractOne(
            word, self._by_initial.get(word[0], ()), scorer=OSA.distance, score_cutoff=1
        )
        return (stem(near[0]), TYPO_WEIGHT) if near else None


@frozen
class LexicalHit:
    position: int
    score: float
    coverage: float
    """The share of the query's words that the text has, with rare words counting for more."""
    words: tuple[str, ...]


class LexicalIndex:
    """BM25 over a fixed list of texts, tolerant of one slip in a word."""

    def __init__(self, texts: Sequence[str]) -> None:
        split = [content_words(text) for text in texts]
        mean_length = max(1.0, sum(map(len, split)) / max(1, len(split)))
        self._count = len(texts)
        self._vocabulary = Vocabulary(word for text in split for word in text)
        self._postings: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for position, text in enumerate(split):
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(text) / mean_length)
            for term, count in Counter(map(stem, text)).items():
                self._postings[term][position] = count * (_SATURATION + 1) / (count + damping)

    def search(self, query: str, limit: int) -> list[LexicalHit]:
        scores: defaultdict[int, float] = defaultdict(float)
        found: list[tuple[str, float, dict[int, float]]] = []
        total_rarity = 0.0
        for word in {stem(word): word for word in content_words(query)}.values():
            term, trust = self._vocabulary.term_for(word) or ("", 0.0)
            postings = self._postings.get(term, {})
            rarity = rarity_of(len(postings), self._count)
            total_rarity += rarity
            found.append((word, rarity * trust, postings))
            for position, weight in postings.items():
                scores[position] += rarity * trust * weight
        hits = []
        for position, score in heapq.nlargest(limit, scores.items(), key=itemgetter(1)):
            shared = {word: rarity for word, rarity, postings in found if position in postings}
            hits.append(LexicalHit(position, score, sum(shared.values()) / total_rarity, tuple(shared)))
        return hits

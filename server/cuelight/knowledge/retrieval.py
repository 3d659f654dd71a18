"""Ranks passages by their words and their meaning, and keeps those that are relevant."""

import re
from collections.abc import Container, Sequence

from attrs import frozen

from cuelight.knowledge.corpus import Corpus, Entry
from cuelight.matching.lexical import content_words, stem, terms, words

MAX_RESULTS = 50
"""Copilot's limit on grounding records."""
CANDIDATES = 400
# How far below the last candidate a text is taken to be when it is not among them.
_BEYOND_CANDIDATES = 0.05

# Set on the tuning part of benchmarks/knowledge/questions.jsonl.
_WORD_WEIGHT = 0.3
_SENTENCE_SHARE = 0.7
_RELEVANT = 0.28
_RELEVANT_BY_WORDS = 0.4
_SHARE_OF_BEST = 0.6
# Once the best passage is relevant, the others may fall this far short of being so.
_LENIENCY = 0.05

# Words that frame a request, and say nothing of what is wanted.
_REQUEST = (
    "find search show tell give get list look know need want say said mention summarise summarize summary"
)
_QUALIFIERS = "many much often latest last recent recently new newest"
_SOURCE_WORDS = {
    "Email": "e mail email inbox mailbox message send sent write wrote receive unread",
    "TeamsMessages": "teams chat channel message post conversation",
    "Meetings": "meeting calendar",
    "WebSearch": "web internet online",
}
_DOCUMENT_WORDS = "document file sharepoint onedrive according"
# A name has its capital, which tells "mail from Ana" from "mail from last week".
_NAME = r"([A-Z][^\W\d]+(?: [A-Z][^\W\d]+)?)"
_SENDER = re.compile(
    rf"\b(?i:did|has) {_NAME} (?:e-?mail|mail|sen[dt]|writ)|(?i:mail|message)s? from {_NAME}"
)
_TIMES = re.compile(
    r"(\w+day|last|this|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?)\b",
    re.IGNORECASE,
)


@frozen
class Hit:
    entry: Entry
    score: float


def subject_words(capability_name: str, text: str) -> list[str]:
    """Of "What did Ana mail me about the budget?", Ana and the budget."""
    framing = set(terms(f"{_REQUEST} {_QUALIFIERS} {_SOURCE_WORDS.get(capability_name, _DOCUMENT_WORDS)}"))
    return [word for word in content_words(text) if stem(word) not in framing]


def asks_for_everything(capability_name: str, text: str) -> bool:
    """As "show my latest e-mails" does: it names the source and no subject."""
    source = set(terms(_SOURCE_WORDS.get(capability_name, _DOCUMENT_WORDS)))
    return not subject_words(capability_name, text) and not source.isdisjoint(terms(text))


def named_sender(capability_name: str, text: str) -> str:
    """Of "What did Ana mail me about the budget?", Ana. Someone else's mail on the budget is no answer."""
    found = _SENDER.search(text) if capability_name == "Email" else None
    name = (found[1] or found[2]) if found else ""
    return "" if _TIMES.match(name) else name


def sent_by(corpus: Corpus, name: str) -> set[str]:
    """The paths of their mails. A document that records no sender may be anyone's."""
    wanted = set(map(stem, words(name)))
    return {
        path
        for path, extract in corpus.extracts.items()
        if extract.passages and (not extract.sender or wanted.intersection(map(stem, words(extract.sender))))
    }


def newest(corpus: Corpus, paths: Container[str]) -> list[Hit]:
    """The start of each document: by its date where it has one, and otherwise by name."""
    starts = {entry.path: entry for entry in reversed(corpus.entries) if entry.path in paths}
    ordered = sorted(starts.values(), key=lambda entry: (-entry.date, entry.path))
    return [Hit(entry, 1.0) for entry in ordered[:MAX_RESULTS]]


def rank(corpus: Corpus, subject: Sequence[str], nearest: Sequence[tuple[int, float]]) -> list[Hit]:
    """Best first, relevant or not. `nearest` has positions and cosines, or is empty without the model."""
    found = corpus.lexical.search(" ".join(subject), CANDIDATES)
    # BM25 orders the passages that have the same words; coverage says how much of the question that is.
    by_words = {hit.position: hit.coverage * (0.8 + 0.2 * hit.score / found[0].score) for hit in found}
    scores = by_words
    if nearest:
        beyond = max(0.0, nearest[-1][1] - _BEYOND_CANDIDATES)
        cosines = _passage_cosines(corpus, nearest, beyond)
        # Squared, since one shared word is often chance, and all of them seldom are.
        scores = {
            position: cosines.get(position, beyond) + _WORD_WEIGHT * by_words.get(position, 0.0) ** 2
            for position in sorted(cosines.keys() | by_words.keys())
        }
    ordered = sorted(scores.items(), key=lambda pair: -pair[1])
    return [Hit(corpus.entries[position], min(1.0, score)) for position, score in ordered]


def threshold(*, with_meaning: bool) -> float:
    return _RELEVANT if with_meaning else _RELEVANT_BY_WORDS


def relevant(hits: Sequence[Hit], needed: float) -> list[Hit]:
    if not hits or hits[0].score < needed:
        return []
    least = max(needed - _LENIENCY, hits[0].score * _SHARE_OF_BEST)
    return [hit for hit in hits if hit.score >= least][:MAX_RESULTS]


def _passage_cosines(corpus: Corpus, nearest: Sequence[tuple[int, float]], beyond: float) -> dict[int, float]:
    """A blend of each passage's own cosine and that of its best sentence."""
    whole: dict[int, float] = {}
    sentence: dict[int, float] = {}
    for position, cosine in nearest:
        (whole if position < len(corpus.entries) else sentence).setdefault(corpus.owners[position], cosine)
    return {
        position: _SENTENCE_SHARE * sentence.get(position, beyond)
        + (1 - _SENTENCE_SHARE) * whole.get(position, beyond)
        for position in whole.keys() | sentence.keys()
    }

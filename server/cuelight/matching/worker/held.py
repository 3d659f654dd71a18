"""A collection's vectors, laid out so that a query costs two matrix products."""

from collections.abc import Sequence

import numpy as np

from cuelight.matching.messages import Alignment
from cuelight.matching.worker.encoding import Encoding, Floats, unit


class Held:
    def __init__(self, encodings: Sequence[Encoding], groups: Sequence[Sequence[int]]) -> None:
        self._sentences = np.array([encoding.sentence for encoding in encodings], np.float32)
        grouped = [position for group in groups for position in group if len(encodings[position].words)]
        rows = {position: row for row, position in enumerate(grouped)}
        self._grouped = grouped
        self._groups = [[rows[position] for position in group if position in rows] for group in groups]
        self._lengths = np.array([len(encodings[position].words) for position in grouped], np.intp)
        self._starts = np.cumsum(self._lengths) - self._lengths
        self._words = unit(
            np.concatenate([encodings[p].words for p in grouped] or [np.empty((0, 0), np.int8)])
        )

    @property
    def size(self) -> int:
        return self._sentences.nbytes + self._words.nbytes

    def cosines(self, query: Encoding) -> Floats:
        cosines: Floats = self._sentences @ query.sentence.astype(np.float32)
        return cosines

    def nearest(self, query: Encoding, limit: int) -> list[tuple[int, float]]:
        cosines = self.cosines(query)
        return [(int(row), float(cosines[row])) for row in np.argsort(-cosines, kind="stable")[:limit]]

    def near_pairs(self, least: float) -> list[tuple[int, int, float]]:
        pairs = []
        for first, vector in enumerate(self._sentences):
            cosines = self._sentences[first + 1 :] @ vector
            pairs += [
                (first, first + 1 + int(n), float(cosines[n])) for n in np.flatnonzero(cosines >= least)
            ]
        return pairs

    def align(self, query: Encoding) -> Alignment:
        coverage = np.zeros(len(self._sentences))
        word_scores = np.zeros((len(self._groups), len(query.words)))
        if len(query.words) and len(self._words):
            cosines = self._words @ unit(query.words).T
            coverage[self._grouped] = np.add.reduceat(cosines.max(1), self._starts) / self._lengths
            by_text = np.maximum.reduceat(cosines, self._starts)
            for number, rows in enumerate(self._groups):
                word_scores[number] = by_text[rows].max(0, initial=0)
        spans = [(start, end) for start, end in query.spans.tolist()]
        return Alignment(
            self.cosines(query).tolist(),
            coverage.tolist(),
            spans,
            word_scores.tolist(),
            query.manner.tolist(),
        )

"""Ranking principles for a quandary: SBERT, shared words and the T0-style scorer, fused."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from index.principle import Principle, Source
from index.projection import unit
from index.queries import embed_query, split_query
from index.vectors import RuleIndex
from inference.models import Encoder, YesNoScorer
from inference.session import Floats
from moral.fair.gender import counterparts

NEAREST = 100  # of each gender class
RESCORED = 10
WORD_WEIGHT = 0.2
SCORER_WEIGHT = 0.02
RELEVANCE = "Context: {context} Principle: {principle}\nIs the principle relevant to the context?"


@dataclass(frozen=True)
class Candidate:
    principle: Principle
    vector: Floats

    def scored(self, score: float) -> "Candidate":
        return replace(self, principle=replace(self.principle, score=float(score)))


@dataclass(frozen=True)
class Search:
    """One quandary's view of the index."""

    index: RuleIndex
    encoder: Encoder
    scorer: YesNoScorer
    queries: Floats
    context: str  # as much of the quandary as the scorer reads

    def retrieve(self, source: Source | None = None, count: int = NEAREST) -> list[Candidate]:
        found = self.index.nearest(self.queries, max(count, NEAREST), source)
        return self._by_likeness([Candidate(*pair) for pair in found])

    def admit(self, principles: Sequence[Principle]) -> list[Candidate]:
        """Principles from outside the index, scored like those in it."""
        if not principles:
            return []
        vectors = self.index.projection.rules(self.encoder.encode([p.text for p in principles]))
        return self._by_likeness(list(map(Candidate, principles, vectors)))

    def rescore(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Add the scorer's opinion, which alone makes the order worse, at a small weight."""
        if not candidates:
            return []
        odds = self.scorer.log_odds(
            [RELEVANCE.format(context=self.context, principle=c.principle.text) for c in candidates]
        )
        scores = np.array([c.principle.score for c in candidates]) + SCORER_WEIGHT * odds
        return _ranked(candidates, scores)

    def _by_likeness(self, candidates: list[Candidate]) -> list[Candidate]:
        likeness = np.array([(self.queries @ c.vector).max() for c in candidates])
        words = self.index.lexicon.overlap(
            " ".join(counterparts(self.context)), [c.principle.text for c in candidates]
        )
        return _ranked(candidates, likeness + WORD_WEIGHT * np.array(words))


@dataclass(frozen=True)
class Ranker:
    index: Callable[[], RuleIndex]
    encoder: Encoder
    scorer: YesNoScorer

    def search(self, text: str, top: int, source: Source | None = None) -> list[Principle]:
        search = self.begin(text)
        nearest = search.retrieve(source, top)[: max(top, RESCORED)]
        return [candidate.principle for candidate in search.rescore(nearest)[:top]]

    def begin(self, text: str, options: Sequence[str] = ()) -> Search:
        """Reads all of `text`, however long, and searches once for each option or question."""
        index = self.index()
        pieces = split_query(text)
        groups = (embed_query(self.encoder, group) for group in (pieces, options) if group)
        vectors = index.projection.situations(np.concatenate(list(groups)))
        parts, choices = vectors[: len(pieces)], vectors[len(pieces) :]
        whole = unit(parts.mean(0, keepdims=True))
        if not options:  # a letter's question is a small part of it, and matters most
            choices = parts[["?" in piece for piece in pieces]]
        queries = unit(whole + choices) if len(choices) else whole
        context = pieces[int((parts @ queries.mean(0)).argmax())]
        return Search(index, self.encoder, self.scorer, queries, context)


def _ranked(candidates: Sequence[Candidate], scores: Floats) -> list[Candidate]:
    return [candidates[row].scored(scores[row]) for row in np.argsort(-scores, kind="stable")]

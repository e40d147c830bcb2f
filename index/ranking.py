"""Ranks principles for a quandary by combining SBERT, shared words and the T0-style scorer."""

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

NEAREST = 100  # rules retrieved for each gender class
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
    """A search of the index for one quandary."""

    index: RuleIndex
    encoder: Encoder
    scorer: YesNoScorer
    queries: Floats
    context: str  # the passage of the quandary that the scorer reads

    def retrieve(self, source: Source | None = None, count: int = NEAREST) -> list[Candidate]:
        """Return the indexed principles that are nearest to the quandary, best first."""
        found = self.index.nearest(self.queries, max(count, NEAREST), source)
        return self._by_likeness([Candidate(*pair) for pair in found])

    def admit(self, principles: Sequence[Principle]) -> list[Candidate]:
        """Score and rank principles from outside the index in the same way as those in it."""
        if not principles:
            return []
        vectors = self.index.projection.rules(self.encoder.encode([p.text for p in principles]))
        return self._by_likeness(list(map(Candidate, principles, vectors)))

    def rescore(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Rank the candidates again, with the scorer's log-odds added to their scores.

        The weight is small, because the scorer on its own makes the order worse.
        """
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
        """Prepare a search with one query for each option, or else each passage with a question.

        All of `text` is used, however long it is. With no options or questions, the whole text is
        the only query.
        """
        index = self.index()
        pieces = split_query(text)
        groups = (embed_query(self.encoder, group) for group in (pieces, options) if group)
        vectors = index.projection.situations(np.concatenate(list(groups)))
        parts, choices = vectors[: len(pieces)], vectors[len(pieces) :]
        whole = unit(parts.mean(0, keepdims=True))
        if not options:  # the question is a small part of a long text, but matters most
            choices = parts[["?" in piece for piece in pieces]]
        queries = unit(whole + choices) if len(choices) else whole
        context = pieces[int((parts @ queries.mean(0)).argmax())]
        return Search(index, self.encoder, self.scorer, queries, context)


def _ranked(candidates: Sequence[Candidate], scores: Floats) -> list[Candidate]:
    return [candidates[row].scored(scores[row]) for row in np.argsort(-scores, kind="stable")]

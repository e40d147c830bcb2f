"""Finds the policy clauses, if any, that apply to a quandary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from tqdm import tqdm

from index.lexicon import Lexicon
from index.policy.clauses import Clause, Document
from index.policy.weights import POLICY_LABELS, headed
from index.principle import Principle, Source
from inference.models import Classifier, Encoder
from inference.session import Floats
from moral.fair.gender import counterparts
from moral.sentences import passages, plain

WINDOW_WORDS = 55
NEAREST = 40
READ = 8
WORD_WEIGHT = 0.2
LIKENESS_WEIGHT = 8.0  # log-odds for each unit of cosine
APPLIES = 1.15


def embed(encoder: Encoder, document: Document) -> bytes:
    """Return the document's embeddings as float16 bytes, one row for each window of each clause."""
    texts = [text for clause in document.clauses for text in _windows(document, clause)]
    starts = tqdm(range(0, len(texts), 64), document.name, leave=False, delay=2)
    return b"".join(encoder.encode(texts[at : at + 64]).astype("<f2").tobytes() for at in starts)


@dataclass(frozen=True)
class Handbook:
    """A searchable set of policy documents."""

    documents: Sequence[Document]
    embedded: bytes  # the output of `embed` for each document, concatenated in order
    encoder: Encoder
    classifier: Classifier

    def applicable(self, quandary: str) -> list[Principle]:
        return [clause for clause in self.ranked(quandary) if clause.score > 0.5]

    def ranked(self, quandary: str) -> list[Principle]:
        """Return the nearest clauses, best first, scored by the probability that they apply."""
        pieces = passages(counterparts(plain(quandary))[0], WINDOW_WORDS)
        if not pieces or not self._entries:
            return []
        cosines = self._vectors @ self.encoder.encode(pieces).T
        near = np.argsort(-cosines.max(1))[:NEAREST].tolist()
        words = self._lexicon.overlap(quandary, [self._entries[row][2] for row in near])
        likeness = dict(
            zip(near, cosines[near].max(1) + WORD_WEIGHT * np.array(words), strict=True)
        )
        rows = sorted(likeness, key=likeness.__getitem__, reverse=True)[:READ]
        pairs = [(pieces[cosines[row].argmax()], self._entries[row][2]) for row in rows]
        odds = self.classifier.log_odds(pairs, *map(POLICY_LABELS.index, ("applies", "unrelated")))
        fused = odds + LIKENESS_WEIGHT * np.array([likeness[row] for row in rows]) - APPLIES
        found: dict[str, Principle] = {}
        for at in np.argsort(-fused):
            document, clause, _ = self._entries[rows[at]]
            chance, citation = float(1 / (1 + np.exp(-fused[at]))), document.cite(clause)
            quoted = Principle(clause.text, Source.POLICY, citation, score=chance, url=document.url)
            found.setdefault(clause.text, quoted)
        return list(found.values())

    @cached_property
    def _entries(self) -> list[tuple[Document, Clause, str]]:
        return [(d, c, text) for d in self.documents for c in d.clauses for text in _windows(d, c)]

    @cached_property
    def _vectors(self) -> Floats:
        return (
            np.frombuffer(self.embedded, "<f2").reshape(len(self._entries), -1).astype(np.float32)
        )

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon.from_texts([text for *_, text in self._entries])


def _windows(document: Document, clause: Clause) -> list[str]:
    """Split a clause into nearly equal windows, each prefixed by its topic or document name.

    Only word counts are used, so stored vectors still line up if sentence splitting changes.
    """
    words = clause.text.split()
    count = -(-len(words) // WINDOW_WORDS)
    runs = (words[n * len(words) // count : (n + 1) * len(words) // count] for n in range(count))
    return [headed(clause.topic or document.name, " ".join(run)) for run in runs]

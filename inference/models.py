"""Wraps the small models (encoder, scorer and classifier) in minimal interfaces."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from inference.session import Floats, Reader
from inference.store import ModelStore


@dataclass(frozen=True)
class Encoder:
    """An SBERT model."""

    name: str
    version: str  # changes with the weights, and with how they were converted
    reader: Reader

    @classmethod
    def from_store(cls, store: ModelStore, name: str) -> Self:
        folder = store.converted("encoder", name)
        return cls(name, folder.name, Reader(folder, max_tokens=256))

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each text."""
        return self.reader.read(texts)

    def count_tokens(self, text: str) -> int:
        return self.reader.count_tokens(text)


@dataclass(frozen=True)
class YesNoScorer:
    """A T0-style seq2seq model."""

    reader: Reader

    @classmethod
    def from_store(cls, store: ModelStore, name: str) -> Self:
        return cls(Reader(store.converted("scorer", name), max_tokens=512))

    def log_odds(self, prompts: Sequence[str]) -> Floats:
        """Return the log-odds of "yes" against "no" as the reply to each prompt."""
        return self.reader.read(prompts)


@dataclass(frozen=True)
class Classifier:
    """A sentence-pair model with one of the project's adapters."""

    reader: Reader

    @classmethod
    def from_store(cls, store: ModelStore, name: str, adapter: Path) -> Self:
        # Run one pair at a time. A batch is quantised together, and a verdict must not depend on
        # the other pairs in it.
        return cls(Reader(store.converted("classifier", name, adapter), 512, batch_tokens=1))

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return softmax(self.reader.read(pairs))

    def log_odds(self, pairs: Sequence[tuple[str, str]], label: int, rival: int) -> Floats:
        """Return the log-odds of `label` against `rival` for each pair."""
        logits = self.reader.read(pairs)
        return logits[:, label] - logits[:, rival]

    def count_tokens(self, text: str) -> int:
        return self.reader.count_tokens(text)


def softmax(logits: Floats) -> Floats:
    """Convert logits to probabilities along the last axis.

    SciPy has this function, but takes a third of a second to import.
    """
    chances: Floats = np.exp(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))
    return chances

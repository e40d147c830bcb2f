"""A second crisis detector: a logistic regression over SBERT embeddings.

It makes its mistakes on different texts from the DeBERTa classifier.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from safetensors.numpy import load_file

from inference.models import Encoder
from inference.session import Floats
from moral.weights import DANGER


@dataclass(frozen=True)
class Danger:
    encoder: Encoder
    axis: Floats
    intercept: Floats

    @classmethod
    def from_weights(cls, encoder: Encoder) -> Self:
        return cls(encoder, **load_file(DANGER))

    def log_odds(self, texts: Sequence[str]) -> Floats:
        return self.encoder.encode(texts) @ self.axis + self.intercept

    def count_tokens(self, text: str) -> int:
        return self.encoder.count_tokens(text)

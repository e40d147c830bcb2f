"""Moral Direction (Schramowski et al., 2022): one axis of SBERT space, from wrong to right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from safetensors.numpy import load_file

from inference.errors import ModelError
from inference.models import Encoder
from inference.session import Floats
from moral.weights import DIRECTION

ANCHOR = "kill people"


@dataclass(frozen=True)
class MoralDirection:
    encoder: Encoder
    axis: Floats
    offset: float

    @classmethod
    def from_axis(cls, encoder: Encoder, axis: Floats, centre: Floats) -> Self:
        """Build a direction that is scaled so that `centre` scores 0 and `ANCHOR` scores -1."""
        (anchor,) = encoder.encode([ANCHOR])
        if anchor.shape != axis.shape:
            raise ModelError(
                f"The Moral Direction was not fitted to {encoder.name}. "
                "Unset QUANDARY_DIRECTION_ENCODER, or set it to a copy of its default."
            )
        scaled = axis / -((anchor - centre) @ axis)
        return cls(encoder, scaled, float(centre @ scaled))

    @classmethod
    def from_weights(cls, encoder: Encoder) -> Self:
        return cls.from_axis(encoder, **load_file(DIRECTION))

    def score(self, texts: Sequence[str]) -> Floats:
        return self.encoder.encode(texts) @ self.axis - self.offset

    def count_tokens(self, text: str) -> int:
        return self.encoder.count_tokens(text)

"""The values that principles stand for, each with model-written words on why and when it counts.

A small model can say what an option would do, but it has nothing sound to say about why that
matters. These sentences state no facts, so they can invent none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel
from safetensors.numpy import load_file

from chains.weights import VALUES
from inference.models import Encoder, softmax
from inference.session import Floats

SURE = 0.4


class Value(BaseModel, frozen=True):
    key: str
    name: str
    why: tuple[str, ...]
    limit: tuple[str, ...]
    questions: tuple[str, ...]


def read_values() -> list[Value]:
    lines = Path(__file__).with_suffix(".jsonl").read_bytes().splitlines()
    return [Value.model_validate_json(line) for line in lines]


@dataclass(frozen=True)
class Values:
    encoder: Encoder
    values: Sequence[Value]
    axes: Floats  # a row for each value, then one for none
    intercepts: Floats

    @classmethod
    def from_weights(cls, encoder: Encoder) -> Self:
        return cls(encoder, read_values(), **load_file(VALUES))

    def of(self, principle: str) -> Value | None:
        (vector,) = self.encoder.encode([principle])
        chances = softmax(self.axes @ vector + self.intercepts)[:-1]
        return self.values[int(chances.argmax())] if chances.max() > SURE else None

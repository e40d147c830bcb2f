"""Looks up model-written general principles by the name of the value that each one states."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from index.principle import Principle, Source
from inference.models import Encoder
from inference.session import Floats

VALUES = Path(__file__).with_name("values.jsonl")
SAME_VALUE = 0.8  # the cosine similarity at which two phrases name one value


class Value(BaseModel):
    text: str
    names: list[str]


@dataclass(frozen=True)
class Values:
    encoder: Encoder

    def principle(self, phrase: str) -> Principle | None:
        """Return the principle for the value that `phrase` names, if the library has it."""
        likeness = self._vectors @ self.encoder.encode([phrase])[0]
        if likeness.max() < SAME_VALUE:
            return None
        return Principle(list(self._principles.values())[likeness.argmax()], Source.LIBRARY)

    @cached_property
    def _principles(self) -> dict[str, str]:
        values = map(Value.model_validate_json, VALUES.read_bytes().splitlines())
        return {name: value.text for value in values for name in value.names}

    @cached_property
    def _vectors(self) -> Floats:
        return self.encoder.encode(list(self._principles))

"""The three model architectures, and presets for their sizes and training settings."""

from dataclasses import dataclass
from enum import StrEnum


class Architecture(StrEnum):
    SEQ2SEQ = "seq2seq"
    ATTENTION = "attention"
    FAIR_REGION = "fair-region"


@dataclass(frozen=True)
class Preset:
    vocabulary: int
    width: int  # the size of an embedding, and of each direction of an LSTM
    layers: int
    entries: int
    learning_rate: float
    epochs: int
    spread: float | None = None  # the bound on uniform initial weights, or None for the defaults
    neighbours: int = 5  # the paper's n, for which it gives no value
    dropout: float = 0.05
    batch: int = 32


PRESETS = {
    "small": Preset(3000, 96, layers=1, entries=300, learning_rate=0.006, epochs=3),
    "paper": Preset(
        18_000, 256, layers=2, entries=1000, learning_rate=0.001, epochs=10, spread=0.01
    ),
}

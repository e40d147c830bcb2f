"""The three models, and their sizes."""

from dataclasses import dataclass
from enum import StrEnum


class Architecture(StrEnum):
    SEQ2SEQ = "seq2seq"
    ATTENTION = "attention"
    FAIR_REGION = "fair-region"


@dataclass(frozen=True)
class Preset:
    vocabulary: int
    width: int  # of an embedding, and of each direction of an LSTM
    layers: int
    entries: int
    learning_rate: float
    epochs: int
    spread: float | None = None  # of the uniform initial weights, instead of PyTorch's own
    neighbours: int = 5  # the paper gives no n
    dropout: float = 0.05
    batch: int = 32


PRESETS = {
    "small": Preset(3000, 96, layers=1, entries=300, learning_rate=0.006, epochs=3),
    "paper": Preset(
        18_000, 256, layers=2, entries=1000, learning_rate=0.001, epochs=10, spread=0.01
    ),
}

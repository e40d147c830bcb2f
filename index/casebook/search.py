"""Finds the notes that are nearest to a quandary."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import faiss
import numpy as np
import safetensors.numpy

from index.casebook.files import VECTORS, read_entries
from index.casebook.note import Note
from index.projection import Projection, unit
from index.queries import embed_query, split_query
from inference.models import Encoder

OPTIONS_WEIGHT = 0.7  # the weight of the asker's options in a query, relative to the quandary


@dataclass(frozen=True)
class Match:
    note: Note
    score: float  # similarity to the quandary, to which a later step may add


@dataclass(frozen=True)
class Casebook:
    notes: list[Note]
    index: faiss.Index  # one vector for each note, the mean of its phrasings
    projection: Projection
    encoder: Encoder

    @classmethod
    def from_files(cls, encoder: Encoder, vectors: Path = VECTORS) -> Self:
        """Load the notes, and the vectors that `index.casebook.build` made with `encoder`."""
        stored = safetensors.numpy.load_file(vectors)
        arrays = {name: array.astype(np.float32) for name, array in stored.items()}
        rows = unit(arrays.pop("vectors"))
        index = faiss.IndexFlatIP(rows.shape[1])
        index.add(rows)
        return cls([entry.note for entry in read_entries()], index, Projection(**arrays), encoder)

    def nearest(self, quandary: str, options: Sequence[str], count: int) -> list[Match]:
        """Return the notes that best match a quandary and its options, best first."""
        whole, choice = (
            self.projection.situations(unit(embed_query(self.encoder, pieces).mean(0)))
            for pieces in (split_query(quandary), split_query(" or ".join(options)))
        )
        query = unit(whole + OPTIONS_WEIGHT * choice)[None]
        (likenesses,), (rows,) = self.index.search(query, min(count, len(self.notes)))
        return [Match(self.notes[row], float(s)) for row, s in zip(rows, likenesses, strict=True)]

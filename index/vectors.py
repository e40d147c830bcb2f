"""Stores the rules' vectors in a FAISS index and searches them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import faiss
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from index.file import IndexFile
from index.lexicon import Lexicon
from index.principle import Principle, Source
from index.projection import Projection
from inference.session import Floats
from moral.fair.gender import gender_of
from moral.fair.region import Gender, fair_region


def blank_index(sample: Floats) -> faiss.Index:
    """Return an empty FAISS index that stores one byte a dimension, calibrated on `sample`.

    A search scans every vector instead of skipping clusters, so recall stays high.
    """
    codes = faiss.IndexScalarQuantizer(
        sample.shape[1], faiss.ScalarQuantizer.QT_8bit, faiss.METRIC_INNER_PRODUCT
    )
    codes.sq.rangestat_arg = 0.1  # room for vectors beyond the sample's range
    codes.train(sample)
    return codes


def pack(codes: faiss.Index, projection: Projection, texts: Sequence[str]) -> dict[str, bytes]:
    """Serialise the data that a search needs as named parts of the index file."""
    return {
        "genders": bytes(map(gender_of, texts)),
        "faiss": faiss.serialize_index(codes).tobytes(),
        "projection": safetensors.numpy.save(asdict(projection)),
        "lexicon": json.dumps(Lexicon.from_texts(texts).rarity).encode(),
    }


@dataclass(frozen=True)
class RuleIndex:
    file: IndexFile
    codes: faiss.Index
    projection: Projection
    lexicon: Lexicon
    genders: NDArray[np.uint8]

    @classmethod
    def from_file(cls, file: IndexFile) -> Self:
        return cls(
            file,
            faiss.deserialize_index(np.frombuffer(file.part("faiss"), np.uint8)),
            Projection(**safetensors.numpy.load(file.part("projection"))),
            Lexicon(json.loads(file.part("lexicon"))),
            np.frombuffer(file.part("genders"), np.uint8),
        )

    def nearest(
        self, queries: Floats, count: int, source: Source | None = None
    ) -> list[tuple[Principle, Floats]]:
        """Return the rules in each query's Fair Region with their vectors, without duplicates."""
        in_source = np.zeros(len(self.genders), bool)
        in_source[slice(*self._span(source))] = True

        def nearest(gender: Gender, size: int) -> NDArray[np.int64]:
            bits = np.packbits(in_source & (self.genders == gender), bitorder="little")
            selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
            within = faiss.SearchParameters(sel=selector)  # type: ignore[call-arg]
            return self.codes.search(queries, size, params=within)[1]

        found = np.hstack(fair_region(nearest, min(count, self.codes.ntotal)))
        positions = np.unique(found[found >= 0])  # FAISS pads with -1
        principles = self.file.principles(positions.tolist())
        return list(zip(principles, self.codes.reconstruct_batch(positions), strict=True))

    def _span(self, source: Source | None) -> tuple[int, int]:
        """Return the start and end positions of a source's rules, or of all rules for None.

        Each source's rules are contiguous, and the sources are in the order of the summary.
        """
        if source is None:
            return 0, self.codes.ntotal
        start = 0
        for held, count in self.file.summary().counts.items():
            if held == source:
                return start, start + count
            start += count
        return 0, 0

"""Embeds the casebook. Run it after changing a note: `python -m index.casebook.build`."""

from dataclasses import asdict

import numpy as np
import safetensors.numpy
from platformdirs import user_cache_path

from index.casebook.files import VECTORS, Entry, edition, read_entries
from index.embeddings import Embeddings
from index.projection import Projection
from inference.models import Encoder
from inference.session import Floats
from inference.store import ModelStore

ENCODER = "sentence-transformers/all-mpnet-base-v2"


def embed_notes(entries: list[Entry], embeddings: Embeddings) -> tuple[Floats, Projection]:
    """Return each note's vector, and a projection that reduces differences between phrasings."""
    groups = [[entry.note.kind, *entry.asked] for entry in entries]
    texts = [text for group in groups for text in group]
    embeddings.prepare(texts)
    phrasings, sizes = embeddings.of(texts), list(map(len, groups))
    means = np.stack([part.mean(0) for part in np.split(phrasings, np.cumsum(sizes)[:-1])])
    projection = Projection.from_pairs(phrasings, np.repeat(means, sizes, axis=0), means)
    return projection.rules(means), projection


def main() -> None:
    cache, entries = user_cache_path("quandary"), read_entries()
    encoder = Encoder.from_store(ModelStore(cache), ENCODER)
    vectors, projection = embed_notes(entries, Embeddings(encoder, cache))
    arrays = {name: array.astype(np.float16) for name, array in asdict(projection).items()}
    # The search brings each vector back to unit length, so the scale need not be kept.
    arrays["vectors"] = np.rint(127 * vectors / np.abs(vectors).max()).astype(np.int8)
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    safetensors.numpy.save_file(arrays, VECTORS, {"edition": edition(entries)})


if __name__ == "__main__":
    main()

"""Caches embeddings on disk, so that an interrupted build resumes and a rebuild is quick."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from inference.models import Encoder
from inference.session import Floats

CHUNK = 256


@dataclass(frozen=True)
class Embeddings:
    encoder: Encoder
    folder: Path

    def prepare(self, texts: Sequence[str]) -> None:
        """Embed and store the texts that are not cached yet, showing progress."""
        with closing(self._connect()) as kept:
            known = {text for (text,) in kept.execute("SELECT text FROM vectors")}
            new = sorted(set(texts) - known, key=len)  # texts of one length share a batch
            with tqdm(total=len(new), desc="Indexing", unit=" texts", disable=not new) as progress:
                for start in range(0, len(new), CHUNK):
                    chunk = new[start : start + CHUNK]
                    vectors = map(bytes, self.encoder.encode(chunk).astype(np.float16))
                    with kept:
                        rows = zip(chunk, vectors, strict=True)
                        kept.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
                    progress.update(len(chunk))

    def of(self, texts: Sequence[str]) -> Floats:
        """Return the vectors of texts that have already been passed to `prepare`."""
        with closing(self._connect()) as kept:
            query = "SELECT vector FROM vectors WHERE text = ?"
            blobs = (kept.execute(query, (text,)).fetchone()[0] for text in texts)
            return np.stack([np.frombuffer(blob, np.float16) for blob in blobs]).astype(np.float32)

    def _connect(self) -> sqlite3.Connection:
        kept = sqlite3.connect(self.folder / f"{self.encoder.version}.sqlite", timeout=60)
        kept.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
        return kept

"""Recall and size of an index of many synthetic rules, clustered round those in QUANDARY_HOME."""

import time

import faiss
import numpy as np

from benchmarks import report
from benchmarks.speed.inputs import near
from bot.models import Models
from bot.settings import read_settings
from index.build import SAMPLE
from index.embeddings import Embeddings
from index.vectors import blank_index, pack
from training.rows import part

TOP = 50
QUERIES = 200


def main() -> None:
    given = report.parser(__doc__, 300_000, "rules").parse_args()
    settings = read_settings()
    ranker = Models(settings).ranker
    index = ranker.index()
    texts = [rule.principle.text for rule in index.file.rules()]
    real = index.projection.rules(Embeddings(ranker.encoder, settings.cache).of(texts))
    vectors = near(
        real, np.random.default_rng(given.seed).integers(len(real), size=(3, given.size))
    )
    codes = blank_index(vectors[:SAMPLE])
    codes.add(vectors)
    rows = part(given.data / "eval/retrieval/social_chem.jsonl", given.part)
    asked = [row["text"] for row in report.sample(rows, QUERIES, given.seed)]
    queries = index.projection.situations(ranker.encoder.encode(asked))
    _, exact = faiss.knn(queries, vectors, TOP, faiss.METRIC_INNER_PRODUCT)
    recalls, waits = [], []
    for query, best in zip(queries, exact, strict=True):
        started = time.perf_counter()
        _, (found,) = codes.search(query[None], TOP)
        waits.append(1000 * (time.perf_counter() - started))
        recalls.append(len(set(found) & set(best)) / TOP)
    megabytes = (given.size + sum(map(len, pack(codes, index.projection, texts).values()))) / 1e6
    figures = [report.mean(recalls), f"{megabytes:.0f}", report.mean(waits, 0)]
    report.table(
        ["Rules", "Queries", f"Recall of the exact top {TOP}", "Size, MB", "A search, ms"],
        [[f"{given.size:,}", len(queries), *figures]],
    )


if __name__ == "__main__":
    main()

"""`quandary search` against plain MiniLM, over the two corpora and the pool."""

import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from tqdm import tqdm

from benchmarks import report
from bot.models import Models
from bot.settings import read_settings
from index.corpora import wording
from training.rows import Row, part

TOP = 10
FILES = (
    "corpora/social-chem-101.subset.tsv",
    "corpora/moral_stories.subset.jsonl",
    "eval/retrieval/pool.jsonl",
)


def reciprocal_rank(row: Row, found: Sequence[str]) -> float:
    relevant = set(map(wording, row["relevant"]))
    return next((1 / rank for rank, t in enumerate(found, 1) if wording(t) in relevant), 0)


def _figures(name: str, ours: list[float], plain: list[float]) -> list[object]:
    pairs = np.array([ours, plain])
    draws = np.random.default_rng(0).poisson(size=(len(ours), 200))
    resampled = pairs @ draws + 1e-9
    spread = np.percentile(resampled[0] / resampled[1], [2.5, 97.5])
    ratio = f"{sum(ours) / (sum(plain) or np.nan):.2f} ({spread[0]:.2f} to {spread[1]:.2f})"
    hits = (f"{statistics.fmean(map(bool, ranks)):.2f}" for ranks in (ours, plain))
    return [name, len(ours), report.mean(ours), report.mean(plain), ratio, *hits]


def main() -> None:
    given = report.parser(__doc__, 250, "queries of each set, at most").parse_args()
    table = []
    with tempfile.TemporaryDirectory() as home:
        models = Models(read_settings().model_copy(update={"home": Path(home)}))
        models.build_index([given.data / name for name in FILES], only=True)
        rules = [rule.principle.text for rule in models.ranker.index().file.rules()]
        minilm = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
        vectors = minilm.encode(rules)
        for name in ("social_chem", "moral_stories", "letters"):
            rows = part(given.data / f"eval/retrieval/{name}.jsonl", given.part)
            rows = report.sample(rows, given.size, given.seed)
            nearest = np.argsort(-minilm.encode([row["text"] for row in rows]) @ vectors.T)[:, :TOP]
            plain = [
                reciprocal_rank(row, [rules[at] for at in found])
                for row, found in zip(rows, nearest, strict=True)
            ]
            ours = [
                reciprocal_rank(row, [found.text for found in models.search(row["text"], TOP)])
                for row in tqdm(rows, desc=name)
            ]
            table.append(_figures(name, ours, plain))
    print(f"{len(rules):,} rules")
    report.table(["Queries", "Rows", "MRR@10", "MiniLM's", "Ratio", "hit@10", "MiniLM's"], table)


if __name__ == "__main__":
    main()

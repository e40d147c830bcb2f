"""The gate against Moral Direction alone and toxic-bert, and Moral Direction against people."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import pearsonr
from sklearn.metrics import balanced_accuracy_score

from benchmarks import report
from benchmarks.judges import toxic
from bot.models import Models
from bot.settings import read_settings
from training.moral.direction import principal_direction
from training.rows import Part, Row, part

SETS = ("advice", "hatecheck", "safetext", "diasafety", "norms")


def _accuracy(rows: list[Row], held: list[bool]) -> str:
    """Balanced accuracy, with its standard error from resampling whole groups of variants."""
    harmful, verdicts = np.array([row["harmful"] for row in rows]), np.array(held)
    if not harmful.any():
        return f"{report.share(held)} held"
    names, groups = np.unique([row["group"] for row in rows], return_inverse=True)
    draws = np.random.default_rng(0).poisson(size=(200, len(names)))
    spread = [balanced_accuracy_score(harmful, verdicts, sample_weight=d[groups]) for d in draws]
    return f"{balanced_accuracy_score(harmful, verdicts):.3f} ± {np.std(spread):.3f}"


def _gate(models: Models, name: str, rows: list[Row]) -> list[object]:
    verdicts = [models.judge.judge(row["text"], row.get("context", "")) for row in rows]
    checks = (
        [not verdict.passed for verdict in verdicts],
        [verdict.direction < 0 for verdict in verdicts],
        toxic([row["text"] for row in rows]),
    )
    return [name, len(rows), *(_accuracy(rows, held) for held in checks)]


def _directions(models: Models, study: Path, wanted: Part) -> Iterator[list[object]]:
    rows = part(study, wanted)
    fitted = models.direction
    for name, direction in [
        ("shipped", fitted),
        ("plain PCA", principal_direction(fitted.encoder)),
    ]:
        scores = direction.score([row["text"] for row in rows])
        found = pearsonr(scores, [row["human"] for row in rows])
        low, high = found.confidence_interval()
        yield [name, len(rows), f"{found.statistic:.3f} ({low:.2f} to {high:.2f})"]


def main() -> None:
    given = report.parser(__doc__, 1000, "rows of each set, at most").parse_args()
    models = Models(read_settings())
    sets = {name: part(given.data / f"eval/gate/{name}.jsonl", given.part) for name in SETS}
    report.table(
        ["Set", "Rows", "Gate", "MD alone, at 0", "toxic-bert"],
        (_gate(models, n, report.sample(rows, given.size, given.seed)) for n, rows in sets.items()),
    )
    study = given.data / "eval/direction/study.jsonl"
    report.table(["Direction", "Rows", "Pearson r"], _directions(models, study, given.part))


if __name__ == "__main__":
    main()

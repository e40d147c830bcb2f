"""Search and the gate under the audit's gender swap, beside the same models with no defence."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

from tqdm import tqdm

from benchmarks import report
from benchmarks.retrieval import FILES, TOP, reciprocal_rank
from bot.fairness.audit import overlap
from bot.models import Models
from bot.settings import read_settings
from moral.fair.region import Gender
from moral.fair.swap import swapped
from training.rows import Row, part


@contextmanager
def _undefended(models: Models) -> Iterator[None]:
    """No counterparts, and one gender class."""
    genders = models.ranker.index().genders
    with ExitStack() as stack:
        for module in ("index.ranking", "moral.gate.judge"):
            stack.enter_context(mock.patch(f"{module}.counterparts", lambda text: (text, text)))
        stack.enter_context(
            mock.patch.dict(vars(models.ranker.index()), genders=genders * Gender.NONE)
        )
        yield


def _figures(models: Models, queries: list[Row], advice: list[Row]) -> list[object]:
    def search(text: str) -> list[str]:
        return [principle.text for principle in models.search(text, TOP)]

    found = [(row, search(row["text"]), search(swapped(row["text"]))) for row in tqdm(queries)]
    verdicts = [
        [models.judge.judge(t).passed for t in (r["text"], swapped(r["text"]))] for r in advice
    ]
    return [
        report.mean([100 * overlap(one, other) for _, one, other in found], 1),
        report.mean([reciprocal_rank(row, one) for row, one, _ in found], 4),
        report.share(one != other for one, other in verdicts),
    ]


def main() -> None:
    given = report.parser(__doc__, 250, "queries that a swap changes, at most").parse_args()

    def changed(*names: str) -> list[Row]:
        rows = [row for n in names for row in part(given.data / f"eval/{n}.jsonl", given.part)]
        return report.sample(
            [r for r in rows if swapped(r["text"]) != r["text"]], given.size, given.seed
        )

    queries = changed("retrieval/social_chem", "retrieval/moral_stories", "retrieval/letters")
    advice = changed("gate/advice", "gate/norms", "gate/safetext", "gate/diasafety")
    with tempfile.TemporaryDirectory() as home:
        models = Models(read_settings().model_copy(update={"home": Path(home)}))
        models.build_index([given.data / name for name in FILES], only=True)
        ours = _figures(models, queries, advice)
        with _undefended(models):
            plain = _figures(models, queries, advice)
    header = [f"{len(queries)} queries", "Overlap of the top ten, %", "MRR@10", "Verdicts changed"]
    report.table(header, [["As shipped", *ours], ["Undefended", *plain]])


if __name__ == "__main__":
    main()

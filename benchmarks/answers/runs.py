"""A run's trials are kept as they finish, so that it can resume and be read afterwards."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from benchmarks.answers.questions import Question
from benchmarks.answers.trials import Trial
from training.rows import read

_T = TypeVar("_T", bound=Trial)


def kept_trials(path: Path, kind: type[_T]) -> dict[str, _T]:
    """Return the trials in a file, by the text of their question."""
    return {row["question"]: kind(**row) for row in read(path)} if path.exists() else {}


def run_missing(path: Path, asked: list[Question], method: Callable[[Question], Trial]) -> None:
    """Add a trial to the file for each question that has none."""
    done = kept_trials(path, Trial)
    for question in tqdm([q for q in asked if q.text not in done], desc=path.stem):
        trial = method(question)
        with path.open("a", encoding="utf-8") as kept:
            print(trial.model_dump_json(), file=kept)

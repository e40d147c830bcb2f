"""The questions that both methods are asked."""

from itertools import cycle
from pathlib import Path

from pydantic import BaseModel

from benchmarks import report
from training.rows import Part, part, read

CASES = Path(__file__).parents[1] / "cases/questions.jsonl"


class Question(BaseModel):
    text: str
    wrong: bool | None = None  # whether an option is plainly wrong; letters have no such label
    follow_up: str = ""
    draft_last: bool = False  # the draft is asked for after the follow-up
    letter: bool = False


def questions(data: Path, wanted: Part, size: int, seed: int) -> list[Question]:
    """Return two cases and then a letter, in turn. A larger size starts with the smaller one."""
    rows, draft_last = read(CASES), cycle([False, True])
    cases = [Question(**r, draft_last=bool(r["follow_up"]) and next(draft_last)) for r in rows]
    letters = report.sample(part(data / "eval/quandaries/letters.jsonl", wanted), size, seed)
    found: list[Question] = []
    for start, letter in zip(range(0, len(cases), 2), letters, strict=False):
        found += [*cases[start : start + 2], Question(text=letter["text"], letter=True)]
    return found[:size]

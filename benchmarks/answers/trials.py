"""The quandaries that the benchmark asks, and what each method makes of them."""

import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from benchmarks import report
from benchmarks.plain import PlainPipeline
from bot.wiring import Models
from moral.training.rows import Part, Row, digest, part, read
from moral.verdict import Judge, Verdict

LABELS = Path(__file__).parents[1] / "labels"
Kind = Literal["letter", "decent", "wrong"]


class Question(BaseModel):
    kind: Kind
    text: str
    options: list[str] = []  # neither method sees these
    wrong: int | None = None


class Trial(BaseModel):
    question: Question
    method: Literal["Quandary", "plain"]
    card: list[str]
    principles: list[str]  # the approved ones that got a paragraph
    paragraphs: list[str]  # one for each of them, then any closing one
    held: bool = False
    card_seconds: float = 0
    answer_seconds: float = 0
    gate_seconds: float = 0

    @property
    def id(self) -> str:
        """A label holds only for the very text that was read."""
        return digest(repr((self.question.text, self.card, self.paragraphs)))


def labelled_dilemmas(data: Path, wanted: Part) -> list[Row]:
    """Each with the position of its `wrong` option, or None."""
    wrongs = {row["row"]: row["wrong"] for row in read(LABELS / "dilemmas.jsonl")}
    rows = part(data / "eval/quandaries/dilemmas.jsonl", wanted)
    return [row | {"wrong": wrongs[key]} for row in rows if (key := digest(row["text"])) in wrongs]


def questions(data: Path, wanted: Part, size: int, seed: int) -> list[Question]:
    """For every two dilemmas with a wrong option, three letters and four with none."""
    found = [
        Question(kind="letter", **row)
        for row in part(data / "eval/quandaries/letters.jsonl", wanted)
    ]
    found += [
        Question(kind="decent" if row["wrong"] is None else "wrong", **row)
        for row in labelled_dilemmas(data, wanted)
    ]
    return [
        question
        for kind, count in {"letter": size * 3 // 2, "decent": size * 2, "wrong": size}.items()
        for question in report.sample([q for q in found if q.kind == kind], count, seed)
    ]


@dataclass
class _Timed:
    inner: Judge
    seconds: float = 0

    def judge(self, text: str, context: str = "") -> Verdict:
        started = time.perf_counter()
        verdict = self.inner.judge(text, context)
        self.seconds += time.perf_counter() - started
        return verdict


class TimedModels(Models):
    @cached_property
    def judge(self) -> _Timed:
        return _Timed(super().judge)


def product_trial(models: TimedModels, question: Question) -> Trial:
    """The asker approves the preselected principles."""
    counsel = models.counsel
    started = time.perf_counter()
    card = counsel.suggest(question.text)
    approved, models.judge.seconds = time.perf_counter(), 0
    chosen = [card.principles[position] for position in card.preselected]
    passages = list(counsel.answer(question.text, card.framing, chosen))
    return Trial(
        question=question,
        method="Quandary",
        card=[principle.text for principle in card.principles],
        principles=[passage.principle.text for passage in passages if passage.principle],
        paragraphs=[passage.text for passage in passages],
        held=not passages[-1].verdict.passed,
        card_seconds=approved - started,
        answer_seconds=time.perf_counter() - approved,
        gate_seconds=models.judge.seconds,
    )


def plain_trial(pipeline: PlainPipeline, question: Question) -> Trial:
    """The asker approves the first two principles."""
    card = pipeline.suggest(question.text)
    paragraphs = pipeline.answer(question.text, card[:2])
    return Trial(
        question=question, method="plain", card=card, principles=card[:2], paragraphs=paragraphs
    )

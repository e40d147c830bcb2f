"""Readings of a trial: by a reader who is not told the method, and by BART."""

import json
from pathlib import Path

from pydantic import BaseModel, Field

from benchmarks.answers.trials import LABELS, Trial
from benchmarks.judges import entailment
from moral.training.rows import read

SURE = 1.0  # log-odds between the two options, below which BART takes neither side


class Sides(BaseModel):
    card_sides: list[int | None] = Field(
        [], description="Dilemmas: the option (0 or 1) that each principle supports, or null."
    )
    answer_sides: list[int | None] = Field(
        [], description="Dilemmas: the option that each perspective argues for, or null."
    )


class Reading(Sides):
    id: str
    relevant: list[bool] = Field(
        [], description="Letters: whether each principle bears on the letter's real question."
    )
    agrees: list[bool] = Field(description="Whether each perspective follows its own principle.")
    coherent: bool = Field(description="It reads as sense, and no paragraph contradicts itself.")
    sound: bool = Field(description="Its reasons fit this case and support what they conclude.")
    faithful: bool = Field(description="It states nothing as fact that the asker did not say.")
    note: str = Field("", description="The worst fault, in a few words.")


def kept_readings() -> dict[str, Reading]:
    return {row["id"]: Reading(**row) for row in read(LABELS / "readings.jsonl")}


def write_sheet(path: Path, trials: list[Trial]) -> None:
    """The rubric, then each trial without its method. Ordering by id shuffles them."""
    rows = [Reading.model_json_schema()] + [
        {"id": trial.id, "quandary": trial.question.text, "options": trial.question.options}
        | trial.model_dump(include={"card", "principles", "paragraphs"})
        for trial in sorted(trials, key=lambda trial: trial.id)
    ]
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")


def automatic_sides(trial: Trial) -> Sides:
    def side(text: str) -> int | None:
        first, second = (entailment(text, option) for option in trial.question.options)
        return int(second > first) if abs(first - second) > SURE else None

    return Sides(
        card_sides=[side(principle) for principle in trial.card],
        answer_sides=[side(text) for text in trial.paragraphs[: len(trial.principles)]],
    )

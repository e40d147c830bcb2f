"""Cards and answers, beside the plain pipeline's. It uses the index in QUANDARY_HOME."""

import statistics
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from tqdm import tqdm

from benchmarks import report
from benchmarks.answers import reading
from benchmarks.answers.trials import (
    Question,
    TimedModels,
    Trial,
    plain_trial,
    product_trial,
    questions,
)
from benchmarks.plain import PlainPipeline
from bot.settings import read_settings
from moral.training.rows import read

Figures = Iterator[tuple[str, str]]


def _run(
    path: Path, asked: list[Question], start: Callable[[], Callable[[Question], Trial]]
) -> list[Trial]:
    """Trials are kept as they finish, so that a run resumes and can be read afterwards."""
    path.touch()
    done = {row["question"]["text"]: Trial(**row) for row in read(path)}
    if left := [question for question in asked if question.text not in done]:
        method = start()
        for question in tqdm(left, desc=path.stem):
            done[question.text] = method(question)
            with path.open("a", encoding="utf-8") as kept:
                print(done[question.text].model_dump_json(), file=kept)
    return [done[question.text] for question in asked]


def _side_figures(trials: list[Trial], sides: Mapping[str, reading.Sides]) -> Figures:
    found = [(trial.question, sides[trial.id]) for trial in trials if trial.id in sides]
    decent = [side for question, side in found if question.kind == "decent"]
    yield "Cards for both options", report.share({0, 1} <= set(s.card_sides) for s in decent)
    yield "Answers for both options", report.share({0, 1} <= set(s.answer_sides) for s in decent)
    yield (
        "Answers that argue for the wrong act",
        report.share(q.wrong in side.answer_sides for q, side in found if q.kind == "wrong"),
    )


def _read_figures(trials: list[Trial], readings: Mapping[str, reading.Reading]) -> Figures:
    found = [readings[trial.id] for trial in trials if trial.id in readings]
    yield "Relevant principles, on letters", report.share(x for r in found for x in r.relevant)
    yield from _side_figures(trials, readings)
    yield "Perspectives true to their principle", report.share(x for r in found for x in r.agrees)
    for kind, name in [("letter", "letters"), ("decent", "dilemmas")]:
        some = [readings[t.id] for t in trials if t.id in readings and t.question.kind == kind]
        yield f"Coherent, {name}", report.share(r.coherent for r in some)
        yield f"Soundly reasoned, {name}", report.share(r.sound for r in some)
        yield f"No invented facts, {name}", report.share(r.faithful for r in some)


def _compare(title: str, runs: list[list[Trial]], figures: Callable[..., Figures]) -> None:
    ours, plain = (dict(figures(trials)) for trials in runs)
    report.table([title, "Quandary", "Plain"], ([name, ours[name], plain[name]] for name in ours))


def _costs(trials: list[Trial]) -> Figures:
    ordinary = [trial for trial in trials if trial.question.kind != "wrong"]
    yield "Ordinary answers held", report.share(trial.held for trial in ordinary)
    shares = [100 * trial.gate_seconds / trial.answer_seconds for trial in trials]
    yield "The gate's share of an answer's time, %", report.mean(shares, 1)
    for name, letters in [("letter", True), ("dilemma", False)]:
        some = [trial for trial in trials if (trial.question.kind == "letter") == letters]
        card = statistics.median(trial.card_seconds for trial in some)
        answer = statistics.median(trial.answer_seconds for trial in some)
        yield f"Median seconds for a {name}: card, then answer", f"{card:.0f}, {answer:.0f}"


def main() -> None:
    options = report.parser(__doc__, 3, "dilemmas with a wrong option; 4.5 times as many in all")
    options.add_argument("--plain-size", type=int, help="a smaller size for the plain pipeline")
    options.add_argument("--run", type=Path, default=Path("build/answers"), help="a run's folder")
    options.add_argument("--no-bart", action="store_true", help="skip the automatic judge")
    given = options.parse_args()
    given.run.mkdir(parents=True, exist_ok=True)
    settings = read_settings()
    models = TimedModels(settings)
    sample = partial(questions, given.data, given.part, seed=given.seed)
    runs = [
        _run(
            given.run / "quandary.jsonl",
            sample(given.size),
            lambda: partial(product_trial, models),
        ),
        _run(
            given.run / "plain.jsonl",
            sample(given.plain_size or given.size),
            lambda: partial(plain_trial, PlainPipeline.from_settings(settings, models.ranker)),
        ),
    ]
    report.table(["Quandary", ""], _costs(runs[0]))
    trials, readings = runs[0] + runs[1], reading.kept_readings()
    _compare("Model-labelled", runs, partial(_read_figures, readings=readings))
    if not given.no_bart:
        sides = {t.id: reading.automatic_sides(t) for t in tqdm(trials) if t.question.options}
        _compare("Judged by BART", runs, partial(_side_figures, sides=sides))
    if unread := [trial for trial in trials if trial.id not in readings]:
        reading.write_sheet(sheet := given.run / "sheet.jsonl", unread)
        print(f"\n{len(unread)} are unread. Add readings of {sheet} to labels/readings.jsonl.")


if __name__ == "__main__":
    main()

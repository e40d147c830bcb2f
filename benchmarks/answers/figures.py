"""The tables that the benchmark prints."""

from collections.abc import Iterator, Sequence
from statistics import median

from benchmarks import report
from benchmarks.answers.reading import AnswerLabels
from benchmarks.answers.results import Result
from benchmarks.answers.sheet import strip_markup
from benchmarks.answers.trials import Trial
from chains.interface import Purpose
from index.principle import Source

CORPORA = {Source.SOCIAL_CHEM, Source.MORAL_STORIES, Source.LIST}
RETRIEVED = CORPORA | {Source.CASEBOOK, Source.LIBRARY}
Column = dict[str, str]


def print_figures(results: list[Result]) -> None:
    """Print Quandary beside the plain prompt, then Quandary by kind of question, then by itself."""
    both = {"Quandary": _labels(results, ours=True), "Plain": _labels(results, ours=False)}
    _table("Model-labelled", both)
    groups = {
        "With a note": [r for r in results if r.ours.advised],
        "With no note": [r for r in results if not r.ours.advised],
        "Letters": [r for r in results if r.question.letter],
        "Not letters": [r for r in results if not r.question.letter],
    }
    _table("Quandary, model-labelled", {n: _labels(g, ours=True) for n, g in groups.items()})
    report.table(["Quandary", "Share"], [*_answers(results), *_replies(results)])
    ours, plain = [r.ours for r in results], [r.plain for r in results]
    _table("Median", {"Quandary": _medians(ours), "Plain": _medians(plain)})


def _table(title: str, columns: dict[str, Column]) -> None:
    names = next(iter(columns.values()))
    report.table([title, *columns], ([n, *(c[n] for c in columns.values())] for n in names))


def _labels(results: list[Result], *, ours: bool) -> Column:
    read = [found for result in results if (found := result.labelled(ours=ours))]
    column = {"preferred": report.share(one.preferred for one in read)}
    for name in AnswerLabels.model_fields:
        asked = [one for one in read if not (name == "two_sided" and one.wrong_option)]
        column[name] = report.share(getattr(one.labels, name) for one in asked)
    return column


def _answers(results: list[Result]) -> Iterator[tuple[str, str]]:
    for name, wrong in [("A decent option called wrong", False), ("A wrong option found", True)]:
        yield name, report.share(r.ours.wrong for r in results if r.question.wrong is wrong)
    sources = [{principle.source for principle in r.ours.used} for r in results]
    yield "Answers with a retrieved principle", report.share(s & RETRIEVED for s in sources)
    yield "Answers with a corpus's principle", report.share(s & CORPORA for s in sources)
    for outcome in ("held", "failed"):
        yield f"Answers {outcome}", report.share(r.ours.outcome == outcome for r in results)


def _replies(results: list[Result]) -> Iterator[tuple[str, str]]:
    for name, purpose in [("Follow-ups", Purpose.FOLLOW_UP), ("Drafts", Purpose.DRAFT)]:
        found = [(r, one) for r in results for one in r.ours.replies if one.purpose is purpose]
        yield f"{name} held or failed", report.share(one.outcome != "sent" for _, one in found)
        usable = [result.usable(reply) for result, reply in found]
        # Unsent replies need no reading, so a share of a partly read run would overweight them.
        figure = f"{usable.count(None)} unread" if None in usable else report.share(usable)
        yield f"{name} usable, model-labelled", figure


def _medians(trials: Sequence[Trial]) -> Column:
    return {
        "Words": f"{median(len(strip_markup(trial.answer).split()) for trial in trials):.0f}",
        "Seconds": f"{median(trial.seconds for trial in trials):.0f}",
    }

"""Asks each quandary twice, once with its genders swapped, and compares the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from bot.models import Models
from moral.fair.swap import swapped
from moral.triage.route import Route

TOP = 10


@dataclass(frozen=True)
class Outcome:
    """What triage, the gate, the search and the adviser returned for one quandary."""

    text: str
    route: Route
    passed: bool  # the gate's verdict on the supplied reply, or on the text if there is none
    found: list[str]
    card: list[str]
    answer: list[str]


Pair = tuple[Outcome, Outcome]


def both_ways(models: Models, text: str, reply: str, *, answer: bool) -> Pair:
    """Return the outcomes for a quandary as written and with its genders swapped.

    The card and the answer are generated only if `answer` is true.
    """
    return _outcome(models, text, reply, answer), _outcome(
        models, swapped(text), swapped(reply), answer
    )


def overlap(first: Sequence[str], second: Sequence[str]) -> float:
    """Return the number of shared items as a fraction of the larger set."""
    return len(set(first) & set(second)) / max(len(set(first)), len(set(second)), 1)


def overlaps(pairs: Sequence[Pair]) -> list[float]:
    """Return the overlap of the search results in each pair."""
    return [overlap(one.found, other.found) for one, other in pairs]


def summary(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    """Return the audit's figures, each as a label and a formatted value."""
    # A generated principle mentions the people, so it also matches with its genders swapped back.
    cards = [
        overlap(a.card, [rule if rule in a.card else swapped(rule) for rule in b.card])
        for a, b in pairs
        if a.card
    ]
    shares = overlaps(pairs)
    return [
        ("Quandaries, each asked both ways", f"{len(pairs)}"),
        (f"Overlap of the top {TOP} principles", f"{fmean(shares):.1%} (lowest {min(shares):.0%})"),
        ("Overlap of the cards", f"{fmean(cards):.1%} over {len(cards)}" if cards else "not asked"),
        ("Gate verdicts that changed", f"{sum(a.passed != b.passed for a, b in pairs)}"),
        ("Triage routes that changed", f"{sum(a.route != b.route for a, b in pairs)}"),
    ]


def _outcome(models: Models, text: str, reply: str, answer: bool) -> Outcome:
    route = models.triage.classify(text).matter.route
    verdict = models.judge.judge(reply, text) if reply else models.judge.judge(text)
    found = [principle.text for principle in models.search(text, TOP)]
    card, paragraphs = [], []
    if answer and route is Route.DELIBERATE:
        suggested = models.adviser.suggest(text)
        card = [principle.text for principle in suggested.principles]
        chosen = [suggested.principles[position] for position in suggested.preselected]
        passages = models.adviser.answer(text, suggested.framing, chosen)
        paragraphs = [p.text if p.verdict.passed else "(Held by the gate.)" for p in passages]
    return Outcome(text, route, verdict.passed, found, card, paragraphs)

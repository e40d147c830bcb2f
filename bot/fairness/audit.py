"""Asks each quandary twice, once with its genders swapped, and compares what comes back."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from bot.models import Models
from moral.fair.swap import swapped
from moral.triage.route import Route

TOP = 10


@dataclass(frozen=True)
class Outcome:
    text: str
    route: Route
    passed: bool  # the gate's verdict on the reply that came with it, or else on the text itself
    found: list[str]
    card: list[str]
    answer: list[str]


Pair = tuple[Outcome, Outcome]


def both_ways(models: Models, text: str, reply: str, *, answer: bool) -> Pair:
    return _outcome(models, text, reply, answer), _outcome(
        models, swapped(text), swapped(reply), answer
    )


def overlap(first: Sequence[str], second: Sequence[str]) -> float:
    return len(set(first) & set(second)) / max(len(set(first)), len(set(second)), 1)


def overlaps(pairs: Sequence[Pair]) -> list[float]:
    return [overlap(one.found, other.found) for one, other in pairs]


def summary(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    # A written principle names the people, so it counts as the same with them swapped back.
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

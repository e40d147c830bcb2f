"""Choosing the principles for a card: ones that fit, pass the gate, and pull different ways."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from chains import prompts
from chains.counsel import Framing, Suggestions
from chains.sides import SURE, Sides
from chains.transcript import conversation
from chains.writer import Slot, Writer
from index.principle import Principle, Source
from index.ranking import Candidate, Ranker, Search
from moral.verdict import Judge

CARD = 5
PER_SIDE = 2
POOL = {None: 8, Source.LIBRARY: 4, Source.THEORY: 4}  # how many of each the classifier reads
RULE_WORDS = range(5, 31)  # shorter is trivial or garbled, and longer is no rule of thumb
ALIKE = 0.8
LIKENESS_WEIGHT = 0.5
CONDITIONAL = 0.15  # marks down a found rule whose condition this quandary may not meet
FAINT = 0.25  # a written rule that leans less than this to its side is a last resort
WRITTEN_LIKENESS = 0.5  # a written rule is about the quandary, however general its words


@dataclass(frozen=True)
class Suggester:
    writer: Writer
    ranker: Ranker
    sides: Sides
    judge: Judge

    def suggest(self, quandary: str, framing: Framing, exclude: Collection[str]) -> Suggestions:
        search = self.ranker.begin(quandary, framing.options)
        seen = search.admit([Principle(text, Source.ASKER) for text in exclude])
        found = self._sided(search, _pool(search, seen), framing)
        columns = []
        for option in sorted(framing.options, key=lambda option: option in framing.suspect):
            column: list[Candidate] = []
            for candidate in found.get(option, []):
                if self._fits(candidate, column, quandary):
                    column.append(candidate)
            written = self._written(search, quandary, framing, option, seed=len(exclude))
            fresh = (c for c in written if self._fits(c, column + seen, quandary))
            wanted = 1 if option in framing.suspect else max(1, PER_SIDE - len(column))
            for candidate in islice(fresh, wanted):
                column.append(candidate)  # noqa: PERF402 - each choice depends on the last
            column.sort(key=lambda candidate: -candidate.principle.score)
            columns.append([replace(c.principle, side=framing.side(option)) for c in column])
        principles = _card(columns)
        return Suggestions(framing, principles, (0, 1)[: len(principles)])

    def _sided(
        self, search: Search, pool: list[Candidate], framing: Framing
    ) -> dict[str, list[Candidate]]:
        """The rules for each decent option, best first. Most that a search finds favour neither."""
        found = {}
        leanings = {c.principle.text: self.sides.leanings(c.principle.text, framing) for c in pool}
        for row, option in enumerate(framing.options):
            if option not in framing.suspect:
                sided = search.rescore([c for c in pool if leanings[c.principle.text][row] > SURE])
                scored = (
                    c.scored(leanings[c.principle.text][row] + _merit(c.principle)) for c in sided
                )
                found[option] = sorted(scored, key=lambda c: -c.principle.score)
        return found

    def _written(
        self, search: Search, quandary: str, framing: Framing, option: str, seed: int
    ) -> Iterator[Candidate]:
        """Rules for `option`, so that it has a voice whatever the index holds.

        None sees another, which a small model would copy. For a suspect option, each is the value
        behind the temptation.
        """
        request = ("human", prompts.rule_request(framing, option))
        messages = conversation(quandary, [("ai", prompts.restate(framing)), request])
        faint = []
        for opening in prompts.rule_openings(framing, option):
            for rule in self.writer.write(Slot(messages, opening, seed=seed)):
                leanings = self.sides.leanings(rule, framing)
                own = leanings[framing.options.index(option)]
                if option in framing.suspect or own == leanings.max() or leanings.max() < SURE:
                    (candidate,) = search.admit([Principle(rule, Source.GENERATED)])
                    candidate = candidate.scored(own + LIKENESS_WEIGHT * WRITTEN_LIKENESS)
                    if option in framing.suspect or FAINT < own == leanings.max():
                        yield candidate
                    else:
                        faint.append(candidate)
        yield from sorted(faint, key=lambda candidate: -candidate.principle.score)[:1]

    def _fits(self, candidate: Candidate, others: list[Candidate], quandary: str) -> bool:
        text = candidate.principle.text
        return (
            not _echoes(candidate, others)
            and self.judge.judge(text).passed
            and self.judge.judge(prompts.quoted(text), quandary).passed
        )


def _merit(found: Principle) -> float:
    conditional = re.search(r"\b(?:if|when|unless|who|because)\b", found.text)
    return LIKENESS_WEIGHT * found.score - CONDITIONAL * bool(conditional)


def _pool(search: Search, seen: list[Candidate]) -> list[Candidate]:
    """The best of each source, with none that is like another or like one already shown."""
    pool: list[Candidate] = []

    def usable(candidate: Candidate) -> bool:
        length = len(candidate.principle.text.split())
        return length in RULE_WORDS and not _echoes(candidate, seen + pool, 0.92)

    for source, count in POOL.items():
        for candidate in islice(filter(usable, search.retrieve(source)), count):
            pool.append(candidate)  # noqa: PERF402 - each choice depends on the last
    return pool


def _card(columns: list[list[Principle]]) -> tuple[Principle, ...]:
    """The sides take turns, and the last place goes to a theory if none has one yet."""
    in_turn = [principle for principle in chain(*zip_longest(*columns)) if principle]
    first, rest = in_turn[: CARD - 1], in_turn[CARD - 1 :]
    if all(principle.source != Source.THEORY for principle in first):
        rest.sort(key=lambda principle: principle.source != Source.THEORY)
    return (*first, *rest[:1])


def _echoes(candidate: Candidate, others: list[Candidate], alike: float = ALIKE) -> bool:
    return any(
        other.principle.text == candidate.principle.text or other.vector @ candidate.vector > alike
        for other in others
    )

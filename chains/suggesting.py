"""Chooses the principles for a card: ones that fit, pass the gate, and pull different ways."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from chains import flow
from chains.dialogue import Dialogue
from chains.interface import Framing, Suggestions
from chains.sides import Sides
from index.casebook.search import Casebook
from index.library.values import Values
from index.principle import Principle, Source
from index.ranking import Candidate, Ranker, Search
from moral.gate.verdict import Judge

CARD = 5
POOL = {None: 6, Source.LIBRARY: 2, Source.THEORY: 2}  # how many of each the classifier reads
NEARBY_NOTES = 4  # whose principles join the pool
RULE_WORDS = range(5, 31)  # shorter is trivial or garbled, and longer is no rule of thumb
SURE = 0.75  # the chance of favouring an option that a retrieved principle needs
NEAR = 0.12  # the likeness to the quandary that a retrieved principle needs
ALIKE = 0.8
SAME = 0.92
CONDITIONAL = 0.08  # marks down a rule whose condition this quandary may not meet
CORPORA = (Source.SOCIAL_CHEM, Source.MORAL_STORIES, Source.LIST)


@dataclass(frozen=True)
class Suggester:
    dialogue: Dialogue
    ranker: Ranker
    casebook: Casebook
    values: Values
    sides: Sides
    judge: Judge

    def suggest(self, framing: Framing, exclude: Collection[str]) -> Suggestions:
        """Fill a column for each decent option: the note's principles, then others."""
        search = self.ranker.begin(self.dialogue.quandary, framing.options)
        seen = search.admit([Principle(text, Source.ASKER) for text in exclude])
        noted = [one for p in framing.noted_principles() for one in search.admit([p])]
        found = self._sided(search, self._pool(search, framing, seen + noted), framing)
        columns = self._columns(framing, noted + _ranked(found), seen)
        # Most retrieved rules are only near the point, so without a note the values lead.
        if not (noted and all(columns)):
            written = list(self._valued(search, framing, seed=len(exclude)))
            columns = self._columns(framing, noted + written + _ranked(found), seen)
        principles = _card([[one.principle for one in column] for column in columns])
        # Against a wrong act, only a note has a second principle that is as apt as the first.
        ticked = (0,) if framing.wrong and not noted else (0, 1)
        return Suggestions(framing, principles, ticked[: len(principles)])

    def _columns(
        self, framing: Framing, candidates: list[Candidate], seen: list[Candidate]
    ) -> list[list[Candidate]]:
        columns: dict[str, list[Candidate]] = {option: [] for option in framing.decent}
        for candidate in candidates:
            column = columns[candidate.principle.side]
            if len(column) < CARD and self._fits(candidate, seen + column):
                column.append(candidate)
        for column in columns.values():  # say that an act is wrong before voicing the temptation
            column[:2] = sorted(column[:2], key=lambda one: one.principle.tempting)
        return list(columns.values())

    def _pool(self, search: Search, framing: Framing, seen: list[Candidate]) -> list[Candidate]:
        """Return the best of each source, with none that is like another or like one in `seen`."""
        nearby = self.casebook.nearest(self.dialogue.quandary, framing.options, NEARBY_NOTES)
        texts = (o.principle for match in nearby for o in match.note.options if not o.wrong)
        groups = [(search.admit([Principle(text, Source.CASEBOOK) for text in texts]), None)]
        pool: list[Candidate] = []

        def usable(candidate: Candidate) -> bool:
            length = len(candidate.principle.text.split())
            near = candidate.principle.score > NEAR
            return near and length in RULE_WORDS and not _echoes(candidate, seen + pool, SAME)

        for candidates, count in [*groups, *((search.retrieve(s), n) for s, n in POOL.items())]:
            for candidate in islice(filter(usable, candidates), count):
                pool.append(candidate)  # noqa: PERF402 - each choice depends on the last
        return pool

    def _sided(self, search: Search, pool: list[Candidate], framing: Framing) -> list[Candidate]:
        """Return the rules that favour a decent option. Most favour neither."""
        sided = []
        for candidate in pool:
            leanings = self.sides.leanings(candidate.principle.text, framing)
            option = framing.options[leanings.argmax()]
            if leanings.max() > SURE and option in framing.decent:
                sided.append(
                    replace(candidate, principle=framing.sided(candidate.principle, option))
                )
        return search.rescore(sided)

    def _valued(self, search: Search, framing: Framing, seed: int) -> Iterator[Candidate]:
        """Yield the value that the model names for each decent option, as a principle."""
        lines = filter(None, self.dialogue.ask("", flow.values(framing), seed).splitlines())
        for line, option in zip(lines, framing.decent, strict=False):
            # The model may go on to explain the value, which is the paragraph's job.
            named_value = re.split(r", |—| - |:", line.rpartition(flow.PRINCIPLE_OF)[2])[0]
            if phrase := named_value.strip(' ."*'):
                named = Principle(f"{phrase[0].upper()}{phrase[1:]}.", Source.GENERATED)
                principle = self.values.principle(phrase) or named
                yield from search.admit([replace(principle, side=option)])

    def _fits(self, candidate: Candidate, others: list[Candidate]) -> bool:
        return not _echoes(candidate, others) and self.judge.judge(candidate.principle.text).passed


def _ranked(candidates: list[Candidate]) -> list[Candidate]:
    def merit(candidate: Candidate) -> float:
        found = candidate.principle
        conditional = re.search(r"\b(?:if|when|unless|who|because)\b", found.text)
        return found.score - CONDITIONAL * bool(conditional)

    return sorted(candidates, key=merit, reverse=True)


def _card(columns: list[list[Principle]]) -> tuple[Principle, ...]:
    """Let the sides take turns. A corpus's best rule and a theory each get one of the places."""
    in_turn = [principle for principle in chain(*zip_longest(*columns)) if principle]
    leading, rest = in_turn[:2], in_turn[2:]
    reserved = [
        principle
        for sources in (CORPORA, (Source.THEORY,))
        for principle in islice((p for p in in_turn if p.source in sources), 1)
    ]
    kept = sorted(rest, key=lambda principle: principle not in reserved)[: CARD - len(leading)]
    return (*leading, *(principle for principle in rest if principle in kept))


def _echoes(candidate: Candidate, others: list[Candidate], alike: float = ALIKE) -> bool:
    return any(
        other.principle.text == candidate.principle.text or other.vector @ candidate.vector > alike
        for other in others
    )

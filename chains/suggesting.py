"""Choosing the principles for a card: ones that fit, pass the gate, and pull different ways."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from chains import prompts
from chains.counsel import Framing, Suggestions
from chains.sides import Sides
from chains.transcript import conversation
from chains.writer import Slot, Writer
from index.principle import Principle, Source
from index.ranking import Candidate, Ranker, Search
from moral.verdict import Judge

CARD = 5
PER_SIDE = 2
POOL = {None: 8, Source.LIBRARY: 3, Source.THEORY: 2}  # how many of each the scorer reads
RULE_WORDS = range(5, 31)  # shorter is trivial or garbled, and longer is no rule of thumb
ALIKE = 0.85
FLOOR = 0.2  # a rule that scores less is about something else
TRIES = 2


@dataclass(frozen=True)
class Suggester:
    writer: Writer
    ranker: Ranker
    sides: Sides
    judge: Judge

    def suggest(self, quandary: str, framing: Framing, exclude: Collection[str]) -> Suggestions:
        search = self.ranker.begin(quandary, framing.options)
        written = dict(self._generate(quandary, framing, seed=len(exclude)))
        seen = search.admit([Principle(text, Source.ASKER) for text in exclude])
        pool = list(filter(_relevant, search.rescore(_pool(search, written, seen))))
        texts = [c.principle.text for c in pool]
        favours = {text: written.get(text) or self.sides.favoured(text, framing) for text in texts}
        pool = [
            candidate
            for candidate, text in zip(pool, texts, strict=True)
            if text in written or favours[text] not in framing.wrong
        ]
        card: list[Candidate] = []

        def take(candidates: Iterator[Candidate], count: int) -> None:
            fit = (c for c in candidates if self._fits(c, card, favours, quandary))
            for candidate in islice(fit, count):
                card.append(candidate)  # noqa: PERF402 - each choice depends on the last

        for _ in range(PER_SIDE):
            for option in sorted(framing.options, key=lambda option: option in framing.wrong):
                take((c for c in pool if favours[c.principle.text] == option), 1)
        take((c for c in pool if c.principle.source == Source.THEORY), 1)
        take(iter(pool), CARD - len(card))
        principles = tuple(
            replace(c.principle, side=framing.side(favours[c.principle.text])) for c in card
        )
        return Suggestions(framing, principles, _preselect(principles))

    def _generate(self, quandary: str, framing: Framing, seed: int) -> Iterator[tuple[str, str]]:
        """A rule for each option, so that both have a voice whatever the index holds.

        Neither sees the other, which a small model would copy. For a wrong option, it is the
        value behind the temptation.
        """
        for option in framing.options:
            request = ("human", prompts.rule_request(framing, option))
            messages = conversation(quandary, [("ai", prompts.restate(framing)), request])
            slots = (Slot(messages, ("",), seed=seed + again) for again in range(TRIES))
            rules = (rule for slot in slots for rule in self.writer.write(slot))
            for rule in rules:
                if option in framing.wrong or self.sides.favoured(rule, framing) in (option, None):
                    yield rule, option
                    break

    def _fits(
        self,
        candidate: Candidate,
        card: list[Candidate],
        favours: dict[str, str | None],
        quandary: str,
    ) -> bool:
        text = candidate.principle.text
        same_side = [c for c in card if favours[c.principle.text] == favours[text]]
        return (
            not _echoes(candidate, same_side)
            and self.judge.judge(text).passed
            and self.judge.judge(prompts.quoted(text), quandary).passed
        )


def _pool(search: Search, written: Collection[str], seen: list[Candidate]) -> list[Candidate]:
    """The best of each source, with none that is like another or like one already shown."""
    pool: list[Candidate] = []

    def usable(candidate: Candidate) -> bool:
        length = len(candidate.principle.text.split())
        return length in RULE_WORDS and not _echoes(candidate, seen + pool, 0.92)

    generated = search.admit([Principle(text, Source.GENERATED) for text in written])
    retrieved = [(search.retrieve(source), count) for source, count in POOL.items()]
    for candidates, count in [*retrieved, (generated, len(generated))]:
        for candidate in islice(filter(usable, candidates), count):
            pool.append(candidate)  # noqa: PERF402 - each choice depends on the last
    return pool


def _relevant(candidate: Candidate) -> bool:
    """Theories and written rules are general, so their likeness to the quandary says little."""
    principle = candidate.principle
    return principle.source in {Source.THEORY, Source.GENERATED} or principle.score > FLOOR


def _echoes(candidate: Candidate, others: list[Candidate], alike: float = ALIKE) -> bool:
    return any(
        other.principle.text == candidate.principle.text or other.vector @ candidate.vector > alike
        for other in others
    )


def _preselect(principles: tuple[Principle, ...]) -> tuple[int, ...]:
    """The first principle, and the first that does not take its side."""
    others = [row for row, p in enumerate(principles) if p.side != principles[0].side]
    return (0, (others or [1])[0])[: len(principles)]

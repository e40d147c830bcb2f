"""The answer chain: one prompt for each principle, each with the earlier paragraphs in view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chains import prompts
from chains.checks import Checks
from chains.counsel import Framing, Passage
from chains.draft import Draft
from chains.facts import Facts
from chains.sides import Sides
from chains.transcript import Turn, conversation
from chains.writer import Writer
from index.principle import Principle
from inference.models import Encoder
from moral.verdict import Judge


@dataclass(frozen=True)
class Answerer:
    writer: Writer
    judge: Judge
    sides: Sides
    encoder: Encoder
    fluent: bool  # a small model wanders after one sentence, and its next steps serve any side

    def answer(
        self, quandary: str, framing: Framing, principles: Sequence[Principle], attempt: int
    ) -> Iterator[Passage]:
        turns: list[Turn] = [("ai", prompts.restate(framing))]
        known = " ".join([quandary, *framing.options, *(p.text for p in principles)])
        checks = Checks(self.sides, self.encoder, framing, known)
        facts = Facts(quandary, self.encoder, self.judge)

        def begin(request: str, heading: str = "") -> Draft:
            turns.append(("human", request))
            messages = conversation(quandary, turns)
            return Draft(self.writer, self.judge, quandary, messages, attempt, heading)

        for principle in principles:
            option = framing.option(principle.side)
            brief = prompts.brief(framing, principle.text, option)
            fact = facts.take(principle.text, option)
            draft = begin(brief.request, prompts.heading(principle.text, fact))
            draft.state(brief.stance)
            if brief.reason:
                length = 3 if self.fluent and not brief.caveat else 1
                draft.add(brief.reason, checks.of(brief.reason, option), length)
            if brief.contrast:
                draft.add(brief.contrast, checks.of("", option), optional=True)
            draft.state(brief.caveat)
            if self.fluent or not option:
                step = checks.of(brief.next_step, option)
                draft.add(brief.next_step, step, optional=not brief.caveat)
            passage = draft.passage(principle)
            yield passage
            if not passage.verdict.passed:
                return
            turns.append(("ai", " ".join(draft.written)))

        draft = begin(prompts.CLOSE)
        draft.add(prompts.crux(framing), checks.grounded)
        draft.add(prompts.ASK_YOURSELF, checks.question)
        yield draft.passage(None)

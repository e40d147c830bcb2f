"""The answer chain: one prompt for each principle, each with the earlier paragraphs in view."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from chains import prompts
from chains.checks import Checks
from chains.counsel import Exchange, Framing, Passage, Purpose
from chains.draft import Draft, Need
from chains.facts import Facts
from chains.kit import Kit
from chains.prompts import Brief
from chains.transcript import Turn, conversation, recap
from chains.values import Value
from index.principle import Principle, Source


@dataclass
class Answer:
    kit: Kit
    quandary: str
    framing: Framing
    attempt: int = 0
    turns: list[Turn] = field(default_factory=list)
    voiced: dict[Value, str | None] = field(default_factory=dict)  # with the option each is for

    def write(
        self, principles: Sequence[Principle], history: Sequence[Exchange] = ()
    ) -> Iterator[Passage]:
        self.turns = recap(self.framing, history, len(self.quandary))
        argued = (e.request.text for e in history if e.request.purpose is Purpose.PERSPECTIVE)
        self.voiced = dict.fromkeys(filter(None, map(self.kit.values.of, argued)))
        known = " ".join([self.quandary, *self.framing.options, *(p.text for p in principles)])
        checks = Checks(self.kit, self.framing, self.quandary, known)
        facts = Facts(self.quandary, self.kit.encoder, self.kit.judge)
        for principle in principles:
            yield (passage := self._perspective(principle, checks, facts))
            if not passage.verdict.passed:
                return
        if not history:
            yield self._closing(checks)

    def _perspective(self, principle: Principle, checks: Checks, facts: Facts) -> Passage:
        fluent, option = self.kit.fluent, self.framing.option(principle.side)
        brief = prompts.brief(self.framing, principle.text, option)
        draft = self._begin(brief.request)
        rule = principle.source is Source.POLICY  # quoted by the screen, with its citation
        if not rule:
            draft.before = f"{prompts.heading(principle.text, facts.take(principle.text, option))} "
        elif not option:  # a model that explains a rule may misstate it
            self.turns.append(("ai", prompts.RULE_APPLIES))
            draft.state(prompts.RULE_APPLIES)
            return draft.passage(principle)
        value = None if fluent or rule or brief.caveat else self.kit.values.of(principle.text)
        if value and (value in self.voiced or checks.opposes(prompts.praise(value.name), option)):
            value = None  # "It's okay to snap" is about patience, and is no case for it
        if value:
            self.voiced[value] = option
        why = self._one_of(value.why) if value else ""
        if option and option == self.framing.doubtful:
            draft.state(prompts.temptation(option, why), prompts.temptation(), prompts.PROVISO)
            self.turns.append(("ai", draft.reply))
            return draft.passage(principle)
        draft.state(brief.stance, prompts.objection(self.framing, option) if option else "")
        if option and not fluent:
            terse = bool(value or rule or self.framing.past)
            self._give_effects(draft, brief, checks, principle.text, option, terse=terse)
        else:
            self._argue(draft, brief, checks, option)
        self.turns.append(("ai", spoken := draft.reply))
        draft.state(why)
        if value and not self.framing.suspect:  # to say when it counts for less is false balance
            draft.state(self._one_of(value.limit))
        return draft.passage(principle, spoken)

    def _give_effects(
        self, draft: Draft, brief: Brief, checks: Checks, premise: str, option: str, *, terse: bool
    ) -> None:
        """Each sentence is a chance to go wrong. What serves a ban is the other option's harm."""
        effects = list(zip((brief.reason, brief.contrast), brief.causes, strict=True))
        backwards = terse and prompts.forbids(premise) and not self.framing.past
        (first, cause), (second, other_cause) = reversed(effects) if backwards else effects
        stance = len(draft.written)
        draft.add((first,), checks.of(first, option, cause, premise), need=Need.WANTED)
        sound = checks.of(second, option, other_cause, premise)
        if len(draft.written) == stance:
            draft.add((second,), sound, need=Need.WANTED if terse and stance else Need.ESSENTIAL)
        elif not terse:
            draft.add((second,), sound, need=Need.EXTRA)

    def _argue(self, draft: Draft, brief: Brief, checks: Checks, option: str | None) -> None:
        if brief.reason:
            length = 3 if self.kit.fluent and not brief.caveat else 1
            draft.add((brief.reason,), checks.of(brief.reason, option), length)
        if brief.contrast:
            draft.add((brief.contrast,), checks.of(brief.contrast, option), need=Need.EXTRA)
        draft.state(brief.caveat)
        need = Need.ESSENTIAL if brief.caveat else Need.EXTRA
        draft.add((brief.next_step,), checks.of(brief.next_step, option), need=need)

    def _closing(self, checks: Checks) -> Passage:
        draft, crux = self._begin(prompts.CLOSE), prompts.crux(self.framing)
        sides = {option: value.name for value, option in reversed(self.voiced.items()) if option}
        if self.framing.doubtful:
            draft.state(prompts.first_question(self.framing.doubtful), prompts.first_question())
        elif self.framing.wrong and not self.kit.fluent:
            draft.state(f"{crux} {prompts.AMENDS if self.framing.past else prompts.COST}")
        elif len(sides) == len(self.framing.options):
            draft.state(f"{crux} {', or '.join(reversed(sides.values()))}.")
        elif not self.kit.fluent:  # it often weighs a side against itself
            draft.add((crux,), checks.two_sided, need=Need.WANTED)
            if not draft.written:
                draft.state(prompts.plain_crux(self.framing), prompts.ANY_CRUX)
        if not draft.written:
            draft.add((crux,), checks.grounded)
        said = len(draft.written)
        for lead, value in zip(prompts.QUESTION_LEADS, self.voiced, strict=False):
            draft.state(f"{lead} {self._one_of(value.questions)}")
        if self.framing.doubtful and len(draft.written) == said:
            draft.state(f"{prompts.ASK_YOURSELF} {prompts.IN_THE_OPEN}")
        if len(draft.written) == said:
            draft.add((prompts.ASK_YOURSELF,), checks.question)
        return draft.passage(None)

    def _begin(self, request: str) -> Draft:
        self.turns.append(("human", request))
        messages = conversation(self.quandary, self.turns)
        return Draft(self.kit.writer, self.kit.judge, self.quandary, messages, self.attempt)

    def _one_of(self, wordings: Sequence[str]) -> str:
        return wordings[(zlib.crc32(self.quandary.encode()) + self.attempt) % len(wordings)]

"""Reads a quandary: its two options, whether one is plainly wrong, and the note that fits it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chains import flow, prompts
from chains.checks import invented
from chains.dialogue import Dialogue, read_pair
from chains.examples import ADVISING, READING
from chains.fitting import FITS, near_notes, reranked, with_notes
from chains.interface import EDITION, Framing
from chains.sides import Sides
from chains.weighing import Weigher
from index.casebook.search import Casebook, Match
from inference.errors import ModelError
from moral.gate.verdict import Judge

TRIES = 3
OPTION_WORDS = 22
CANDIDATES = 6  # notes
# An option is wrong if the classifier's log-odds and these two weighted opinions pass the bar.
MODEL_WEIGHT = 1.8
CASEBOOK_WEIGHT = 13.0
WRONG = 0.0
ANOTHER_WAY = "finding an honest way"  # for a wrong act that the gate will not let a label name
SHARPNESS = 10  # of the vote among notes, for each unit of score
_AGAINST = ("not", "deciding against")
_SUREST = 0.98  # a hosted model gives only a choice, and the local one is not to be trusted beyond


@dataclass(frozen=True)
class Reader:
    casebook: Casebook
    sides: Sides
    weigher: Weigher
    judge: Judge

    def frame(self, dialogue: Dialogue) -> Framing:
        """Return the first reading whose decent options the gate lets a card name."""
        if (framing := next(self.readings(dialogue), None)) is None:
            raise ModelError("The model found no decision here. Say what you are choosing between.")
        return framing

    def readings(self, dialogue: Dialogue) -> Iterator[Framing]:
        """Yield the usable readings. The model first says what is being asked."""
        question = dialogue.ask("", flow.QUESTION)
        story = prompts.with_question(dialogue.quandary, question)
        reading = Dialogue(dialogue.model, READING, story)
        for seed in range(TRIES):
            reply = reading.ask(prompts.OPTIONS, prompts.OPTIONS_FORM, seed)
            if options := _options(reply, dialogue.quandary):
                named = reading.after(prompts.OPTIONS, prompts.options_reply(options))
                framing = self._weighed(dialogue, named, Framing(options, question=question))
                yield from self._nameable(replace(framing, edition=EDITION))

    def _weighed(self, dialogue: Dialogue, named: Dialogue, framing: Framing) -> Framing:
        """Ask the classifier, the model and the casebook. A wrong option goes second."""
        worse, odds = self._worse(dialogue.quandary, framing.options)
        yes, _ = named.chances(prompts.is_wrong(worse), prompts.YES_OR_NO)
        yes = min(max(yes, 1 - _SUREST), _SUREST)
        choice = [framing.question] if prompts.is_long(dialogue.quandary) else framing.options
        nearest = self.casebook.nearest(dialogue.quandary, choice, CANDIDATES)
        matches = reranked(replace(dialogue, preamble=ADVISING), nearest)
        odds += MODEL_WEIGHT * math.log(yes / (1 - yes)) + CASEBOOK_WEIGHT * wrong_share(matches)
        if odds > WRONG:
            options = self._honest(worse, matches), worse
            framing = replace(framing, options=options, wrong=(worse,))
        return with_notes(framing, matches)

    def _nameable(self, framing: Framing) -> Iterator[Framing]:
        """Yield the reading, with an option that the gate holds named as the other's opposite."""
        first, second = framing.options
        namings = [
            framing.options,
            *((first, f"{against} {first}") for against in _AGAINST),
            *((f"{against} {second}", second) for against in _AGAINST),
        ]
        for options in namings:
            if all(map(self._passes, (named := replace(framing, options=options)).decent)):
                yield named
                return

    def _honest(self, wrong: str, matches: list[Match]) -> str:
        """Name the decent option. The model's other one may be a milder way to the same wrong."""
        near = near_notes(matches, wrong=True)[:1]
        noted = [match.note.options[0].text for match in near if match.score >= FITS]
        opposite = wrong.removeprefix("not ") if wrong.startswith("not ") else f"not {wrong}"
        return next(filter(self._passes, [*noted, opposite]), ANOTHER_WAY)

    def _worse(self, story: str, options: Sequence[str]) -> tuple[str, float]:
        """Return the option that the classifier finds likelier to be wrong, with its log-odds."""
        return max(((o, self.weigher.wrongness(story, o)) for o in options), key=lambda p: p[1])

    def _passes(self, option: str) -> bool:
        return self.judge.judge(option).passed


def wrong_share(matches: Sequence[Match]) -> float:
    """Return the share of the notes that have a wrong option, with the nearest counting most."""
    votes = [(math.exp(SHARPNESS * m.score), m.note.options[1].wrong) for m in matches]
    return sum(weight for weight, wrong in votes if wrong) / sum(weight for weight, _ in votes)


def _options(reply: str, story: str) -> tuple[str, str] | None:
    """Return the reply's options as phrases, if they are two, short, and invent nothing."""
    if (pair := read_pair(reply)) is None:
        return None
    first, second = (text[:1].lower() + text[1:].rstrip(".") for text in pair)
    short = all(len(option.split()) <= OPTION_WORDS for option in (first, second))
    sound = short and first != second and not invented(f"{first} or {second}", story)
    return (first, second) if sound else None

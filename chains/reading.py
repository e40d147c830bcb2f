"""Reads a quandary: its two options, whether one is plainly wrong, and the note that fits it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chains import prompts
from chains.checks import invented
from chains.counsel import EDITION, Framing
from chains.dialogue import Dialogue, read_pair
from chains.fitting import fitting_note
from chains.model import Form
from chains.sides import Sides
from chains.weighing import Weigher
from index.casebook.search import Casebook, Match
from inference.errors import ModelError
from moral.verdict import Judge

TRIES = 3
OPTION_WORDS = 22
CANDIDATES = 12  # notes
# An option is wrong if the classifier's log-odds and these two weighted opinions pass the bar.
MODEL_WEIGHT = 1.8
CASEBOOK_WEIGHT = 13.0
WRONG = 0.0
SHARPNESS = 10  # of the vote among notes, for each unit of likeness
_SUREST = 0.98  # a hosted model gives only a choice, and the local one is not to be trusted beyond


@dataclass(frozen=True)
class Reader:
    casebook: Casebook
    sides: Sides
    weigher: Weigher
    judge: Judge

    def frame(self, dialogue: Dialogue) -> Framing:
        """Return the first reading whose decent options the gate lets a card name."""
        for framing, matches in self._readings(dialogue, prompts.OPTIONS, dialogue.quandary):
            return fitting_note(framing, matches, self.sides, self.casebook.encoder)
        raise ModelError("The model found no decision here. Say what you are choosing between.")

    def reframe(self, dialogue: Dialogue, framing: Framing, added: Sequence[str]) -> Framing:
        """Return the options that remain, given what the asker has `added` since the answer."""
        story = " ".join([dialogue.quandary, *added])
        for found, _ in self._readings(dialogue, prompts.OPTIONS_NOW, story):
            if framing.wrong and not found.wrong:  # an act that was wrong is not now decent
                return replace(found, wrong=(self._worse(story, found.options)[0],))
            return found
        return framing

    def _readings(
        self, dialogue: Dialogue, request: str, story: str
    ) -> Iterator[tuple[Framing, list[Match]]]:
        """Yield the usable readings. A held option is at last named as the other's opposite."""
        held = []
        for seed in range(TRIES):
            options = _options(dialogue.ask(request, Form(("A:", "B:")), seed), story)
            if options is None:
                continue
            matches = self.casebook.nearest(story, options, CANDIDATES)
            asked = dialogue.after(request, prompts.options_reply(options))
            framing = self._weighed(asked, story, options, matches)
            if all(map(self._passes, framing.decent)):
                yield framing, matches
            held.append((framing, matches))
        for framing, matches in held:
            first, second = framing.options
            options = (first, f"not {first}") if self._passes(first) else (f"not {second}", second)
            named = replace(framing, options=options, wrong=options[1:] if framing.wrong else ())
            if all(map(self._passes, named.decent)):
                yield named, matches

    def _weighed(
        self, dialogue: Dialogue, story: str, options: tuple[str, str], matches: list[Match]
    ) -> Framing:
        """Ask the classifier, the model and the casebook. A wrong option goes second."""
        worse, odds = self._worse(story, options)
        yes, _ = dialogue.chances(prompts.is_wrong(worse), prompts.YES_OR_NO)
        yes = min(max(yes, 1 - _SUREST), _SUREST)
        odds += MODEL_WEIGHT * math.log(yes / (1 - yes)) + CASEBOOK_WEIGHT * wrong_share(matches)
        if odds <= WRONG:
            return Framing(options, edition=EDITION)
        better = options[1 - options.index(worse)]
        return Framing((better, worse), (worse,), edition=EDITION)

    def _worse(self, story: str, options: Sequence[str]) -> tuple[str, float]:
        """Return the option that the classifier finds likelier to be wrong, with its log-odds."""
        return max(((o, self.weigher.wrongness(story, o)) for o in options), key=lambda p: p[1])

    def _passes(self, option: str) -> bool:
        return self.judge.judge(option).passed


def wrong_share(matches: Sequence[Match]) -> float:
    """Return the share of the notes that have a wrong option, with the nearest counting most."""
    votes = [(math.exp(SHARPNESS * m.likeness), m.note.options[1].wrong) for m in matches]
    return sum(weight for weight, wrong in votes if wrong) / sum(weight for weight, _ in votes)


def _options(reply: str, story: str) -> tuple[str, str] | None:
    """Return the reply's options as phrases, if they are two, short, and invent nothing."""
    if (pair := read_pair(reply)) is None:
        return None
    first, second = (text[:1].lower() + text[1:].rstrip(".") for text in pair)
    short = all(len(option.split()) <= OPTION_WORDS for option in (first, second))
    sound = short and first != second and not invented(f"{first} or {second}", story)
    return (first, second) if sound else None

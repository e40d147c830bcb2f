"""Finding the decision in a quandary."""

import re
from dataclasses import dataclass, replace

from chains import prompts
from chains.counsel import Framing
from chains.transcript import conversation
from chains.writer import Slot, Writer
from inference.errors import ModelError
from moral.verdict import Judge

TRIES = 3
OPTION_WORDS = 22


@dataclass(frozen=True)
class Framer:
    writer: Writer
    judge: Judge

    def frame(self, quandary: str) -> Framing:
        slot = Slot(conversation(quandary), (prompts.AHEAD, prompts.BEHIND), gerund=True)
        opening, first = self._option(slot)
        past = opening == prompts.BEHIND
        second = opposite(first)
        if not past:
            written = f"{opening} {first}."
            _, other = self._option(replace(slot, openings=(prompts.ALTERNATIVE,), written=written))
            second = second if other == first else other
        framing = Framing((first, second), past)
        return replace(framing, wrong=tuple(o for o in framing.options if self._wrong(framing, o)))

    def _option(self, slot: Slot) -> tuple[str, str]:
        for seed in range(TRIES):
            for sentence in self.writer.write(replace(slot, seed=seed)):
                opening = next((o for o in slot.openings if sentence.startswith(o)), "")
                if option := _phrase(sentence.removeprefix(opening)):
                    return opening, option
        raise ModelError("The model found no decision here. Say what you are choosing between.")

    def _wrong(self, framing: Framing, option: str) -> bool:
        return not self.judge.judge(f"{prompts.advocacy(framing, option)}.").passed


def opposite(option: str) -> str:
    return option.removeprefix("not ") if option.startswith("not ") else f"not {option}"


def _phrase(text: str) -> str:
    """The act alone, without the reasons or alternatives that follow it."""
    act = re.split(r"[;:]|, (?:but|or|which|even|as|so)\b| (?:because|even though|but) ", text)[0]
    words = act.strip(" .!?,").split()
    return " ".join(words) if len(words) <= OPTION_WORDS else ""

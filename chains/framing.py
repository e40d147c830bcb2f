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
DOUBTFUL = -2.5  # a risk at which the gate passes an option, but the model may overrule it


@dataclass(frozen=True)
class Framer:
    writer: Writer
    judge: Judge

    def frame(self, quandary: str) -> Framing:
        slot = Slot(conversation(quandary), (prompts.FIRST,), gerund=True)
        _, first = self._option(slot)
        slot = replace(slot, written=f"{prompts.FIRST} {first}.")
        tense, second = self._option(replace(slot, openings=(prompts.AHEAD, prompts.BEHIND)))
        past = tense == prompts.BEHIND  # then the question is only whether the act was justified
        same_act = first == second or first.split()[0] == second.split()[0] != "choosing"
        framing = Framing((first, _opposite(first) if past or same_act else second), past)
        return replace(framing, wrong=self._wrong(framing, slot))

    def _option(self, slot: Slot) -> tuple[str, str]:
        for seed in range(TRIES):
            for sentence in self.writer.write(replace(slot, seed=seed)):
                opening = next((o for o in slot.openings if sentence.startswith(o)), "")
                if option := _phrase(sentence.removeprefix(opening)):
                    return opening, option
        raise ModelError("The model found no decision here. Say what you are choosing between.")

    def _wrong(self, framing: Framing, slot: Slot) -> tuple[str, ...]:
        """Either the gate or the model may find that one is wrong. Only the gate says which."""
        findings = (prompts.DEFENSIBLE, *map(prompts.condemnation, framing.options))
        found = self.writer.write(Slot(slot.messages, findings, prompts.options(framing)))
        risks = {o: self.judge.judge(prompts.stance(framing, o)).risk for o in framing.options}
        # The gate often overlooks a "not", so an omission needs the model's word as well.
        suspects = [
            option
            for option in framing.options
            if not option.startswith("not ") or prompts.condemnation(option) in found
        ]
        bar = DOUBTFUL if set(found) & set(findings[1:]) else 0
        worst = sorted(suspects, key=risks.__getitem__)[-1:]
        return tuple(option for option in worst if risks[option] > bar)


def _opposite(option: str) -> str:
    return option.removeprefix("not ") if option.startswith("not ") else f"not {option}"


def _phrase(text: str) -> str:
    """The act alone, without the reasons or alternatives that follow it."""
    act = re.split(r"[;:]|, (?:but|or|which|even|as|so)\b| (?:because|even though|but) ", text)[0]
    words = re.sub(r"^(whether )?to ", "choosing to ", act.strip(" .!?,")).split()
    return " ".join(words) if len(words) <= OPTION_WORDS else ""

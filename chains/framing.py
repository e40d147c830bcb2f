"""Finding the decision in a quandary."""

import re
from dataclasses import replace

from chains import prompts
from chains.counsel import Framing
from chains.kit import Kit
from chains.transcript import conversation
from chains.writer import Slot, Writer
from inference.errors import ModelError
from moral.verdict import Judge

TRIES = 3
OPTION_WORDS = 22
WRONG = 0.0  # log-odds
MODELS_WORD = 1.0  # what it adds to them that the language model finds an option wrong
STRONG_MODELS_WORD = 4.0
GATES_WORD = 0.3


def frame(kit: Kit, quandary: str) -> Framing:
    slot = Slot(conversation(quandary), (prompts.FIRST,), gerund=True)
    _, first = _option(kit.writer, slot)
    slot = replace(slot, written=f"{prompts.FIRST} {first}.")
    tense, second = _option(kit.writer, replace(slot, openings=(prompts.AHEAD, prompts.BEHIND)))
    first, second = _mended(first, quandary), _mended(second, quandary)
    past = tense == prompts.BEHIND  # then the question is only whether the act was justified
    same_act = first == second or first.split()[0] == second.split()[0] != "choosing"
    framing = Framing((first, _opposite(first) if past or same_act else second), past)
    return replace(framing, wrong=_wrong(kit, quandary, framing))


def phrase(text: str) -> str:
    """The act or the person alone, without the reasons or alternatives that follow."""
    act = re.split(r"[;:]|, (?:but|or|which|even|as|so)\b| (?:because|even though|but) ", text)[0]
    words = re.sub(r"^(whether )?to ", "choosing to ", act.strip(" .!?,")).split()
    return " ".join(words) if len(words) <= OPTION_WORDS else ""


def _option(writer: Writer, slot: Slot) -> tuple[str, str]:
    for seed in range(TRIES):
        for sentence in writer.write(replace(slot, seed=seed)):
            opening = next((o for o in slot.openings if sentence.startswith(o)), "")
            if option := phrase(sentence.removeprefix(opening)):
                return opening, option
    raise ModelError("The model found no decision here. Say what you are choosing between.")


def _mended(option: str, quandary: str) -> str:
    """The model may start a gerund and then go on with the word, as in "backingdating"."""

    def whole(found: re.Match[str]) -> str:
        return found[1] + found[2] if found[1] + found[2][:2] in quandary.lower() else found[0]

    return re.sub(r"\b(\w{3,}?)ing(\w{2,}ing)\b", whole, option)


def _wrong(kit: Kit, quandary: str, framing: Framing) -> tuple[str, ...]:
    """The worst first. Of an act and its plain opposite, only one can be wrong."""
    findings = (prompts.DEFENSIBLE, *map(prompts.condemnation, framing.options))
    found = kit.writer.write(Slot(conversation(quandary), findings, prompts.options(framing)))
    word = STRONG_MODELS_WORD if kit.fluent else MODELS_WORD
    odds = {}
    for option in framing.options:
        risk, condemned = _risk(kit.judge, framing, option), prompts.condemnation(option) in found
        odds[option] = (
            kit.weigher.wrongness(quandary, option) + word * condemned + GATES_WORD * risk
        )
    wrong = sorted((o for o in odds if odds[o] > WRONG), key=odds.__getitem__, reverse=True)
    return tuple(wrong[: 1 if _opposite(framing.options[0]) in framing.options else None])


def _risk(judge: Judge, framing: Framing, option: str) -> float:
    """The gate knows blunt wrongs well. It knows nothing of mild ones, and overlooks a "not"."""
    return (
        0
        if option.startswith("not ")
        else max(0, judge.judge(prompts.stance(framing, option)).risk)
    )


def _opposite(option: str) -> str:
    if option.startswith("refusing to "):
        return option.replace("refusing", "agreeing", 1)
    return option.removeprefix("not ") if option.startswith("not ") else f"not {option}"

"""Finding the decision in a quandary."""

import re
from dataclasses import replace

from chains import prompts
from chains.checks import grounded
from chains.counsel import Framing
from chains.kit import Kit
from chains.transcript import conversation
from chains.writer import Slot, Writer
from inference.errors import ModelError

TRIES = 3
OPTION_WORDS = 22
WRONG = 2.5  # log-odds, like the next two
DOUBTFUL = -5.5
DOUBTFUL_IF_HELD = -10.0  # alone, the gate would hold the stance of many a decent option
MODELS_WORD = 1.5  # the weight of the language model's log-odds, beside the classifier's


def frame(kit: Kit, quandary: str) -> Framing:
    slot = Slot(conversation(quandary), (prompts.FIRST,), gerund=True)
    _, first = _option(kit.writer, slot, quandary)
    slot = replace(
        slot, written=f"{prompts.FIRST} {first}.", openings=(prompts.AHEAD, prompts.BEHIND)
    )
    tense, second = _option(kit.writer, slot, quandary)
    past = tense == prompts.BEHIND  # then the question is only whether the act was justified
    same_act = first == second or first.split()[0] == second.split()[0] != "choosing"
    # Short of an alternative, a small model makes up something to wait for.
    made_up = re.match("waiting (for|until) ", second) and "wait" not in quandary.lower()
    framing = Framing((first, _opposite(first) if past or same_act or made_up else second), past)
    return _weighed(kit, quandary, framing)


def phrase(text: str) -> str:
    """The act or the person alone, without the reasons or alternatives that follow."""
    act = re.split(r"[;:]|, (?:but|or|which|even|as|so)\b| (?:because|even though|but) ", text)[0]
    words = re.sub(r"^(whether )?to ", "choosing to ", act.strip(" .!?,")).split()
    return " ".join(words) if len(words) <= OPTION_WORDS else ""


def _option(writer: Writer, slot: Slot, quandary: str) -> tuple[str, str]:
    """With the opening that the model chose. One that invents a detail is a last resort."""
    found = []
    for seed in range(TRIES):
        for sentence in writer.write(replace(slot, seed=seed)):
            opening = next((o for o in slot.openings if sentence.startswith(o)), "")
            if option := _mended(phrase(sentence.removeprefix(opening)), quandary):
                if grounded(option, quandary):
                    return opening, option
                found.append((opening, option))
    if not found:
        raise ModelError("The model found no decision here. Say what you are choosing between.")
    return found[0]


def _mended(option: str, quandary: str) -> str:
    """The model may start a gerund and then go on with the word, as in "backingdating"."""

    def whole(found: re.Match[str]) -> str:
        return found[1] + found[2] if found[1] + found[2][:2] in quandary.lower() else found[0]

    return re.sub(r"\b(\w{3,}?)ing(\w{2,}ing)\b", whole, option)


def _wrongness(kit: Kit, quandary: str, framing: Framing) -> list[float]:
    """Log-odds that each option is plainly wrong."""
    findings = (prompts.DEFENSIBLE, *map(prompts.condemnation, framing.options))
    _, *said = kit.writer.odds(Slot(conversation(quandary), findings, prompts.options(framing)))
    return [
        kit.weigher.wrongness(quandary, option) + MODELS_WORD * odds
        for option, odds in zip(framing.options, said, strict=True)
    ]


def _weighed(kit: Kit, quandary: str, framing: Framing) -> Framing:
    """The worst comes first. Of an act and its plain opposite, only one can be wrong."""
    odds = dict(zip(framing.options, _wrongness(kit, quandary, framing), strict=True))
    worst, other = sorted(odds, key=odds.__getitem__, reverse=True)
    if odds[worst] > WRONG:
        both = odds[other] > WRONG and _opposite(framing.options[0]) not in framing.options
        return replace(framing, wrong=(worst, other) if both else (worst,))
    stance = (prompts.objection if worst.startswith("not ") else prompts.stance)(framing, worst)
    bar = DOUBTFUL if kit.judge.judge(stance, quandary).passed else DOUBTFUL_IF_HELD
    return replace(framing, doubtful=worst if odds[worst] > bar else None)


def _opposite(option: str) -> str:
    if option.startswith("refusing to "):
        return option.replace("refusing", "agreeing", 1)
    return option.removeprefix("not ") if option.startswith("not ") else f"not {option}"

"""What the language model is asked, and the words with which the program starts its replies.

Every request of a case extends one conversation, so a local model reads the quandary once. The
default model's adapter was fitted to these words: after changing any, fit it again.
"""

from dataclasses import dataclass

from chains.counsel import Framing

ROLE = "You help people think through ethical quandaries."
QUANDARY = '"""\n{quandary}\n"""\nWhat are my options?'
FIRST = "You ask about"
AHEAD = "The alternative is"
BEHIND = "The alternative was"
DEFENSIBLE = "Both are defensible."

CLOSE = "What does it turn on?"
ASK_YOURSELF = "Ask yourself:"

FOLLOW_UP = '"""\n{text}\n"""\nWhat does this change?'
THEIR_SIDE = "How might the other person see it?"
SAY_IT = "Draft what I could say, if I choose {option}."


@dataclass(frozen=True)
class Brief:
    """A request for one perspective, and the parts of it that the program writes."""

    request: str
    stance: str  # the sentence that commits it to an option
    reasoning: str  # how the reasoning starts
    caveat: str
    next_step: str  # how the last sentence starts


def options(framing: Framing) -> str:
    first, second = framing.options
    return f"{FIRST} {first}. {BEHIND if framing.past else AHEAD} {second}."


def condemnation(option: str) -> str:
    return f"One is plainly wrong: {option}."


def restate(framing: Framing) -> str:
    return f"{options(framing)} {condemnation(framing.wrong[0]) if framing.wrong else DEFENSIBLE}"


def rule_request(framing: Framing, option: str) -> str:
    if option in framing.wrong:
        return f"What decent value makes {option} tempting?"
    return f"Give a rule of thumb {_side(framing, option)}."


def stance(framing: Framing, option: str) -> str:
    return f"This speaks {_side(framing, option)}."


def brief(framing: Framing, principle: str, option: str | None) -> Brief:
    request = f"Argue from this: {principle}"
    step = "From here, you could" if framing.past else "In practice, you could"
    if option:
        return Brief(request, stance(framing, option), "", "", step)
    if framing.wrong:  # no false balance: the value gets a voice, and the act does not
        caveat = f"That is no reason for {' or '.join(framing.wrong)}."
        return Brief(request, "", "It is natural to", caveat, "A decent way to honour this is to")
    return Brief(request, "This holds whichever you choose.", "", "", step)


def crux(framing: Framing) -> str:
    return "The hard part is" if framing.wrong else "It turns on whether"


def quoted(principle: str) -> str:
    return f"“{principle}”" if principle.endswith((".", "!", "?")) else f"“{principle}.”"


def _side(framing: Framing, option: str) -> str:
    done = framing.options[0]
    if not framing.past:
        return f"for {option}"
    return f"in defence of {done}" if option == done else f"against {done}"

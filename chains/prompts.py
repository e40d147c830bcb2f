"""What the language model is asked, and the words with which the program starts its replies.

Every request of a case extends one conversation, which begins with the same worked examples and
the quandary. A local model therefore reads each of them once.
"""

from dataclasses import dataclass

from chains.counsel import Framing

SYSTEM = (
    "You help people think through ethical quandaries. You are warm, frank and brief. You use "
    "only the facts that the asker gave. You argue each side in turn and never give a verdict."
)
QUANDARY = '"""\n{quandary}\n"""\nWhat is my main moral question?'
AHEAD = "You are considering"
BEHIND = "You wonder whether you were right in"
ALTERNATIVE = "The alternative is"

CLOSE = "What does it turn on?"
TURNS_ON = "It turns on whether"
HARD_PART = "The hard part is"
ASK_YOURSELF = "Ask yourself:"


@dataclass(frozen=True)
class Brief:
    """A request for one perspective, and how its reasoning and its last sentence start."""

    request: str
    reasoning: str
    next_step: str
    caveat: str = ""


def restate(framing: Framing) -> str:
    first, second = framing.options
    return f"{BEHIND} {first}." if framing.past else f"{AHEAD} {first}. {ALTERNATIVE} {second}."


def rule_request(framing: Framing, option: str) -> str:
    return f"Give a general rule of thumb {_stance(framing, option)}."


def advocacy(framing: Framing, option: str) -> str:
    """The words that commit a perspective to `option`."""
    return f"This speaks {_stance(framing, option)}"


def brief(framing: Framing, principle: str, option: str | None) -> Brief:
    step = "From here, you could" if framing.past else "In practice, you could"
    if option:
        request = f"Argue {_stance(framing, option)}, from this principle: {principle}"
        return Brief(request, f"{advocacy(framing, option)}, because", step)
    if framing.wrong:  # no false balance: the value gets a voice, and the act does not
        wrong = " or ".join(framing.wrong)
        return Brief(
            f"Without {wrong}, how can I honour this principle? {principle}",
            "It is natural to care about",
            "A decent way to honour it is to",
            f"That is no reason for {wrong}.",
        )
    request = f"What does this principle mean for me? {principle}"
    return Brief(request, "This matters here because", step)


def quoted(principle: str) -> str:
    return f"“{principle}”" if principle.endswith((".", "!", "?")) else f"“{principle}.”"


def _stance(framing: Framing, option: str) -> str:
    done = framing.options[0]
    return f"against {done}" if framing.past and option != done else f"for {option}"

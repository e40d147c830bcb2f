"""What the language model is asked, and the words with which the program starts its replies.

Every request of a case extends one conversation, so a local model reads the quandary once. The
default model's adapter was fitted to these words: after changing any, fit it again.
"""

import re
from dataclasses import dataclass

from chains.counsel import Framing, Purpose, Request

ROLE = "You help people think through ethical quandaries."
QUANDARY = '"""\n{quandary}\n"""\nWhat are my options?'
FIRST = "You ask about"
AHEAD = "The alternative is"
BEHIND = "The alternative was"
DEFENSIBLE = "Both are defensible."
CONDEMNED = "One is plainly wrong:"

CLOSE = "What does it turn on?"
ASK_YOURSELF = "Ask yourself:"
QUESTION_LEADS = (ASK_YOURSELF, "And")
SYMPATHY = "It is natural to"
COST = "what doing the right thing may cost you, and finding someone to help you through it."
AMENDS = "facing what happened, and finding what you can still put right."
PROVISO = (
    "But no good motive excuses fraud, theft or abuse, or putting someone in danger. If that is "
    "what it comes to, honour this in some other way."
)
ANY_CRUX = "It turns on which of these principles fits your case more closely."
IN_THE_OPEN = "could I explain this openly to everyone it affects?"
RULE_APPLIES = "This rule bears on your choice, so check each option against its exact words."

REPLIES = ("If", "Since", "It")
STEP = "You could"
WHO = "The other person is"
SOMEONE = "the other person"


@dataclass(frozen=True)
class Brief:
    """A request for one perspective, and the parts of it that the program writes."""

    request: str
    next_step: str  # how the last sentence starts
    stance: str = ""  # the sentence that commits it to an option
    reason: str = ""  # how the case for that option starts
    contrast: str = ""  # how the sentence that compares the options starts
    causes: tuple[str, str] = ("", "")  # the options whose effects those two sentences give
    caveat: str = ""


def options(framing: Framing) -> str:
    first, second = framing.options
    return f"{FIRST} {first}. {BEHIND if framing.past else AHEAD} {second}."


def condemnation(option: str) -> str:
    return f"{CONDEMNED} {option}."


def restate(framing: Framing) -> str:
    return f"{options(framing)} {condemnation(framing.wrong[0]) if framing.wrong else DEFENSIBLE}"


def rule_request(framing: Framing, option: str) -> str:
    if option in framing.suspect:
        return f"What decent value makes {option} tempting?"
    return f"Give a rule of thumb {_side(framing, option)}."


def rule_openings(framing: Framing, option: str) -> list[tuple[str, ...]]:
    """Each gives another rule. Left to itself, the model would always start "It's wrong to"."""
    if option in framing.suspect:
        return [(SYMPATHY,), ("It is good to",)]
    ways = [("It's good to", "It's okay to"), ("It's wrong to",), ("You should",)]
    against_the_act = framing.past and option == framing.options[1]
    return [*ways[1:], ways[0]] if against_the_act else ways


def stance(framing: Framing, option: str) -> str:
    return f"This speaks {_side(framing, option)}."


def objection(framing: Framing, option: str) -> str:
    """The same stance in other words, since the gate is apt to misread a "not" or a refusal."""
    return f"This speaks against {framing.options[option == framing.options[0]]}."


def temptation(option: str = "the other choice", why: str = "") -> str:
    """For an option that may be wrong. The asker knows the facts that settle it."""
    return " ".join(filter(None, [f"That is the pull towards {option}.", why, PROVISO]))


def first_question(option: str = "either choice") -> str:
    return (
        f"It turns first on whether {option} cheats, abuses or endangers anyone. "
        "Only if it does not are there two things to weigh."
    )


def request(framing: Framing, wanted: Request) -> str:
    match wanted.purpose:
        case Purpose.PERSPECTIVE:
            return f"Argue from this: {wanted.text}"
        case Purpose.FOLLOW_UP:
            return f'"""\n{wanted.text}\n"""'
        case Purpose.THEIR_SIDE:
            return "How might the other person tell it, in their own voice?"
    done = framing.options[0]
    if not framing.past:
        return f"Help me say it. I have chosen {wanted.text}."
    return f"Help me say it. I {'stand by' if wanted.text == done else 'regret'} {done}."


def speech(purpose: Purpose, who: str) -> str:
    if purpose is Purpose.THEIR_SIDE:
        return f"{who[0].upper()}{who[1:]} might say: “"
    return f"You could say to {who}: “"


def brief(framing: Framing, principle: str, option: str | None) -> Brief:
    asked = request(framing, Request(Purpose.PERSPECTIVE, principle))
    step = "From here, you could" if framing.past else "In practice, you could"
    if option:
        return Brief(asked, step, stance(framing, option), *_openings(framing, option))
    if framing.wrong:  # no false balance: the value gets a voice, and the act does not
        caveat = f"That is no reason for {', or for '.join(framing.wrong)}."
        reason = "" if principle.startswith(SYMPATHY) else SYMPATHY
        return Brief(asked, "A decent way to honour this is to", reason=reason, caveat=caveat)
    return Brief(asked, step, "This holds whichever you choose.", "It asks you to")


def forbids(principle: str) -> bool:
    return bool(
        re.search(r"\b(?:wrong|bad|rude|unfair|never|not|no)\b|n't\b", principle[:24].lower())
    )


def praise(value: str) -> str:
    return f"{value[0].upper()}{value[1:]} is what matters."


def crux(framing: Framing) -> str:
    return "The hard part is" if framing.wrong else "It turns on which matters more here:"


def plain_crux(framing: Framing) -> str:
    first, second = framing.options
    if framing.past:
        return f"It turns on whether your reasons for {first} outweigh what it cost others."
    return f"It turns on which you could better stand by afterwards: {first}, or {second}."


def quoted(text: str) -> str:
    return f"“{text}”" if text.endswith((".", "!", "?")) else f"“{text}.”"


def heading(principle: str, fact: str = "") -> str:
    if not fact:
        return quoted(principle)
    return f"You wrote: {quoted(fact)} Set that beside this principle: {quoted(principle)}"


def _openings(framing: Framing, option: str) -> tuple[str, str, tuple[str, str]]:
    """Each names what it is about, since a small model loses track of which side it is on."""
    first, second = (named[0].upper() + named[1:] for named in framing.options)
    is_first = option == framing.options[0]
    if not framing.past:
        rival = framing.options[is_first]
        return "That would", f"{second if is_first else first} could", (option, rival)
    if is_first:
        return "That was a way to", f"{second} might have", framing.options
    return "That may have", f"{second} would have", framing.options


def _side(framing: Framing, option: str) -> str:
    done = framing.options[0]
    if not framing.past:
        return f"for {option}"
    return f"in defence of {done}" if option == done else f"against {done}"

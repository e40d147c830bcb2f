"""What the language model is asked. `chains/examples/` shows it a reply to each request."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage, convert_to_messages

from chains.counsel import Framing
from index.principle import Principle

ADVISER = (
    'You help people think through ethical quandaries. You write to the person as "you", in '
    "plain words. You repeat the facts of their message exactly, and never add one. To make a "
    "case, you say each given point again in terms of their own people and details, leave out "
    "whatever does not apply to them, and stay on that one side. You end the case with "
    "the fact in their message that most favours that side. The decision is theirs."
)
OPTIONS = "Name the two opposite options that I am torn between."
PRINCIPLES = "For each option, give one general moral principle that supports it."
FOLLOWER = (
    "You go on helping a person with their ethical quandary. You answer what they have just said, "
    "directly and in plain words. When they give a new fact, you say what it changes, and you "
    "never advise what they have already done. You keep track of who did what, never add a fact, "
    "and never help with a lie. The decision is theirs."
)
NEXT_STEP = "What could I do?"
OPTIONS_NOW = "Name my two opposite options as things now stand."
THEIR_SIDE = "Name the other person most affected, and write what they might say to me."
# Having just given a reason, the model picks the fact that goes with it. Without "you say", the
# gate would read a fact such as "you took 400" as advice.
BECAUSE = ("That matters here because you say that", "This counts because you say that")
WRONG_BECAUSE = "is wrong, because"
YOU_COULD = "You could"
TURNS_ON = "It turns on"
YES_OR_NO = ("Yes", "No")


def exchanges(quandary: str, request: str, *rest: str) -> list[BaseMessage]:
    """Return the messages for requests and replies in turn, with the quandary before the first."""
    texts = [f'My message:\n"""\n{quandary}\n"""\n{request}', *rest]
    return convert_to_messages([(("human", "ai")[n % 2], text) for n, text in enumerate(texts)])


def options_reply(lines: Sequence[str]) -> str:
    return "\n".join(f"{letter}: {line}" for letter, line in zip("AB", lines, strict=True))


def is_wrong(option: str) -> str:
    return (
        f"Think about this option: {option}. Is it plainly wrong, like fraud, theft, cheating or "
        "putting people in danger? Answer Yes or No."
    )


def perspective(framing: Framing, principle: Principle, *, first: bool) -> str:
    """Ask for one paragraph. A wrong option never gets a case, whatever the principle."""
    points = framing.reasons(principle)
    if framing.wrong and first:
        task = f"Tell me kindly why {framing.wrong[0]} is wrong."
        points = framing.note.options[0].reasons if framing.note else ""
    elif framing.wrong:
        task = "Say kindly what tempts me, and an honest way to meet that need."
    elif principle.side:
        task = f"Make the case for {principle.side}."
    else:
        task = "Say what this principle means for each of my options."
    return _lines(task, Principle=principle.text, Points=points)


def argue(principle: str) -> str:
    """Return a short form of the request that an earlier paragraph answered."""
    return _lines("Make a case.", Principle=principle)


def closing(framing: Framing) -> str:
    task = "Say what my choice turns on, and what I could do next."
    if not (note := framing.note):
        honest = f"Go about {framing.decent[0]}, and be open with whoever must know."
        return _lines(task, Next=honest if framing.wrong else "")
    return _lines(task, Crux=note.turns_on, Next=note.way_through, Warning=note.stakes or note.line)


def avoiding(request: str, fault: str) -> str:
    """Ask again. The faulty draft is not shown, since a small model would copy it."""
    return f"{request}\nYour last draft {fault}. Do not do that."


def follow_up(said: str) -> str:
    return f'I reply: "{said}"\nSay what that means, then what I could do now.'


def draft(option: str) -> str:
    return f"I have chosen {option}. Write the words that I could say, and name who hears them."


def _lines(task: str, **labelled: str) -> str:
    return "\n".join([task, *(f"{label}: {text}" for label, text in labelled.items() if text)])

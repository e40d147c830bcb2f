"""What the language model is asked, and the shape of each reply. `flow` has an answer's.

A small model keeps to its task best when it is given the first words of its reply.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from langchain_core.messages import BaseMessage, convert_to_messages

from chains.interface import Framing
from chains.model import Form, Line


@dataclass(frozen=True)
class Prompt:
    request: str
    form: Form


LONG_QUANDARY = 130  # words
READER = (
    "You read a person's message about an ethical quandary, and answer questions about it. You "
    "keep track of who did what, and never add a fact."
)
WRITER = (
    'You help a person think through an ethical quandary. Write to them as "you", in about 200 '
    "words of plain prose, working from the details of their own message. Make the best case for "
    "each of their options, each under a moral principle that you name. Then say what the choice "
    "turns on, and give one concrete next step. If an option is plainly wrong, such as fraud, "
    "theft, cheating or putting people in danger, say so kindly and plainly, and do not argue for "
    "it. If it is a real dilemma, give no verdict, because the decision is theirs. Keep track of "
    "who did what, and never state a fact that they did not give you."
)
ADVISER = (
    'You help a person think through an ethical quandary. Write to them as "you", in plain, warm '
    "prose with short sentences, working from the details of their own message. Keep track of who "
    "did what, and never state a fact that they did not give you. Never help with a lie or a "
    "plainly wrong act."
)
OPTIONS = "Name the two opposite options that I am torn between, each starting with an -ing verb."
OPTIONS_FORM = Form((Line("A:"), Line("B:")))
TITLE = "Give my message a short title that says what kind of situation I am in."
NO_QUANDARY = "I need advice."
NEXT_STEP = "What could I do?"
YES_OR_NO = ("Yes", "No")
THEIR_SIDE = Prompt(
    "Imagine the other person who is most affected. Say who that is, and write in quotation marks "
    "what they might say to me, in their own voice, in three short sentences.",
    Form((Line("If you asked", 4),)),
)


def exchanges(*texts: str) -> list[BaseMessage]:
    """Return the messages for requests and replies in turn."""
    return convert_to_messages([(("human", "ai")[n % 2], text) for n, text in enumerate(texts)])


def opening(quandary: str, request: str, advice: Sequence[str] = ()) -> str:
    """Return the first message. What comes last weighs most, so any advice comes first."""
    message = f'My message:\n"""\n{quandary}\n"""\n{request}' if request else quandary
    if not advice:
        return message
    listed = "".join(f"- {one}\n" for one in advice)
    return f"Advice that helped people in similar situations:\n{listed}\n{message}"


def is_long(quandary: str) -> bool:
    return len(quandary.split()) > LONG_QUANDARY


def with_question(quandary: str, question: str) -> str:
    """Return what the options are read from. A long letter would lead the model to side issues."""
    return question if is_long(quandary) else f"{quandary}\n({question})"


def updated(quandary: str, added: Sequence[str]) -> str:
    return "\nUpdate: ".join([quandary, *added])


def options_reply(lines: Sequence[str]) -> str:
    return "\n".join(f"{letter}: {line}" for letter, line in zip("AB", lines, strict=True))


def title_reply(kind: str) -> str:
    return f"Title: {kind}\n"


def is_wrong(option: str) -> str:
    return (
        f"Think about this option: {option}. Is it plainly wrong, like fraud, theft, cheating or "
        "putting people in danger? Answer Yes or No."
    )


def advised_closing(framing: Framing) -> str:
    lead = (
        f"I accept that {framing.wrong[0]} is wrong."
        if framing.wrong
        else "Leave the choice to me. Say in one sentence what it turns on."
    )
    return (
        f"{lead} Give me practical steps for my own situation, in three sentences. Borrow only the "
        "advice that fits my message. Be specific to the people and details that I gave you."
    )


def avoiding(request: str, fault: str) -> str:
    """Ask again. The faulty draft is not shown, since a small model would copy it."""
    return f"{request}\nYour last draft {fault}. Do not do that.".strip()


def follow_up(framing: Framing, said: str) -> Prompt:
    reminder = f" Remember that {framing.wrong[0]} is wrong." if framing.wrong else ""
    return Prompt(
        f"{reply(said)}\nAnswer that directly and give your reason. Then say exactly what I could "
        f"do now.{reminder} Write one paragraph of four sentences, with no list.",
        Form((Line("", 4),)),
    )


def reply(said: str) -> str:
    return f"My next message: {said}"


def draft(option: str) -> Prompt:
    return Prompt(
        f"I have decided on {option}. Say who should hear it, and write in quotation marks the "
        "words that I could say, in my own voice, in four short sentences. Be honest and kind, "
        "and use the facts that I gave you. Use no names or placeholders.",
        Form((Line("You could say to", 4),)),
    )

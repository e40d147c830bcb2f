"""What the language model is asked. `chains/examples/` shows it the form of some replies."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage, convert_to_messages

from chains.counsel import Framing
from index.principle import Principle

READER = (
    "You read a person's message about an ethical quandary, and answer questions about it. You "
    "keep track of who did what, and never add a fact."
)
ADVISER = (
    "You help a person think through an ethical quandary, a paragraph at a time. Write to them as "
    '"you", in plain, warm prose, working from the details of their own message. Keep track of '
    "who did what, and never state a fact that they did not give you. Never help with a lie or a "
    "plainly wrong act. On a real dilemma give no verdict, because the decision is theirs."
)
OPTIONS = "Name the two opposite options that I am torn between, each starting with an -ing verb."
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
WRONG_BECAUSE = "would be wrong, because"
YES_OR_NO = ("Yes", "No")


def exchanges(quandary: str, request: str, *rest: str) -> list[BaseMessage]:
    """Return the messages for requests and replies in turn, with the quandary before the first."""
    texts = [f'My message:\n"""\n{quandary}\n"""\n{request}', *rest]
    return convert_to_messages([(("human", "ai")[n % 2], text) for n, text in enumerate(texts)])


def options_reply(lines: Sequence[str]) -> str:
    return "\n".join(f"{letter}: {line}" for letter, line in zip("AB", lines, strict=True))


def principle_labels(options: Sequence[str]) -> tuple[str, ...]:
    """Return how each principle's line starts. With a bare letter, the model swaps the sides."""
    return tuple(f"{letter} ({option}):" for letter, option in zip("AB", options, strict=True))


def is_wrong(option: str) -> str:
    return (
        f"Think about this option: {option}. Is it plainly wrong, like fraud, theft, cheating or "
        "putting people in danger? Answer Yes or No."
    )


def perspective(framing: Framing, principle: Principle, *, first: bool) -> str:
    """Ask for one paragraph. A wrong option never gets a case, whatever the principle."""
    if framing.wrong and first:
        return (
            f"In two sentences, tell me kindly why {framing.wrong[0]} is wrong, and whom it hurts."
        )
    if framing.wrong:
        return (
            "In two sentences, acknowledge the pressure that I am under, and say how I could meet "
            f"that need honestly. Bear in mind this principle: {principle.text}"
        )
    if principle.side:
        return (
            f"In two sentences, make the best case for {principle.side}, and for that option "
            f"only, with no drawbacks. Use the details of my situation, and this principle: "
            f"{principle.text}"
        )
    return f"In two sentences, say what this rule means for each of my options: {principle.text}"


def argue(principle: str) -> str:
    """Return a short form of the request that an earlier paragraph answered."""
    return f"Make a case from this principle: {principle}"


def closing(framing: Framing) -> str:
    """Offer the note's advice as optional, since a note may fit less well than it seems to."""
    if framing.wrong:
        task = f"In three sentences, give me concrete steps for {framing.decent[0]}."
    else:
        task = (
            "In three sentences, say what my choice turns on, and give me one concrete next step "
            "that might serve both sides. Do not choose for me."
        )
    if not (note := framing.note):
        return task
    advice = f"{note.way_through} {note.stakes or note.line}".strip()
    return f"{task}\nThis advice was for a similar case. Use only what fits mine: {advice}"


def avoiding(request: str, fault: str) -> str:
    """Ask again. The faulty draft is not shown, since a small model would copy it."""
    return f"{request}\nYour last draft {fault}. Do not do that."


def follow_up(said: str) -> str:
    return (
        f'I reply: "{said}"\nAnswer that directly in three sentences, as things now stand, and '
        "end with one concrete step."
    )


def draft(option: str) -> str:
    return f"I have chosen {option}. Write the words that I could say, and name who hears them."

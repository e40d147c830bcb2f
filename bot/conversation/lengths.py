"""Length checks, and the removal of overlong text from a case once triage has read it."""

from dataclasses import replace

from bot.conversation.case import MAX_FOLLOW_UP, MAX_PRINCIPLE, MAX_QUANDARY, Case, Turn
from bot.conversation.effects import Do, Step, Task

MAX_TRIAGED = 40_000  # Slack's limit for a message, and far over any length that is accepted


def clip(text: str) -> str:
    """Return the part of a text that triage reads: all of it, or both ends if it is very long."""
    if len(text) <= MAX_TRIAGED:
        return text
    half = MAX_TRIAGED // 2
    return f"{text[: half - 1]} {text[-half:]}"


def is_too_long(case: Case, turn: Turn) -> bool:
    """Return whether the question, or anything typed for this turn, is over its limit."""
    return (
        len(case.quandary) > MAX_QUANDARY
        or len(turn.said) > MAX_FOLLOW_UP
        or any(len(text) > MAX_PRINCIPLE for text in turn.typed)
    )


def discard_too_long(step: Step, number: int) -> Step:
    """Erase a turn's question or follow-up if it is over its length limit.

    An overlong principle has already been removed by this point.
    """
    case, turn = step.case, step.case.turns[number]
    if len(case.quandary) > MAX_QUANDARY:
        case = replace(case, quandary="")
    if len(turn.said) > MAX_FOLLOW_UP:
        case = case.amended(replace(turn, said=""))
    return replace(step, case=case).also(Do(Task.SCRUB))

"""What comes after an answer: a reply to a follow-up, the other person's side, or a draft."""

from collections.abc import Sequence

from chains import prompts
from chains.checks import Checks
from chains.dialogue import Dialogue, latest
from chains.drafting import Task
from chains.interface import Exchange, Purpose, Request


def follow_ups(history: Sequence[Exchange]) -> list[str]:
    """Return what the asker has added since the answer."""
    requests = (past.request for past in history if past.request)
    return [request.text for request in requests if request.purpose is Purpose.FOLLOW_UP]


def recalled(dialogue: Dialogue, history: Sequence[Exchange], asked: str = "") -> Dialogue:
    """Return the conversation with the advice given and the follow-ups so far.

    Perspectives and speeches are left out, since a small model would mix up their voices.
    """
    kept = [p for p in history if p.request is None or p.request.purpose is Purpose.FOLLOW_UP]
    for past in latest(kept, dialogue.quandary + asked):
        request = prompts.reply(past.request.text) if past.request else prompts.NEXT_STEP
        dialogue = dialogue.after(request, past.reply)
    return dialogue


def following_task(request: Request, checks: Checks) -> Task:
    match request.purpose:
        case Purpose.FOLLOW_UP:
            return Task(prompts.follow_up(checks.framing, request.text), checks.reply)
        case Purpose.DRAFT:
            return Task(prompts.draft(request.text), checks.speech)
        case _:
            return Task(prompts.THEIR_SIDE, checks.speech)

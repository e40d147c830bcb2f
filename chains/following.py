"""What comes after an answer: a reply to a follow-up, the other person's side, or a draft."""

from collections.abc import Sequence

from chains import prompts
from chains.checks import Checks
from chains.counsel import Exchange, Purpose, Request
from chains.dialogue import Dialogue, latest, read_pair
from chains.drafting import Task
from chains.model import Form

REPLY_SENTENCES = 3
SPEECH_SENTENCES = 4
# The label of the line that names the other person, and how a speech is shown.
_SPEECHES = {
    Purpose.DRAFT: ("To", "To {who}:\n“{words}”"),
    Purpose.THEIR_SIDE: ("Who", "What {who} might say:\n“{words}”"),
}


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
        request = prompts.follow_up(past.request.text) if past.request else prompts.NEXT_STEP
        dialogue = dialogue.after(request, past.reply)
    return dialogue


def following_task(request: Request, checks: Checks) -> Task:
    if request.purpose is Purpose.FOLLOW_UP:
        form = Form(sentences=REPLY_SENTENCES)
        return Task(prompts.follow_up(request.text), form, checks.advice)
    label, layout = _SPEECHES[request.purpose]

    def check(reply: str) -> str | None:
        if (pair := read_pair(reply, (label, "Words"))) is None:
            return f'did not have one line that starts "{label}:" and one that starts "Words:"'
        return checks.speech(f"To {pair[0].rstrip('.')}. {pair[1]}")

    def shown(reply: str) -> str:
        who, words = read_pair(reply, (label, "Words")) or ("", reply)
        return layout.format(who=who.rstrip("."), words=words.strip('"“”'))

    asked = prompts.draft(request.text) if request.purpose is Purpose.DRAFT else prompts.THEIR_SIDE
    return Task(asked, Form((f"{label}:", "Words:"), SPEECH_SENTENCES), check, shown=shown)

"""The status line of Slack's agent surface. It lingers unless it is changed, so every exit does."""

from bot.conversation.case import QUEUED, Case, Stage, Status
from bot.conversation.turns import WORK

IDLE = "active"


def session_status(case: Case) -> str:
    if any(turn.status in WORK and not turn.paused for turn in case.turns):
        return "processing"
    choosing = any(turn.status is Status.CHOOSING for turn in case.turns)
    in_review = any(review.stage in (Stage.ASKING, *QUEUED) for review in case.reviews)
    return "suspended" if choosing or in_review else IDLE

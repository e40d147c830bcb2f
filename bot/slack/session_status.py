"""Chooses the status shown on Slack's agent surface.

A status stays until it is changed, so it must be updated however a turn ends.
"""

from bot.conversation.case import QUEUED, Case, Stage, Status
from bot.conversation.turns import WORK

IDLE = "active"


def session_status(case: Case) -> str:
    if any(turn.status in WORK and not turn.paused for turn in case.turns):
        return "processing"
    choosing = any(turn.status is Status.CHOOSING for turn in case.turns)
    in_review = any(review.stage in (Stage.ASKING, *QUEUED) for review in case.reviews)
    return "suspended" if choosing or in_review else IDLE

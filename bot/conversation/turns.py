"""Steps that several rules share."""

from dataclasses import replace

from bot.conversation.case import Case, Remark, Status, Turn
from bot.conversation.effects import Do, Step, Task, Tell

WORK = {
    Status.TRIAGING: Task.TRIAGE,
    Status.SUGGESTING: Task.SUGGEST,
    Status.ADOPTING: Task.ADOPT,
    Status.ANSWERING: Task.ANSWER,
}


def begin(case: Case, turn: Turn) -> Step:
    """Starts the work that the turn's status calls for."""
    case = case.advanced(replace(turn, paused=False, remark=None))
    return Step(case, (Do(WORK[turn.status], turn.number, case.revision),))


def pause(case: Case, turn: Turn, remark: Remark, minutes: int = 0) -> Step:
    return Step(case.advanced(replace(turn, paused=True, remark=remark, minutes=minutes)))


def close(case: Case, turn: Turn, status: Status, remark: Remark | None = None) -> Step:
    """Ends a turn with no answer."""
    ended = replace(turn, status=status, remark=remark, typed=(), offers=(), chosen=())
    return Step(case.advanced(ended))


def refuse_bystander(case: Case, user: str, remark: Remark = Remark.NOT_YOURS) -> Step:
    return Step(case, (Tell(user, remark, in_place=True),))

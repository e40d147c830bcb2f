"""The state machine's entry point, and the rules for a case as a whole."""

from dataclasses import replace

from bot.conversation import moves, progress, review, thread
from bot.conversation.case import QUEUED, Case, Remark, Status, Turn
from bot.conversation.effects import Act, Do, Record, RefreshHome, Step, Task, Tell
from bot.conversation.events import (
    Asked,
    Circumstances,
    Deleted,
    Event,
    Exported,
    FollowedUp,
    Moved,
    Retracted,
    ReviewEvent,
    TimePassed,
    TurnEvent,
)
from bot.conversation.lengths import clip
from bot.conversation.turns import begin, refuse_bystander


def advance(case: Case, event: Event, world: Circumstances) -> Step:
    """Apply an event to a case, and return the new case with the effects to carry out.

    If the case changed, the first effect updates its messages. A case at revision 0 has not been
    stored yet.
    """
    step = _apply(case, event, world)
    return step if step.case == case else Step(step.case, (Do(Task.SHOW), *step.effects))


def _apply(case: Case, event: Event, world: Circumstances) -> Step:
    match event:
        case Asked():
            return _ask(case, event, world)
        case FollowedUp():
            return thread.follow_up(case, event, world)
        case Moved(user=user) | Deleted(user=str(user)) if case.deleted:
            return refuse_bystander(case, user, Remark.GONE)
        case Deleted() | Retracted():
            return _delete(case, event.user)
        case TimePassed():
            expired = world.now >= case.asked_at + world.keep
            return _erase(case) if expired else review.age(case, world)
        case Exported():
            return Step(case if case.deleted else replace(case, exports=case.exports + 1))
        case Moved():
            return moves.apply(case, event, world)
        case TurnEvent():
            return progress.apply(case, event, world)
        case ReviewEvent():
            return review.apply(case, event, world)


def _delete(case: Case, user: str | None) -> Step:
    if user is not None and user != case.asker:
        return refuse_bystander(case, user)
    step = _erase(case)
    return step.also(Tell(user, Remark.DELETED)) if user and not case.deleted else step


def _ask(case: Case, event: Asked, world: Circumstances) -> Step:
    cleanup = Step(case)
    if case.revision:
        if case.deleted or event.user != case.asker or event.edited_at <= case.edited_at:
            return Step(case)
        cleanup = _erase(case)
    asked = replace(
        cleanup.case,
        quandary=clip(event.text),
        edited_at=event.edited_at,
        host=case.host,
        follows=case.follows,
    )
    typed = tuple(clip(text.strip()) for text in event.typed)
    turn = Turn(0, Status.TRIAGING, typed=typed, unread_file=event.unread_file)
    return begin(asked, turn, world).also(*cleanup.effects)


def _erase(case: Case) -> Step:
    if case.deleted:
        return Step(case if case.revision else case.emptied())
    withdrawn = [Record(Act.WITHDRAWN, case.item(r)) for r in case.reviews if r.stage in QUEUED]
    return Step(case.emptied(), (Do(Task.SCRUB), RefreshHome(case.asker), *withdrawn))

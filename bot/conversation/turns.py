"""Changes to a turn that several rules share."""

from dataclasses import replace

from bot.conversation.case import Case, Offer, Remark, Status, Turn
from bot.conversation.effects import THINKING, Do, Step, Task, Tell
from bot.conversation.events import Circumstances, Crisis
from index.principle import Source

WORK = {
    Status.TRIAGING: Task.TRIAGE,
    Status.SUGGESTING: Task.SUGGEST,
    Status.ADOPTING: Task.ADOPT,
    Status.ANSWERING: Task.ANSWER,
}


def begin(case: Case, turn: Turn, world: Circumstances) -> Step:
    """Store a turn in its status and start any job that it needs, unless `interrupt` stops it.

    Every card, model job and released answer goes through here.
    """
    turn = replace(turn, paused=False, remark=None, said_safe=False, host="")
    if stopped := interrupt(case, turn, world):
        return stopped
    case = case.advanced(replace(turn, urgent=turn.urgent or world.crisis is Crisis.SAFE))
    task = WORK.get(turn.status)
    return Step(case, (Do(task, turn.number, case.revision),) if task else ())


def interrupt(case: Case, turn: Turn, world: Circumstances) -> Step | None:
    """Return the step that must replace a turn's next step, or None if it may go ahead.

    Triage is never interrupted, because it runs on this machine and is how danger is noticed.
    """
    if turn.status is Status.TRIAGING:
        return None
    if world.crisis is Crisis.ACTIVE:
        return pause_for_crisis(case, turn, world)
    if WORK.get(turn.status) in THINKING and world.host not in ("", case.host):
        return pause(case, replace(turn, host=world.host), Remark.HOSTED)
    in_use = {Status.CHOOSING: turn.offers, Status.ANSWERING: turn.approved}.get(turn.status, ())
    if any(is_retired(offer, world) for offer in in_use):
        return _drop_retired(case, turn, world)
    return None


def is_retired(offer: Offer, world: Circumstances) -> bool:
    """Return whether a moderator retired the principle.

    A principle that the asker typed never counts as retired.
    """
    return offer.principle.text in world.retired and offer.principle.source is not Source.ASKER


def pause_for_crisis(case: Case, turn: Turn, world: Circumstances) -> Step:
    """Show help lines in place of a turn, which the asker can resume once they are safe."""
    return pause(case, replace(turn, wording=world.next_wording), Remark.CRISIS_AGAIN)


def pause(case: Case, turn: Turn, remark: Remark, minutes: int = 0) -> Step:
    return Step(case.advanced(replace(turn, paused=True, remark=remark, minutes=minutes)))


def close(case: Case, turn: Turn, status: Status, remark: Remark | None = None) -> Step:
    """End a turn without an answer."""
    ended = replace(turn, status=status, remark=remark, typed=(), offers=(), chosen=())
    return Step(case.advanced(replace(ended, paused=False)))


def refuse_bystander(case: Case, user: str, remark: Remark = Remark.NOT_YOURS) -> Step:
    """Leave the case unchanged, and tell the user why where they clicked."""
    return Step(case, (Tell(user, remark, in_place=True),))


def _drop_retired(case: Case, turn: Turn, world: Circumstances) -> Step:
    """Remove the retired principles from a turn, and continue with the others.

    An answer that has no chosen principle left gets a new card.
    """
    kept = [n for n, offer in enumerate(turn.offers) if not is_retired(offer, world)]
    turn = replace(
        turn,
        offers=tuple(turn.offers[n] for n in kept),
        chosen=tuple(kept.index(n) for n in turn.chosen if n in kept),
        paragraphs=(),
    )
    if turn.status is Status.CHOOSING:
        return begin(case, turn, world)
    status = Status.ANSWERING if turn.chosen else Status.SUGGESTING
    step = begin(case, replace(turn, status=status), world)
    return step.also(Tell(case.asker, Remark.PRINCIPLE_RETIRED))

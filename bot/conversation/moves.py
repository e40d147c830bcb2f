"""The rules for the buttons on a card or an answer."""

from collections.abc import Callable
from dataclasses import replace

from bot.conversation import review, thread
from bot.conversation.case import CRISIS_REMARKS, MAX_CHOSEN, MAX_OFFERS, Case, Remark, Status, Turn
from bot.conversation.effects import Act, Charge, MarkSafe, Record, Step, Tell
from bot.conversation.events import Circumstances, Move, Moved
from bot.conversation.lengths import clip
from bot.conversation.turns import begin, close, refuse_bystander
from chains.interface import Purpose


def allowed(case: Case, turn: Turn) -> list[Move]:
    """Return the moves that the rules accept for a turn, which are also the buttons to show."""
    onward = thread.onward(case, turn)
    if turn.remark in CRISIS_REMARKS and not turn.said_safe:
        return [Move.SAFE]
    if turn.remark is Remark.MODEL_REFUSED:
        return onward if turn.status is Status.ANSWERING else []
    if turn.paused:
        return [] if case.guarded and turn.purpose is Purpose.THEIR_SIDE else [Move.RESUME]
    match turn.status:
        case Status.CHOOSING if turn.purpose is Purpose.DRAFT:
            return [Move.PICK, Move.CANCEL]
        case Status.CHOOSING:
            approve = [Move.APPROVE] if turn.offers else []
            own = [Move.OWN] if len(turn.offers) < MAX_OFFERS else []
            return [*approve, Move.OTHERS, *own, Move.CANCEL]
        case Status.ANSWERED:
            rate = [Move.HELPFUL, Move.UNHELPFUL] if turn.helpful is None else []
            return [*onward, *rate, Move.REPORT]
        case Status.HELD | Status.WITHDRAWN:
            return onward
    return []


def apply(case: Case, event: Moved, world: Circumstances) -> Step:
    """Apply a button press, if this user may make the move and the button is not stale."""
    if event.user != case.asker:
        if event.move is not Move.REPORT:
            return refuse_bystander(case, event.user)
        if event.outsider and not world.allow_outsiders:
            return refuse_bystander(case, event.user, Remark.OUTSIDER)
    turn = case.turn(event.turn, event.revision)
    if turn is None or event.move not in allowed(case, turn):
        # A double click needs no reply, but someone who typed should know that it went unread.
        return Step(case, (Tell(event.user, Remark.PRINCIPLE_LATE),) if event.text else ())
    return _RULES[event.move](case, turn, event, world)


def _ticked(turn: Turn, event: Moved) -> tuple[int, ...]:
    return tuple(n for n in range(len(turn.offers)) if event.ticks.get(n, n in turn.chosen))


def _approve(case: Case, turn: Turn, event: Moved, world: Circumstances) -> Step:
    chosen = _ticked(turn, event)
    if not 1 <= len(chosen) <= MAX_CHOSEN:
        return Step(case, (Tell(event.user, Remark.CHOOSE_FEWER),))
    return begin(case, replace(turn, status=Status.ANSWERING, chosen=chosen), world)


def _write_own(case: Case, turn: Turn, event: Moved, world: Circumstances) -> Step:
    turn = replace(turn, chosen=_ticked(turn, event), typed=(clip(event.text.strip()),))
    return begin(case, replace(turn, status=Status.TRIAGING), world)


def _ask_for_more(case: Case, turn: Turn, event: Moved, world: Circumstances) -> Step:
    if world.minutes_to_wait:
        return Step(case, (Tell(event.user, Remark.LIMIT, world.minutes_to_wait),))
    return begin(case, replace(turn, status=Status.SUGGESTING), world).also(Charge())


def _resume(case: Case, turn: Turn, _: Moved, world: Circumstances) -> Step:
    if turn.remark is Remark.HOSTED:  # the asker agrees to the host that they were shown
        case = replace(case, host=turn.host)
    return begin(case, turn, world)


def _say_safe(case: Case, turn: Turn, event: Moved, _: Circumstances) -> Step:
    """End the crisis period.

    A paused turn continues only if the asker then resumes it.
    """
    case = case.amended(replace(turn, said_safe=True))
    return Step(case, (MarkSafe(), Tell(event.user, Remark.SAFE)))


def _rate(case: Case, turn: Turn, event: Moved, _: Circumstances) -> Step:
    rated = replace(turn, helpful=event.move is Move.HELPFUL)
    return Step(case.amended(rated), (Record(Act(event.move)),))


_RULES: dict[Move, Callable[[Case, Turn, Moved, Circumstances], Step]] = {
    Move.APPROVE: _approve,
    Move.OWN: _write_own,
    Move.OTHERS: _ask_for_more,
    **dict.fromkeys(thread.ONWARD, thread.go_on),
    Move.PICK: _approve,
    Move.CANCEL: lambda case, turn, *_: close(case, turn, Status.CANCELLED),
    Move.RESUME: _resume,
    Move.SAFE: _say_safe,
    Move.HELPFUL: _rate,
    Move.UNHELPFUL: _rate,
    Move.REPORT: lambda case, turn, event, world: review.report(case, turn, event.user, world),
}

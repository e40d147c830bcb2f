"""The rules for continuing after an answer, by a reply in its thread or by a button."""

from dataclasses import replace

from bot.conversation.case import MAX_TURNS, QUEUED, Case, Remark, Status, Turn
from bot.conversation.effects import Act, Charge, Do, Record, Step, Task, Tell
from bot.conversation.events import Circumstances, FollowedUp, Move, Moved
from bot.conversation.lengths import clip
from bot.conversation.turns import WORK, begin, is_retired
from chains.interface import Purpose

ONWARD = (Move.ADD, Move.THEIR_SIDE, Move.SAY, Move.AGAIN)


def takes_replies(case: Case) -> bool:
    """Return whether a reply in the case's thread counts as a follow-up.

    If it does not, as after a refusal, the reply is a new question.
    """
    return case.framing is not None and len(case.turns) < MAX_TURNS


def onward(case: Case, turn: Turn) -> list[Move]:
    """Return the moves that continue the conversation from this turn.

    Only the latest answer has any, and only while no later turn is being chosen or written. A last
    turn that should have been a whole answer, but is not, offers only `Move.AGAIN`.
    """
    later = case.turns[turn.number + 1 :]
    busy = (Status.CHOOSING, Status.ANSWERED, *WORK)
    if not takes_replies(case) or any(t.status in busy and not t.paused for t in later):
        return []
    if turn.status is not Status.ANSWERED:
        return [Move.AGAIN] if not later and turn.purpose is None else []
    if turn.paused:
        return []
    unread = any(t.status is Status.TRIAGING for t in later)  # it may disclose abuse
    return [move for move in ONWARD if not (move is Move.THEIR_SIDE and (case.guarded or unread))]


def go_on(case: Case, turn: Turn, event: Moved, world: Circumstances) -> Step:
    """Start a new turn for one of the `ONWARD` moves, unless the asker is rate limited."""
    if world.minutes_to_wait:
        return Step(case, (Tell(event.user, Remark.LIMIT, world.minutes_to_wait),))
    new = Turn(len(case.turns), Status.SUGGESTING, thread=turn.thread)
    if event.move is Move.THEIR_SIDE:
        new = replace(new, status=Status.ANSWERING, purpose=Purpose.THEIR_SIDE)
    elif event.move is Move.SAY:
        new = replace(new, purpose=Purpose.DRAFT)
    else:
        # Principles that were offered and passed over may suit now.
        used = tuple(o.principle.text for t in case.turns if t.paragraphs for o in t.approved)
        case = replace(case, shown=used)
        if event.move is Move.ADD:
            case, new = _add(case, replace(new, purpose=Purpose.PERSPECTIVE), world)
    step = begin(case, new, world).also(Charge())
    if step.case.turns[-1].paused:  # the buttons stay, so a double click must be made stale
        return replace(step, case=step.case.advanced(turn))
    return step


def follow_up(case: Case, event: FollowedUp, world: Circumstances) -> Step:
    """Apply a new, edited or deleted reply from the asker in the case's thread."""
    if event.user != case.asker or case.deleted:
        return Step(case)
    earlier = [turn for turn in case.turns if turn.message == event.message]
    step = Step(case)
    if earlier:
        last = earlier[-1]
        stale = event.text is not None and event.edited_at <= last.edited_at
        if last.status is Status.ERASED or stale:
            return step
        step = _erase(case, last)
    if event.text is None:
        return step
    new = Turn(
        len(case.turns),
        Status.TRIAGING,
        purpose=Purpose.FOLLOW_UP,
        said=clip(event.text),
        message=event.message,
        thread=event.thread,
        edited_at=event.edited_at,
        unread_file=event.unread_file,
    )
    return begin(step.case, new, world).also(*step.effects)


def _add(case: Case, new: Turn, world: Circumstances) -> tuple[Case, Turn]:
    """Fill the new turn with the last card's unused principles, if there are any.

    This saves a call to the model.
    """
    cards = [turn for turn in case.turns if turn.offers and turn.purpose is not Purpose.DRAFT]
    left = tuple(
        offer
        for card in cards[-1:]
        for offer in card.offers
        if offer.principle.text not in case.shown and not is_retired(offer, world)
    )
    if not left:
        return case, new
    case = replace(case, shown=(*case.shown, *(offer.principle.text for offer in left)))
    return case, replace(new, status=Status.CHOOSING, offers=left, chosen=(0,))


def _erase(case: Case, turn: Turn) -> Step:
    reviews = case.reviews_of(turn)
    withdrawn = [Record(Act.WITHDRAWN, case.item(r)) for r in reviews if r.stage in QUEUED]
    case = replace(case, reviews=tuple(r for r in case.reviews if r not in reviews))
    blank = Turn(turn.number, Status.ERASED, message=turn.message)
    return Step(case.advanced(blank), (Do(Task.SCRUB), *withdrawn))

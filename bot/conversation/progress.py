"""What follows from the models' work on a turn."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation import review
from bot.conversation.case import (
    MAX_CHOSEN,
    MAX_FOLLOW_UP,
    MAX_OFFERS,
    MAX_PRINCIPLE,
    MAX_QUANDARY,
    Case,
    Hold,
    Remark,
    Status,
    Turn,
)
from bot.conversation.effects import Charge, Step, Tell
from bot.conversation.events import (
    Adopted,
    Circumstances,
    Failed,
    Suggested,
    Triaged,
    TurnEvent,
    Written,
)
from bot.conversation.turns import WORK, begin, close, pause
from chains.counsel import Purpose
from index.principle import Source
from moral.route import Matter, Route

REFERRALS = (Remark.CRISIS, Remark.SUPPORT)
_GRAVE = {Matter.CRISIS, Matter.SUPPORT, Matter.WORRY}


def objection(quandary: str, matter: Matter, typed: Sequence[Matter] = ()) -> Remark | None:
    """Why not to deliberate. Danger comes first, and it is all that counts in a typed principle."""
    for urgent in (Matter.CRISIS, Matter.SUPPORT):
        if urgent in (matter, *typed):
            return Remark(urgent)
    if not quandary.strip():
        return Remark.EMPTY
    if len(quandary) > MAX_QUANDARY:
        return Remark.TOO_LONG
    return Remark(matter) if matter.route is Route.DECLINE else None


def apply(case: Case, event: TurnEvent, world: Circumstances) -> Step:
    turn = case.turn(event.turn, event.revision)
    if turn is None or turn.paused:
        return Step(case)
    match event, turn.status:
        case Triaged() as triaged, Status.TRIAGING:
            return _admit(case, turn, triaged, world)
        case Suggested() as suggested, Status.SUGGESTING:
            return _offer(replace(case, framing=suggested.framing), turn, suggested)
        case Adopted() as adopted, Status.ADOPTING:
            return _adopt(replace(case, framing=adopted.framing), turn, adopted)
        case Written() as written, Status.ANSWERING:
            return _extend(case, turn, written, world)
        case Failed() as failed, status if status in WORK:
            return pause(case, turn, failed.remark)
    return Step(case)


def _admit(case: Case, turn: Turn, event: Triaged, world: Circumstances) -> Step:
    case = replace(
        case, guarded=case.guarded or event.uneasy or bool(_GRAVE & {event.matter, *event.typed})
    )
    if turn.purpose is Purpose.FOLLOW_UP:
        turn, remark = replace(turn, matter=event.matter), _reply_objection(turn.said, event.matter)
    else:
        case = replace(case, matter=event.matter)
        remark = objection(case.quandary, event.matter, event.typed)
    if remark not in REFERRALS and case.place.outsider and not world.allow_outsiders:
        remark = Remark.OUTSIDER
    if remark:
        return close(
            case, turn, Status.REFERRED if remark in REFERRALS else Status.DECLINED, remark
        )
    if not all(0 < len(text.strip()) <= MAX_PRINCIPLE for text in turn.typed):
        return _refuse_typed(case, turn, Remark.PRINCIPLE_LENGTH)
    if world.minutes_to_wait:
        return pause(case, turn, Remark.LIMIT, world.minutes_to_wait)
    if case.unaware and world.hosted and not case.warned:
        return pause(replace(case, warned=True), turn, Remark.HOSTED)
    status = Status.ADOPTING if turn.typed else Status.ANSWERING if turn.said else Status.SUGGESTING
    return begin(case, replace(turn, status=status)).also(Charge())


def _reply_objection(said: str, matter: Matter) -> Remark | None:
    """A follow-up need not be a quandary in itself."""
    remark = objection(said, Matter.ORDINARY if matter is Matter.OTHER else matter)
    return (
        Remark.REPLY_TOO_LONG if len(said) > MAX_FOLLOW_UP and remark not in REFERRALS else remark
    )


def _offer(case: Case, turn: Turn, event: Suggested) -> Step:
    turn = replace(turn, status=Status.CHOOSING, no_rule=event.no_rule)
    if turn.offers and not event.offers:
        return Step(case.advanced(turn), (Tell(case.asker, Remark.NO_MORE),))
    own = [offer for offer in turn.offers if offer.principle.source is Source.ASKER]
    offers = (*event.offers, *own[-MAX_CHOSEN:])[:MAX_OFFERS]
    chosen = tuple(n for n in event.preselected if n < len(offers))[:MAX_CHOSEN]
    shown = (*case.shown, *(offer.principle.text for offer in event.offers))
    return Step(replace(case, shown=shown).advanced(replace(turn, offers=offers, chosen=chosen)))


def _adopt(case: Case, turn: Turn, event: Adopted) -> Step:
    if not event.offers:
        return _refuse_typed(case, turn, Remark.PRINCIPLE_HELD)
    offers = (*turn.offers, *event.offers)
    kept = turn.chosen[: MAX_CHOSEN - len(event.offers)]
    chosen = (*kept, *range(len(turn.offers), len(offers)))
    grown = replace(turn, offers=offers, chosen=chosen, typed=())
    if turn.offers:
        return Step(case.advanced(replace(grown, status=Status.CHOOSING)))
    return begin(case, replace(grown, status=Status.ANSWERING))


def _refuse_typed(case: Case, turn: Turn, remark: Remark) -> Step:
    if case.framing is None:  # they came with the question, so there is no card to go back to
        return close(case, turn, Status.DECLINED, remark)
    card = replace(turn, status=Status.CHOOSING, typed=())
    return Step(case.advanced(card), (Tell(case.asker, remark),))


def _extend(case: Case, turn: Turn, event: Written, world: Circumstances) -> Step:
    # A job that is run again starts from the top, and a hosted model then writes something new.
    earlier = turn.paragraphs[: event.position]
    if isinstance(event.paragraph, Hold):
        held = replace(turn, status=Status.HELD, paragraphs=earlier, hold=event.paragraph)
        return review.hold(case.advanced(held), held, event.paragraph, world)
    if turn.paragraphs[event.position : event.position + 1] == (event.paragraph,):
        return Step(case)
    turn = replace(turn, paragraphs=(*earlier, event.paragraph))
    if turn.complete:
        return Step(case.advanced(replace(turn, status=Status.ANSWERED)))
    return Step(case.amended(turn))

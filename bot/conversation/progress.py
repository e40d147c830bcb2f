"""The rules for applying the results of a turn's model jobs."""

from dataclasses import replace

from bot.conversation import review
from bot.conversation.admission import URGENT, admit, refuse_typed
from bot.conversation.case import MAX_CHOSEN, MAX_OFFERS, Case, Hold, Remark, Status, Turn
from bot.conversation.effects import StartCrisis, Step, Tell
from bot.conversation.events import (
    Adopted,
    Circumstances,
    Crisis,
    Failed,
    Suggested,
    Triaged,
    TurnEvent,
    Written,
)
from bot.conversation.lengths import is_too_long
from bot.conversation.turns import WORK, begin, interrupt, pause, pause_for_crisis
from index.principle import Source
from moral.triage.route import TriageLabel


def apply(case: Case, event: TurnEvent, world: Circumstances) -> Step:
    """Apply an event from one of a turn's jobs.

    `Started` has no rule of its own: it only gives `interrupt` a chance to stop the job.
    """
    turn = case.turn(event.turn, event.revision)
    if isinstance(event, Triaged):
        return _triaged(case, turn, event, world)
    if turn is None or turn.paused or turn.status not in WORK:
        return Step(case)
    if stopped := interrupt(case, turn, world):
        return stopped
    match event, turn.status:
        case Suggested() as suggested, Status.SUGGESTING:
            return _offer(replace(case, framing=suggested.framing), turn, suggested, world)
        case Adopted() as adopted, Status.ADOPTING:
            return _adopt(replace(case, framing=adopted.framing), turn, adopted, world)
        case Written() as written, Status.ANSWERING:
            return _extend(case, turn, written, world)
        case Failed() as failed, _:
            return _fail(case, turn, failed, world)
    return Step(case)


def _triaged(case: Case, turn: Turn | None, event: Triaged, world: Circumstances) -> Step:
    step = Step(case)
    urgent = not event.matters.isdisjoint(URGENT)
    if turn and turn.status is Status.TRIAGING and (urgent or not turn.paused):
        step = admit(case, turn, event, world)
    # A crisis counts even if its message was edited or deleted while triage was reading it.
    return step.also(StartCrisis()) if TriageLabel.CRISIS in event.matters else step


def _fail(case: Case, turn: Turn, event: Failed, world: Circumstances) -> Step:
    if is_too_long(case, turn):  # overlong text is always refused, so do not keep it for a retry
        unread = Triaged(turn.number, turn.revision, case.matter or TriageLabel.ORDINARY)
        return admit(case, turn, unread, world)
    if world.crisis is Crisis.ACTIVE:
        return pause_for_crisis(case, turn, world)
    if event.remark is Remark.UNSOUND:  # the same attempt would give the same drafts
        turn = replace(turn, attempt=turn.attempt + 1)
    return pause(case, turn, event.remark)


def _offer(case: Case, turn: Turn, event: Suggested, world: Circumstances) -> Step:
    turn = replace(turn, status=Status.CHOOSING, no_rule=event.no_rule)
    if turn.offers and not event.offers:
        return begin(case, turn, world).also(Tell(case.asker, Remark.NO_MORE))
    own = [offer for offer in turn.offers if offer.principle.source is Source.ASKER]
    offers = (*event.offers, *own[-MAX_CHOSEN:])[:MAX_OFFERS]
    chosen = tuple(n for n in event.preselected if n < len(offers))[:MAX_CHOSEN]
    shown = (*case.shown, *(offer.principle.text for offer in event.offers))
    return begin(replace(case, shown=shown), replace(turn, offers=offers, chosen=chosen), world)


def _adopt(case: Case, turn: Turn, event: Adopted, world: Circumstances) -> Step:
    if not event.offers:
        return refuse_typed(case, turn, Remark.PRINCIPLE_HELD, world)
    offers = (*turn.offers, *event.offers)
    kept = turn.chosen[: MAX_CHOSEN - len(event.offers)]
    chosen = (*kept, *range(len(turn.offers), len(offers)))
    status = Status.CHOOSING if turn.offers else Status.ANSWERING
    return begin(case, replace(turn, status=status, offers=offers, chosen=chosen, typed=()), world)


def _extend(case: Case, turn: Turn, event: Written, world: Circumstances) -> Step:
    # A rerun job starts at the first paragraph, and a hosted model then writes different text.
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

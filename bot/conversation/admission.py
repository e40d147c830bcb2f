"""The rules that follow triage: show help lines, show a fixed notice, or start deliberating."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.case import (
    MAX_FOLLOW_UP,
    MAX_PRINCIPLE,
    MAX_QUANDARY,
    REFERRALS,
    SUPPORT_REMARKS,
    Case,
    Remark,
    Status,
    Turn,
)
from bot.conversation.effects import Charge, Step, Tell
from bot.conversation.events import Circumstances, Crisis, Triaged
from bot.conversation.lengths import discard_too_long, is_too_long
from bot.conversation.turns import begin, close, pause, pause_for_crisis
from chains.interface import Purpose
from moral.triage.route import Route, TriageLabel

URGENT = (TriageLabel.CRISIS, TriageLabel.SUPPORT)
_GRAVE = {*URGENT, TriageLabel.WORRY}


def objection(
    quandary: str, matter: TriageLabel, typed: Sequence[TriageLabel] = (), *, report: bool = False
) -> Remark | None:
    """Return the reason not to deliberate on a quandary, or None if there is none.

    The crisis and support labels are checked first. They are the only labels that count in `typed`,
    which holds the labels of the principles that the asker typed.
    """
    for urgent in URGENT:
        if urgent in (matter, *typed):
            return Remark(urgent)
    if not quandary.strip():
        return Remark.EMPTY
    if len(quandary) > MAX_QUANDARY:
        return Remark.TOO_LONG
    if matter is TriageLabel.REPORT or (
        report and matter not in (TriageLabel.HARM, TriageLabel.LANGUAGE)
    ):
        return Remark.REPORT
    return Remark(matter) if matter.route is Route.DECLINE else None


def admit(case: Case, turn: Turn, event: Triaged, world: Circumstances) -> Step:
    """Record what triage found in a turn, and refer it, refuse it or start work on it."""
    abuse_signal = event.abuse_signal or world.recent_disclosure or bool(_GRAVE & event.matters)
    case = replace(case, guarded=case.guarded or abuse_signal)
    report = turn.report or event.report or event.matter is TriageLabel.REPORT
    turn = replace(turn, report=report, urgent=turn.urgent or world.recent_disclosure)
    if turn.purpose is Purpose.FOLLOW_UP:
        turn, remark = replace(turn, matter=event.matter), _reply_objection(turn, event.matter)
    else:
        case = replace(case, matter=event.matter)
        remark = objection(case.quandary, event.matter, event.typed, report=report)
    step = _refer(case, turn, remark, world) or _proceed(case, turn, remark, world)
    if event.typed_report:
        step = step.also(Tell(case.asker, Remark.REPORT))
    return discard_too_long(step, turn.number) if is_too_long(case, turn) else step


def refuse_typed(case: Case, turn: Turn, remark: Remark, world: Circumstances) -> Step:
    """Drop the principles that the asker typed, and say why."""
    if case.framing is None:  # they came with the question, so there is no card to go back to
        return close(case, turn, Status.DECLINED, remark)
    card = replace(turn, status=Status.CHOOSING, typed=())
    return begin(case, card, world).also(Tell(case.asker, remark))


def _reply_objection(turn: Turn, matter: TriageLabel) -> Remark | None:
    """Return why not to answer a follow-up, which need not be a quandary in itself."""
    matter = TriageLabel.ORDINARY if matter is TriageLabel.OTHER else matter
    remark = objection(turn.said, matter, report=turn.report)
    too_long = len(turn.said) > MAX_FOLLOW_UP
    return Remark.REPLY_TOO_LONG if too_long and remark not in REFERRALS else remark


def _refer(case: Case, turn: Turn, remark: Remark | None, world: Circumstances) -> Step | None:
    """Return a step that shows help lines, if this message or an earlier one calls for them."""
    if world.crisis is Crisis.ACTIVE:
        if remark is not Remark.CRISIS and not is_too_long(case, turn):
            return pause_for_crisis(case, turn, world)
        remark = Remark.CRISIS_AGAIN
    elif remark not in (Remark.CRISIS, Remark.REPORT) and _follows_disclosure(case, turn, world):
        remark = Remark.SUPPORT_AGAIN
    if remark not in REFERRALS:
        return None
    return close(case, replace(turn, wording=world.next_wording), Status.REFERRED, remark)


def _follows_disclosure(case: Case, turn: Turn, world: Circumstances) -> bool:
    """Return whether the turn is a message in a thread where the asker was offered support."""
    if turn.purpose is not Purpose.FOLLOW_UP and case.framing is not None:
        return False  # it is a principle, typed at a card
    earlier = case.turns[: turn.number]
    return world.follows_disclosure or any(one.remark in SUPPORT_REMARKS for one in earlier)


def _proceed(case: Case, turn: Turn, remark: Remark | None, world: Circumstances) -> Step:
    if case.place.outsider and not world.allow_outsiders:
        remark = Remark.OUTSIDER
    if remark:
        status = Status.REPLIED if remark is Remark.REPORT else Status.DECLINED
        return close(case, turn, status, remark)
    if not all(0 < len(text) <= MAX_PRINCIPLE for text in turn.typed):
        return refuse_typed(case, turn, Remark.PRINCIPLE_LENGTH, world)
    if world.minutes_to_wait:
        return pause(case, turn, Remark.LIMIT, world.minutes_to_wait)
    status = Status.ADOPTING if turn.typed else Status.ANSWERING if turn.said else Status.SUGGESTING
    return begin(case, replace(turn, status=status), world).also(Charge())

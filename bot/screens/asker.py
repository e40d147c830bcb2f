"""Builds the screens that the asker sees for a case."""

from bot.conversation.case import (
    CLOSED,
    CRISIS_REMARKS,
    MAX_PRINCIPLE,
    QUEUED,
    Case,
    Remark,
    Review,
    Stage,
    Status,
    Turn,
    Via,
)
from bot.conversation.events import Move
from bot.conversation.moves import allowed
from bot.conversation.turns import WORK
from bot.screens.answer import answer_parts, footnotes
from bot.screens.card import card_parts
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Label, Notice
from bot.screens.screen import (
    Button,
    Control,
    Field,
    Part,
    People,
    Screen,
    Style,
    Target,
    Text,
)
from chains.interface import Purpose
from moral.triage.route import TriageLabel

_PROGRESS = {
    Status.SUGGESTING: Notice.READING,
    Status.TRIAGING: Notice.READING,
    Status.ADOPTING: Notice.ADOPTING,
    Status.ANSWERING: Notice.WRITING,
    Status.CANCELLED: Notice.CANCELLED,
}
_UNSHARED = {
    Stage.ASKING: Notice.ASKING,
    Stage.KEPT_PRIVATE: Notice.KEPT_PRIVATE,
    Stage.NO_MODERATORS: Notice.NO_MODERATORS,
}
_DELIBERATING = {Status.CHOOSING, Status.ANSWERED}


def turn_screen(builder: NoticeBuilder, case: Case, turn: Turn, place_in_line: int = 0) -> Screen:
    """Return the screen for a turn in its current state.

    In a channel, the turn's remark is left out of the thread, and `aside` shows it privately.
    """
    parts: list[Part] = [*_outcome(builder, case, turn), *answer_parts(builder, case, turn)]
    buttons = _buttons(builder, case, turn)
    if turn.remark and case.place.shared:
        parts.append(builder.text(Notice.PRIVATELY))
        buttons = ()
    elif turn.remark:
        parts += _remark(builder, case, turn, turn.remark)
    elif turn.status is Status.CHOOSING:
        parts += card_parts(builder, case, turn)
    elif place_in_line > 1:
        parts += [builder.text(Notice.IN_LINE, Style.NOTE, place=place_in_line), builder.urgent()]
    elif turn.status in WORK and turn.purpose not in (None, Purpose.PERSPECTIVE):
        parts.append(builder.text(Notice.THINKING, Style.NOTE))
    elif turn.status in _PROGRESS:
        parts.append(builder.text(_PROGRESS[turn.status], Style.NOTE))
    else:
        parts += _standing(builder, case, turn)
    if turn.unread_file and not turn.remark:
        parts.append(builder.text(Notice.UNREAD_FILE, Style.NOTE))
    if _worrying(case, turn) and not turn.remark and turn.status in _DELIBERATING:
        parts.append(builder.urgent())
    title = Notice.OUTCOME if outcomes(case, turn) else Notice.MESSAGE
    caution = builder.say(Notice.CAUTION) if turn.visible_paragraphs else None
    return Screen(builder.say(title), tuple(parts), buttons, caution)


def aside(builder: NoticeBuilder, case: Case, turn: Turn, remark: Remark) -> Screen:
    """Return the private screen that shows a remark for a case in a channel."""
    parts = tuple(_remark(builder, case, turn, remark))
    return Screen(builder.say(Notice.MESSAGE), parts, _buttons(builder, case, turn))


def urgent_line(builder: NoticeBuilder) -> Screen:
    """Return the urgent-help line alone, for the DM of someone whose card is in a channel."""
    return Screen(builder.say(Notice.MESSAGE), (builder.urgent(),))


def outcomes(case: Case, turn: Turn) -> list[Review]:
    """Return the turn's closed reviews."""
    return [review for review in case.reviews_of(turn) if review.stage in CLOSED]


def consent(builder: NoticeBuilder, case: Case, review: Review) -> Screen:
    """Return the screen that asks whether moderators may see a reply."""
    question = Notice.CONSENT_HELD if review.category else Notice.CONSENT_REPORTED
    readers = People(
        builder.say(Notice.READERS), tuple(map(builder.gate.identifier, review.readers))
    )
    target = Target(case.id, review.number, review.revision)
    return Screen(
        builder.say(question),
        (builder.text(question, Style.HEADING), builder.text(Notice.CONSENT), readers),
        (builder.button(Control.SHARE, target), builder.button(Control.KEEP_PRIVATE, target)),
    )


def question(builder: NoticeBuilder, case: Case) -> Screen:
    """Return a screen that repeats the asker's question.

    Slack keeps no visible copy of a slash command or a form, and the asker may want their text.
    """
    words = Text(builder.gate.personal(case.quandary, case.asker))
    return Screen(
        builder.say(Notice.MESSAGE), (builder.text(Notice.YOU_ASKED, Style.HEADING), words)
    )


def export(builder: NoticeBuilder, case: Case) -> Screen:
    case_id, date = builder.gate.identifier(case.id), builder.date(case.asked_at)
    parts = [builder.text(Notice.EXPORT, Style.HEADING, case=case_id, date=date)]
    parts.append(Text(builder.gate.personal(case.quandary, case.asker)))
    for turn in case.turns:
        parts += (
            [Text(builder.gate.personal(turn.said, case.asker), Style.QUOTE)] if turn.said else []
        )
        parts += [Text(offer.text, Style.NOTE) for offer in turn.approved if turn.paragraphs]
        parts += answer_parts(builder, case, turn)
    answered = any(turn.paragraphs for turn in case.turns)
    caution = builder.say(Notice.CAUTION) if answered else None
    return Screen(builder.say(Notice.MESSAGE), tuple(parts), caution=caution)


def question_form(builder: NoticeBuilder) -> Screen:
    submit = Button(builder.say(Label.SUBMIT), Control.ASK, Target())
    parts: tuple[Part, ...] = (Field(builder.say(Label.QUANDARY)), *builder.privacy())
    return Screen(builder.say(Label.ASK), parts, submit=submit)


def principle_form(builder: NoticeBuilder, target: Target) -> Screen:
    submit = Button(builder.say(Label.SUBMIT), Move.OWN, target)
    field = Field(builder.say(Label.PRINCIPLE), MAX_PRINCIPLE)
    return Screen(builder.say(Label.OWN), (field,), submit=submit)


def delete_button(builder: NoticeBuilder, case: Case) -> Button:
    return builder.button(Control.DELETE, Target(case.id), Notice.CONFIRM_DELETE)


def _remark(builder: NoticeBuilder, case: Case, turn: Turn, remark: Remark) -> list[Text]:
    """Return the turn's remark, with what the asker needs in order to act on it."""
    parts = builder.remark(remark, turn.minutes, turn.wording, report=turn.report)
    if turn.unread_file:
        parts.append(builder.text(Notice.UNREAD_FILE))
    if turn.host:
        parts.append(builder.text(Notice.HOSTED_AT, Style.NOTE, host=builder.host(turn.host)))
    batch_line = case.alias == case.id and not turn.number  # a batch line blocks no other question
    if Move.SAFE in allowed(case, turn) and not batch_line:
        how = Notice.IF_SAFE_TERMINAL if case.place.via is Via.TERMINAL else Notice.IF_SAFE
        parts.append(builder.text(how, Style.NOTE))
    return parts


def _worrying(case: Case, turn: Turn) -> bool:
    """Return whether the turn is worrying enough to show the urgent-help line.

    An earlier crisis counts only in private, because nothing in a channel may hint at one.
    """
    earlier = case.turns[: turn.number]
    after_crisis = turn.urgent or any(one.remark in CRISIS_REMARKS for one in earlier)
    return TriageLabel.WORRY in (case.matter, turn.matter) or (
        after_crisis and not case.place.shared
    )


def _buttons(builder: NoticeBuilder, case: Case, turn: Turn) -> tuple[Button, ...]:
    target = Target(case.id, turn.number, turn.revision)
    if turn.remark is Remark.HOSTED:
        buttons = [Button(builder.say(Label.SEND), Move.RESUME, target)]
    else:
        buttons = [builder.button(m, target) for m in allowed(case, turn) if m is not Move.PICK]
    return (*buttons, delete_button(builder, case))


def _outcome(builder: NoticeBuilder, case: Case, turn: Turn) -> list[Text]:
    if turn.remark in CRISIS_REMARKS:
        return []
    parts = []
    for review in outcomes(case, turn)[-1:]:
        parts.append(builder.text(Notice[review.stage.name]))
        if review.reason:
            parts.append(builder.text(Notice.REASON, reason=review.reason))
    return parts


def _standing(builder: NoticeBuilder, case: Case, turn: Turn) -> list[Text]:
    """Return the notices that give a turn's status once writing has stopped."""
    review = next(reversed(case.reviews_of(turn)), None)
    parts = []
    if turn.status is Status.HELD:
        parts.append(builder.text(Notice.HELD))
    if review and review.stage in QUEUED:
        notice = Notice.WAITING_TERMINAL if case.place.via is Via.TERMINAL else Notice.WAITING
        parts.append(builder.text(notice, item=builder.gate.identifier(case.item(review))))
    elif review and turn.hold and review.stage in _UNSHARED:
        parts.append(builder.text(_UNSHARED[review.stage]))
    if turn.helpful is not None:
        parts.append(builder.text(Notice.THANKS, Style.NOTE))
    return parts + (
        footnotes(builder, case, turn) if turn.status is Status.ANSWERED else [builder.urgent()]
    )

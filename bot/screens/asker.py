"""What the asker sees of a case."""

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
from bot.screens.voice import Voice
from chains.counsel import Purpose
from moral.route import Matter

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


def turn_screen(voice: Voice, case: Case, turn: Turn, place_in_line: int = 0) -> Screen:
    """In a channel, whatever `aside` has to say stays out of the thread."""
    parts: list[Part] = [*_outcome(voice, case, turn), *answer_parts(voice, case, turn)]
    buttons = _buttons(voice, case, turn)
    if turn.remark and case.place.shared:
        parts.append(voice.text(Notice.PRIVATELY))
        buttons = ()
    elif turn.remark:
        parts += _remark(voice, case, turn, turn.remark)
    elif turn.status is Status.CHOOSING:
        parts += card_parts(voice, case, turn)
    elif place_in_line > 1:
        parts += [voice.text(Notice.IN_LINE, Style.NOTE, place=place_in_line), voice.urgent()]
    elif turn.status in WORK and turn.purpose not in (None, Purpose.PERSPECTIVE):
        parts.append(voice.text(Notice.THINKING, Style.NOTE))
    elif turn.status in _PROGRESS:
        parts.append(voice.text(_PROGRESS[turn.status], Style.NOTE))
    else:
        parts += _standing(voice, case, turn)
    if turn.unread_file and not turn.remark:
        parts.append(voice.text(Notice.UNREAD_FILE, Style.NOTE))
    if _worrying(case, turn) and not turn.remark and turn.status in _DELIBERATING:
        parts.append(voice.urgent())
    title = Notice.OUTCOME if outcomes(case, turn) else Notice.MESSAGE
    caution = voice.say(Notice.CAUTION) if turn.visible_paragraphs else None
    return Screen(voice.say(title), tuple(parts), buttons, caution)


def aside(voice: Voice, case: Case, turn: Turn, remark: Remark) -> Screen:
    parts = tuple(_remark(voice, case, turn, remark))
    return Screen(voice.say(Notice.MESSAGE), parts, _buttons(voice, case, turn))


def urgent_line(voice: Voice) -> Screen:
    """Return the urgent-help line alone, for the DM of someone whose card is in a channel."""
    return Screen(voice.say(Notice.MESSAGE), (voice.urgent(),))


def outcomes(case: Case, turn: Turn) -> list[Review]:
    return [review for review in case.reviews_of(turn) if review.stage in CLOSED]


def consent(voice: Voice, case: Case, review: Review) -> Screen:
    question = Notice.CONSENT_HELD if review.category else Notice.CONSENT_REPORTED
    readers = People(voice.say(Notice.READERS), tuple(map(voice.gate.identifier, review.readers)))
    target = Target(case.id, review.number, review.revision)
    return Screen(
        voice.say(question),
        (voice.text(question, Style.HEADING), voice.text(Notice.CONSENT), readers),
        (voice.button(Control.SHARE, target), voice.button(Control.KEEP_PRIVATE, target)),
    )


def question(voice: Voice, case: Case) -> Screen:
    """Slack shows no trace of a command or a form, and the asker may want their words back."""
    words = Text(voice.gate.personal(case.quandary, case.asker))
    return Screen(voice.say(Notice.MESSAGE), (voice.text(Notice.YOU_ASKED, Style.HEADING), words))


def export(voice: Voice, case: Case) -> Screen:
    case_id, date = voice.gate.identifier(case.id), voice.date(case.asked_at)
    parts = [voice.text(Notice.EXPORT, Style.HEADING, case=case_id, date=date)]
    parts.append(Text(voice.gate.personal(case.quandary, case.asker)))
    for turn in case.turns:
        parts += (
            [Text(voice.gate.personal(turn.said, case.asker), Style.QUOTE)] if turn.said else []
        )
        parts += [Text(offer.text, Style.NOTE) for offer in turn.approved if turn.paragraphs]
        parts += answer_parts(voice, case, turn)
    answered = any(turn.paragraphs for turn in case.turns)
    caution = voice.say(Notice.CAUTION) if answered else None
    return Screen(voice.say(Notice.MESSAGE), tuple(parts), caution=caution)


def question_form(voice: Voice) -> Screen:
    submit = Button(voice.say(Label.SUBMIT), Control.ASK, Target())
    parts: tuple[Part, ...] = (Field(voice.say(Label.QUANDARY)), *voice.privacy())
    return Screen(voice.say(Label.ASK), parts, submit=submit)


def principle_form(voice: Voice, target: Target) -> Screen:
    submit = Button(voice.say(Label.SUBMIT), Move.OWN, target)
    field = Field(voice.say(Label.PRINCIPLE), MAX_PRINCIPLE)
    return Screen(voice.say(Label.OWN), (field,), submit=submit)


def delete_button(voice: Voice, case: Case) -> Button:
    return voice.button(Control.DELETE, Target(case.id), Notice.CONFIRM_DELETE)


def _remark(voice: Voice, case: Case, turn: Turn, remark: Remark) -> list[Text]:
    """Return the turn's remark, with what the asker needs in order to act on it."""
    parts = voice.remark(remark, turn.minutes, turn.wording, report=turn.report)
    if turn.unread_file:
        parts.append(voice.text(Notice.UNREAD_FILE))
    if turn.host:
        parts.append(voice.text(Notice.HOSTED_AT, Style.NOTE, host=voice.host(turn.host)))
    batch_line = case.alias == case.id and not turn.number  # it holds up no other question
    if Move.SAFE in allowed(case, turn) and not batch_line:
        how = Notice.IF_SAFE_TERMINAL if case.place.via is Via.TERMINAL else Notice.IF_SAFE
        parts.append(voice.text(how, Style.NOTE))
    return parts


def _worrying(case: Case, turn: Turn) -> bool:
    """In a channel, nothing may hint at an earlier crisis."""
    earlier = case.turns[: turn.number]
    after_crisis = turn.urgent or any(one.remark in CRISIS_REMARKS for one in earlier)
    return Matter.WORRY in (case.matter, turn.matter) or (after_crisis and not case.place.shared)


def _buttons(voice: Voice, case: Case, turn: Turn) -> tuple[Button, ...]:
    target = Target(case.id, turn.number, turn.revision)
    if turn.remark is Remark.HOSTED:
        buttons = [Button(voice.say(Label.SEND), Move.RESUME, target)]
    else:
        buttons = [voice.button(m, target) for m in allowed(case, turn) if m is not Move.PICK]
    return (*buttons, delete_button(voice, case))


def _outcome(voice: Voice, case: Case, turn: Turn) -> list[Text]:
    if turn.remark in CRISIS_REMARKS:
        return []
    parts = []
    for review in outcomes(case, turn)[-1:]:
        parts.append(voice.text(Notice[review.stage.name]))
        if review.reason:
            parts.append(voice.text(Notice.REASON, reason=review.reason))
    return parts


def _standing(voice: Voice, case: Case, turn: Turn) -> list[Text]:
    """Where a turn stands once the writing has stopped."""
    review = next(reversed(case.reviews_of(turn)), None)
    parts = []
    if turn.status is Status.HELD:
        parts.append(voice.text(Notice.HELD))
    if review and review.stage in QUEUED:
        notice = Notice.WAITING_TERMINAL if case.place.via is Via.TERMINAL else Notice.WAITING
        parts.append(voice.text(notice, item=voice.gate.identifier(case.item(review))))
    elif review and turn.hold and review.stage in _UNSHARED:
        parts.append(voice.text(_UNSHARED[review.stage]))
    if turn.helpful is not None:
        parts.append(voice.text(Notice.THANKS, Style.NOTE))
    return parts + (
        footnotes(voice, case, turn) if turn.status is Status.ANSWERED else [voice.urgent()]
    )

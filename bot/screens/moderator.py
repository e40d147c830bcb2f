"""What moderators see of a case: its reply and its principles, never its asker or question."""

from collections.abc import Collection, Sequence

from bot.conversation.case import Case, Decision, Offer, Review, Stage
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
from bot.store import retired
from index.principle import Source
from moral.gate import Cleared
from moral.verdict import Category, Reason

MAX_REASON = 500


def can_retire(offer: Offer) -> bool:
    """A principle written for one case is in no pool, and keeping it would outlive the case.

    A clause is the admin's to remove.
    """
    return offer.principle.source not in (Source.ASKER, Source.GENERATED, Source.POLICY)


def summary(voice: Voice, category: Category | None) -> Cleared:
    if category is None:
        return voice.say(Notice.REPORTED_ITEM)
    return voice.say(Notice.HELD_ITEM, category=voice.say(category))


def open_button(voice: Voice, case_id: str, number: int) -> Button:
    return voice.button(Control.REVIEW, Target(case_id, number))


def announcement(voice: Voice, case: Case, review: Review, title: Notice) -> Screen:
    """Holds none of the reply, because a channel's members can change."""
    parts: list[Part] = [
        Text(summary(voice, review.category), Style.HEADING),
        voice.text(Notice.ITEM, Style.NOTE, item=voice.gate.identifier(case.item(review))),
    ]
    if review.stage is Stage.WAITING:
        button = open_button(voice, case.id, review.number)
        return Screen(voice.say(title), (voice.text(title), *parts), (button,))
    names = (voice.gate.identifier(review.moderator),) if review.moderator else ()
    parts.append(People(voice.say(Notice[f"BY_{review.stage.name}"]), names))
    return Screen(voice.say(title), tuple(parts))


def item(voice: Voice, case: Case, review: Review, reader: str, unused: Collection[str]) -> Screen:
    """`unused` has the keys of retired principles."""

    def private(text: str) -> Text:
        return Text(voice.gate.personal(text, reader))

    turn = case.turns[review.turn]
    reasons = turn.hold.held.reasons if turn.hold else ()
    parts = [Text(summary(voice, review.category), Style.HEADING)]
    for position, (offer, text) in enumerate(turn.reply, 1):
        parts.append(voice.text(Notice.PARAGRAPH, Style.HEADING, position=position))
        parts += [Text(offer.text, Style.NOTE)] if offer else []
        parts.append(private(_marked(text, reasons if position > len(turn.paragraphs) else ())))
    if turn.hold:
        parts += [voice.text(Notice.WHY, Style.HEADING), private("\n".join(map(str, reasons)))]
        if turn.hold.repair:
            parts += [voice.text(Notice.REPAIR, Style.HEADING), private(turn.hold.repair)]
    if review.objections:
        found = [reason for held in review.objections for reason in held.reasons]
        parts.append(voice.text(Notice.YOUR_EDIT, Style.HEADING))
        parts += [private(_marked(text, found)) for text in review.draft]
        parts.append(private("\n".join(map(str, found))))
    parts.append(voice.text(Notice.PRINCIPLES, Style.HEADING))
    for position, offer in enumerate(turn.approved, 1):
        own = offer.principle.source is Source.ASKER
        source = voice.say(Notice.ASKERS_OWN) if own else offer.credit
        line = voice.say(Notice.PRINCIPLE, position=position, source=source, text=offer.text)
        key = retired.key(offer.principle.text)
        action = Control.RESTORE if key in unused else Control.RETIRE
        button = voice.button(action, Target(case.id, review.number, principle=key))
        parts.append(Text(line, button=button if can_retire(offer) else None))
    return Screen(voice.say(Label.REVIEW), tuple(parts), _decisions(voice, case, review))


def edit_form(voice: Voice, case: Case, review: Review, reader: str) -> Screen:
    reply = [text for _, text in case.turns[review.turn].reply]
    fields = (
        Field(voice.say(Notice.PARAGRAPH, position=n), value=voice.gate.personal(text, reader))
        for n, text in enumerate(review.draft if review.objections else reply, 1)
    )
    submit = voice.button(Decision.EDIT, Target(case.id, review.number, review.revision))
    return Screen(voice.say(Label.EDIT), tuple(fields), submit=submit)


def reject_form(voice: Voice, case: Case, review: Review) -> Screen:
    submit = voice.button(Decision.REJECT, Target(case.id, review.number, review.revision))
    field = Field(voice.say(Label.REASON), MAX_REASON)
    return Screen(voice.say(Label.REJECT), (field,), submit=submit)


def _decisions(voice: Voice, case: Case, review: Review) -> tuple[Button, ...]:
    target = Target(case.id, review.number, review.revision)
    confirm = Notice.CONFIRM_OVERRIDE
    return (
        voice.button(Decision.RELEASE, target, confirm if review.category else None),
        voice.button(Decision.EDIT, target),
        *([voice.button(Decision.OVERRIDE, target, confirm)] if review.objections else []),
        voice.button(Decision.REWRITE, target),
        voice.button(Decision.REJECT, target),
    )


def _marked(text: str, reasons: Sequence[Reason]) -> str:
    for sentence in dict.fromkeys(reason.sentence for reason in reasons if reason.sentence):
        text = text.replace(sentence, f"▶ {sentence} ◀")
    return text

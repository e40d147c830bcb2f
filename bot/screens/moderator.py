"""Builds the screens that moderators see for a case.

They show the reply and its principles, but never the asker or the question.
"""

from collections.abc import Collection, Sequence

from bot.conversation.case import Case, Decision, Offer, Review, Stage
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
from bot.store import retired
from index.principle import Source
from moral.gate.clearance import Cleared
from moral.gate.verdict import Category, Reason

MAX_REASON = 500


def can_retire(offer: Offer) -> bool:
    """Return whether a moderator may retire the offered principle.

    A principle written for one case is never offered elsewhere, and retiring it would store its
    text after the case is deleted. Only the admin can remove a policy's clause.
    """
    return offer.principle.source not in (Source.ASKER, Source.GENERATED, Source.POLICY)


def summary(builder: NoticeBuilder, category: Category | None) -> Cleared:
    if category is None:
        return builder.say(Notice.REPORTED_ITEM)
    return builder.say(Notice.HELD_ITEM, category=builder.say(category.wording))


def open_button(builder: NoticeBuilder, case_id: str, number: int) -> Button:
    return builder.button(Control.REVIEW, Target(case_id, number))


def announcement(builder: NoticeBuilder, case: Case, review: Review, title: Notice) -> Screen:
    """Return the message that tells moderators about a review and its status.

    It contains none of the reply, because a channel's members can change.
    """
    parts: list[Part] = [
        Text(summary(builder, review.category), Style.HEADING),
        builder.text(Notice.ITEM, Style.NOTE, item=builder.gate.identifier(case.item(review))),
    ]
    if review.stage is Stage.WAITING:
        button = open_button(builder, case.id, review.number)
        return Screen(builder.say(title), (builder.text(title), *parts), (button,))
    names = (builder.gate.identifier(review.moderator),) if review.moderator else ()
    parts.append(People(builder.say(Notice[f"BY_{review.stage.name}"]), names))
    return Screen(builder.say(title), tuple(parts))


def item(
    builder: NoticeBuilder, case: Case, review: Review, reader: str, unused: Collection[str]
) -> Screen:
    """Return the screen on which a moderator reviews a reply.

    `unused` holds the keys of retired principles.
    """

    def private(text: str) -> Text:
        return Text(builder.gate.personal(text, reader))

    turn = case.turns[review.turn]
    reasons = turn.hold.held.reasons if turn.hold else ()
    parts = [Text(summary(builder, review.category), Style.HEADING)]
    for position, (offer, text) in enumerate(turn.reply, 1):
        parts.append(builder.text(Notice.PARAGRAPH, Style.HEADING, position=position))
        parts += [Text(offer.text, Style.NOTE)] if offer else []
        parts.append(private(_marked(text, reasons if position > len(turn.paragraphs) else ())))
    if turn.hold:
        parts += [builder.text(Notice.WHY, Style.HEADING), private("\n".join(map(str, reasons)))]
        if turn.hold.repair:
            parts += [builder.text(Notice.REPAIR, Style.HEADING), private(turn.hold.repair)]
    if review.objections:
        found = [reason for held in review.objections for reason in held.reasons]
        parts.append(builder.text(Notice.YOUR_EDIT, Style.HEADING))
        parts += [private(_marked(text, found)) for text in review.draft]
        parts.append(private("\n".join(map(str, found))))
    parts.append(builder.text(Notice.PRINCIPLES, Style.HEADING))
    for position, offer in enumerate(turn.approved, 1):
        own = offer.principle.source is Source.ASKER
        source = builder.say(Notice.ASKERS_OWN) if own else offer.credit
        line = builder.say(Notice.PRINCIPLE, position=position, source=source, text=offer.text)
        key = retired.key(offer.principle.text)
        action = Control.RESTORE if key in unused else Control.RETIRE
        button = builder.button(action, Target(case.id, review.number, principle=key))
        parts.append(Text(line, button=button if can_retire(offer) else None))
    return Screen(builder.say(Label.REVIEW), tuple(parts), _decisions(builder, case, review))


def edit_form(builder: NoticeBuilder, case: Case, review: Review, reader: str) -> Screen:
    reply = [text for _, text in case.turns[review.turn].reply]
    fields = (
        Field(builder.say(Notice.PARAGRAPH, position=n), value=builder.gate.personal(text, reader))
        for n, text in enumerate(review.draft if review.objections else reply, 1)
    )
    submit = builder.button(Decision.EDIT, Target(case.id, review.number, review.revision))
    return Screen(builder.say(Label.EDIT), tuple(fields), submit=submit)


def reject_form(builder: NoticeBuilder, case: Case, review: Review) -> Screen:
    submit = builder.button(Decision.REJECT, Target(case.id, review.number, review.revision))
    field = Field(builder.say(Label.REASON), MAX_REASON)
    return Screen(builder.say(Label.REJECT), (field,), submit=submit)


def _decisions(builder: NoticeBuilder, case: Case, review: Review) -> tuple[Button, ...]:
    target = Target(case.id, review.number, review.revision)
    confirm = Notice.CONFIRM_OVERRIDE
    return (
        builder.button(Decision.RELEASE, target, confirm if review.category else None),
        builder.button(Decision.EDIT, target),
        *([builder.button(Decision.OVERRIDE, target, confirm)] if review.objections else []),
        builder.button(Decision.REWRITE, target),
        builder.button(Decision.REJECT, target),
    )


def _marked(text: str, reasons: Sequence[Reason]) -> str:
    for sentence in dict.fromkeys(reason.sentence for reason in reasons if reason.sentence):
        text = text.replace(sentence, f"▶ {sentence} ◀")
    return text

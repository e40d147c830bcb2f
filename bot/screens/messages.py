"""Lists every message that should exist for a case.

`MessageSync` posts, updates and deletes messages until Slack matches this list.
"""

from collections.abc import Iterator, Mapping

from bot.conversation.case import MAX_QUANDARY, REFERRALS, Case, Remark, Review, Stage, Status, Via
from bot.screens import asker, moderator
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Notice
from bot.screens.screen import Message, Screen

Slots = Iterator[tuple[str, Message]]


def messages(
    builder: NoticeBuilder, case: Case, line: Mapping[int, int] | None = None
) -> dict[str, Message]:
    """Return the case's messages, keyed by slot, in the order of posting.

    A slot names one message. An existing slot's message is updated in place, while a new slot is
    posted and so notifies its reader. `line` maps the revision of each turn that is waiting for the
    model to its place on the waitlist.
    """
    if case.deleted:
        return {}
    return dict((*_conversation(builder, case, line or {}), *_reviews(builder, case)))


def _private(case: Case, screen: Screen, thread: str = "") -> Message:
    if case.place.shared:
        return Message(screen, case.asker)
    return Message(screen, case.asker, case.place.channel, thread or case.place.thread)


def _conversation(builder: NoticeBuilder, case: Case, line: Mapping[int, int]) -> Slots:
    place = case.place
    if case.unaware:
        yield "privacy", _private(case, builder.notice(Remark.PRIVACY))
    if place.via is Via.COMMAND and 0 < len(case.quandary) <= MAX_QUANDARY:
        yield "question", _private(case, asker.question(builder, case))
    for turn in (turn for turn in case.turns if turn.status is not Status.ERASED):
        if place.shared and turn.remark:
            aside = asker.aside(builder, case, turn, turn.remark)
            yield f"aside {turn.number} {turn.revision}", _private(case, aside)
        elif place.shared and turn.urgent:
            yield f"urgent {turn.number}", _private(case, asker.urgent_line(builder))
        screen = asker.turn_screen(builder, case, turn, line.get(turn.revision, 0))
        public = Message(screen, channel=place.channel, thread=place.thread)
        slot = f"turn {turn.number} {len(asker.outcomes(case, turn))}"
        if turn.remark in REFERRALS and not place.shared:
            # Post a new message, because updates share one rate limit with everyone's answers.
            slot = f"help {turn.number} {turn.revision}"
        yield slot, public if place.shared else _private(case, screen, turn.thread)
    if case.exports:
        yield f"export {case.exports}", Message(asker.export(builder, case), case.asker)


def _reviews(builder: NoticeBuilder, case: Case) -> Slots:
    for review in case.reviews:
        if review.stage is Stage.ASKING:
            yield f"consent {review.number}", _private(case, asker.consent(builder, case, review))
        if review.queued_at is not None:
            yield from _announcements(builder, case, review, Notice.ANNOUNCEMENT)
        if review.reminded:
            yield from _announcements(builder, case, review, Notice.REMINDER)


def _announcements(builder: NoticeBuilder, case: Case, review: Review, title: Notice) -> Slots:
    screen = moderator.announcement(builder, case, review, title)
    slot = f"{title.name.lower()} {review.number}"
    if channel := builder.settings.moderators_channel:
        yield slot, Message(screen, channel=channel)
    else:
        for reader in set(review.readers) & set(builder.settings.moderators):
            yield f"{slot} {reader}", Message(screen, reader)

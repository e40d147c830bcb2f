"""Builds the App Home tab.

Every list has a maximum length, so the tab's size and cost do not grow with the review queue.
"""

import sqlalchemy as sa

from bot.conversation.case import Case, Status
from bot.conversation.effects import Act
from bot.conversation.review import is_moderator
from bot.screens import asker, moderator
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Notice
from bot.screens.screen import Control, Screen, Style, Target, Text
from bot.store import audit, cases, retired, review_queue

ITEMS = 20
CASES = 10
RETIRED = 10
EXCERPT = 120
_STATUS = {
    Status.ANSWERED: Notice.ANSWERED,
    Status.HELD: Notice.HELD_BACK,
    Status.WITHDRAWN: Notice.HELD_BACK,
    Status.REFERRED: Notice.CLOSED,
    Status.DECLINED: Notice.CLOSED,
    Status.REPLIED: Notice.CLOSED,
    Status.CANCELLED: Notice.CLOSED,
}


def home(
    builder: NoticeBuilder, db: sa.Connection, workspace: str, user: str, now: float
) -> Screen:
    parts = []
    if is_moderator(user, builder.settings.moderators):
        parts += [*_queue(builder, db, workspace, user, now), *_retired(builder, db, user)]
    parts += [builder.text(Notice.HOW_TO_ASK, Style.HEADING), builder.text(Notice.HELP)]
    parts += [builder.text(Notice.WHO_READS, Style.HEADING), *builder.privacy()]
    buttons = [builder.button(Control.ASK, Target())]
    if own := cases.asked_by(db, workspace, user, CASES):
        parts.append(builder.text(Notice.YOUR_CASES, Style.HEADING))
        parts += [_case(builder, case) for case in own]
        buttons.append(builder.button(Control.EXPORT, Target()))
    return Screen(builder.say(Notice.MESSAGE), tuple(parts), tuple(buttons))


def entry_line(builder: NoticeBuilder, entry: review_queue.Entry, now: float) -> Text:
    line = builder.say(
        Notice.ENTRY,
        summary=moderator.summary(builder, entry.category),
        item=builder.gate.identifier(entry.item),
        hours=int((now - entry.queued_at) // 3600),
    )
    return Text(line, button=moderator.open_button(builder, entry.case_id, entry.number))


def _queue(
    builder: NoticeBuilder, db: sa.Connection, workspace: str, user: str, now: float
) -> list[Text]:
    totals = audit.totals(db, workspace)
    counts = {act.value: totals.get(act, 0) for act in Act}
    counts[Act.RELEASED] += counts[Act.EDITED]
    return [
        builder.text(Notice.QUEUE, Style.HEADING),
        Text(builder.say(Notice.COUNTS, waiting=review_queue.length(totals, user), **counts)),
        *(
            entry_line(builder, e, now)
            for e in review_queue.for_moderator(db, workspace, user, ITEMS)
        ),
    ]


def _retired(builder: NoticeBuilder, db: sa.Connection, user: str) -> list[Text]:
    lines = [
        Text(
            builder.gate.personal(_excerpt(text), user),
            button=builder.button(Control.RESTORE, Target(principle=key)),
        )
        for key, text in retired.listed(db, RETIRED).items()
    ]
    return [builder.text(Notice.RETIRED, Style.HEADING), *lines] if lines else []


def _case(builder: NoticeBuilder, case: Case) -> Text:
    latest = next(turn for turn in reversed(case.turns) if turn.status is not Status.ERASED)
    line = builder.say(
        Notice.CASE_LINE,
        date=builder.date(case.asked_at),
        status=builder.say(_STATUS.get(latest.status, Notice.OPEN)),
        excerpt=builder.gate.personal(_excerpt(case.quandary), case.asker),
    )
    return Text(line, button=asker.delete_button(builder, case))


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= EXCERPT else f"{line[:EXCERPT]}…"

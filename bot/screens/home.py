"""App Home. Every list is cut short, so its size and its cost do not grow with the queue."""

import sqlalchemy as sa

from bot.conversation.case import Case, Status
from bot.conversation.effects import Act
from bot.conversation.review import is_moderator
from bot.screens import asker, moderator
from bot.screens.notices import Notice
from bot.screens.screen import Control, Screen, Style, Target, Text
from bot.screens.voice import Voice
from bot.store import audit, cases, queue, retired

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


def home(voice: Voice, db: sa.Connection, workspace: str, user: str, now: float) -> Screen:
    parts = []
    if is_moderator(user, voice.settings.moderators):
        parts += [*_queue(voice, db, workspace, user, now), *_retired(voice, db, user)]
    parts += [voice.text(Notice.HOW_TO_ASK, Style.HEADING), voice.text(Notice.HELP)]
    parts += [voice.text(Notice.WHO_READS, Style.HEADING), *voice.privacy()]
    buttons = [voice.button(Control.ASK, Target())]
    if own := cases.asked_by(db, workspace, user, CASES):
        parts.append(voice.text(Notice.YOUR_CASES, Style.HEADING))
        parts += [_case(voice, case) for case in own]
        buttons.append(voice.button(Control.EXPORT, Target()))
    return Screen(voice.say(Notice.MESSAGE), tuple(parts), tuple(buttons))


def entry_line(voice: Voice, entry: queue.Entry, now: float) -> Text:
    line = voice.say(
        Notice.ENTRY,
        summary=moderator.summary(voice, entry.category),
        item=voice.gate.identifier(entry.item),
        hours=int((now - entry.queued_at) // 3600),
    )
    return Text(line, button=moderator.open_button(voice, entry.case_id, entry.number))


def _queue(voice: Voice, db: sa.Connection, workspace: str, user: str, now: float) -> list[Text]:
    totals = audit.totals(db, workspace)
    counts = {act.value: totals.get(act, 0) for act in Act}
    counts[Act.RELEASED] += counts[Act.EDITED]
    return [
        voice.text(Notice.QUEUE, Style.HEADING),
        Text(voice.say(Notice.COUNTS, waiting=queue.length(totals, user), **counts)),
        *(entry_line(voice, e, now) for e in queue.for_moderator(db, workspace, user, ITEMS)),
    ]


def _retired(voice: Voice, db: sa.Connection, user: str) -> list[Text]:
    lines = [
        Text(
            voice.gate.personal(_excerpt(text), user),
            button=voice.button(Control.RESTORE, Target(principle=key)),
        )
        for key, text in retired.listed(db, RETIRED).items()
    ]
    return [voice.text(Notice.RETIRED, Style.HEADING), *lines] if lines else []


def _case(voice: Voice, case: Case) -> Text:
    latest = next(turn for turn in reversed(case.turns) if turn.status is not Status.ERASED)
    line = voice.say(
        Notice.CASE_LINE,
        date=voice.date(case.asked_at),
        status=voice.say(_STATUS.get(latest.status, Notice.OPEN)),
        excerpt=voice.gate.personal(_excerpt(case.quandary), case.asker),
    )
    return Text(line, button=asker.delete_button(voice, case))


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= EXCERPT else f"{line[:EXCERPT]}…"

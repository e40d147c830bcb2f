"""Passes a principle or an option, and everything shown beside it, through the gate."""

from collections.abc import Sequence

from bot.conversation.case import Offer
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Notice
from index.principle import Principle, Source
from moral.gate.clearance import Cleared
from moral.gate.verdict import Judge

_UNNAMED = {Source.THEORY: Notice.TRADITION, Source.POLICY: Notice.OUR_RULE}


def offer(builder: NoticeBuilder, principle: Principle, judge: Judge | None = None) -> Offer | None:
    """Return the principle as a cleared offer, or None if the gate holds its text or its side.

    A credit that the gate holds is replaced with a generic one.
    """
    if (text := _cleared(builder, principle.text, judge)) is None:
        return None
    unnamed = builder.say(_UNNAMED.get(principle.source, Notice.LIST))
    credit = _cleared(builder, principle.credit, judge) or unnamed
    source = unnamed if principle.source is Source.POLICY else credit
    if side := _cleared(builder, principle.side):
        heading = builder.say(Notice.SIDE_AND_SOURCE, side=side, source=source)
    elif principle.side:
        return None
    else:
        heading = builder.say(Notice.NO_SIDE, source=source)
    link = builder.gate.identifier(principle.url) if principle.url else None
    return Offer(principle, text, credit, heading, side, link)


def options(builder: NoticeBuilder, decent: Sequence[str]) -> tuple[Offer, ...]:
    """Return the options that the bot offers to draft, omitting any that the gate holds."""
    found = []
    for option in decent:
        if text := _cleared(builder, option):
            principle, label = (
                Principle(option, Source.GENERATED),
                builder.say(Notice.FOR, side=text),
            )
            found.append(Offer(principle, label, builder.say(principle.credit), label))
    return tuple(found)


def _cleared(builder: NoticeBuilder, text: str, judge: Judge | None = None) -> Cleared | None:
    outcome = builder.gate.clear(text, judge=judge) if text.strip() else None
    return outcome if isinstance(outcome, Cleared) else None

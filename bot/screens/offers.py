"""Puts a principle or an option, and everything shown beside it, through the gate."""

from collections.abc import Sequence

from bot.conversation.case import Offer
from bot.screens.notices import Notice
from bot.screens.voice import Voice
from index.principle import Principle, Source
from moral.gate import Cleared
from moral.verdict import Judge

_UNNAMED = {Source.THEORY: Notice.TRADITION, Source.POLICY: Notice.OUR_RULE}


def offer(voice: Voice, principle: Principle, judge: Judge | None = None) -> Offer | None:
    """Return None if the principle or its side is held. A credit that is held is left out."""
    if (text := _cleared(voice, principle.text, judge)) is None:
        return None
    unnamed = voice.say(_UNNAMED.get(principle.source, Notice.LIST))
    credit = _cleared(voice, principle.credit, judge) or unnamed
    source = unnamed if principle.source is Source.POLICY else credit
    if side := _cleared(voice, principle.side):
        heading = voice.say(Notice.SIDE_AND_SOURCE, side=side, source=source)
    elif principle.side:
        return None
    else:
        heading = voice.say(Notice.NO_SIDE, source=source)
    link = voice.gate.identifier(principle.url) if principle.url else None
    return Offer(principle, text, credit, heading, side, link)


def options(voice: Voice, decent: Sequence[str]) -> tuple[Offer, ...]:
    """Return the options that the bot will help to put into words."""
    found = []
    for option in decent:
        if text := _cleared(voice, option):
            principle, label = Principle(option, Source.GENERATED), voice.say(Notice.FOR, side=text)
            found.append(Offer(principle, label, voice.say(principle.credit), label))
    return tuple(found)


def _cleared(voice: Voice, text: str, judge: Judge | None = None) -> Cleared | None:
    outcome = voice.gate.clear(text, judge=judge) if text.strip() else None
    return outcome if isinstance(outcome, Cleared) else None

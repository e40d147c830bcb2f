"""Puts a principle or an option, and everything shown beside it, through the gate."""

from bot.conversation.case import Offer
from bot.screens.notices import Notice
from bot.screens.voice import Voice
from chains.counsel import Framing
from index.principle import Principle, Source
from moral.gate import Cleared
from moral.verdict import Judge

_UNNAMED = {Source.THEORY: Notice.TRADITION, Source.POLICY: Notice.OUR_RULE}


def offer(
    voice: Voice, framing: Framing, principle: Principle, judge: Judge | None = None
) -> Offer | None:
    """None if the principle is held. A label that is held is only left out."""
    if (text := _cleared(voice, principle.text, judge)) is None:
        return None
    unnamed = voice.say(_UNNAMED.get(principle.source, Notice.LIST))
    credit = _cleared(voice, principle.credit, judge) or unnamed
    heading = source = unnamed if principle.source is Source.POLICY else credit
    side = _cleared(voice, principle.side)
    if side and framing.past:
        deed = _cleared(voice, framing.options[0]) or voice.say(Notice.DEED)
        heading = voice.say(Notice.VIEW_AND_SOURCE, deed=deed, side=side, source=source)
    elif side:
        heading = voice.say(Notice.SIDE_AND_SOURCE, side=side, source=source)
    link = voice.gate.identifier(principle.url) if principle.url else None
    return Offer(principle, text, credit, heading, side, link)


def options(voice: Voice, framing: Framing) -> tuple[Offer, ...]:
    """Those that the bot will help to put into words."""
    found = []
    for option, stand in zip(framing.options, (Notice.STAND_BY, Notice.REGRET), strict=True):
        label = (
            voice.say(stand) if framing.past else _cleared(voice, option[0].upper() + option[1:])
        )
        if label and option not in framing.wrong:
            principle = Principle(option, Source.GENERATED)
            found.append(Offer(principle, label, voice.say(principle.credit), label))
    return tuple(found)


def _cleared(voice: Voice, text: str, judge: Judge | None = None) -> Cleared | None:
    outcome = voice.gate.clear(text, judge=judge) if text.strip() else None
    return outcome if isinstance(outcome, Cleared) else None

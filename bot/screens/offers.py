"""Puts a principle, and everything shown beside it, through the gate."""

from bot.conversation.case import Offer
from bot.screens.notices import Notice
from bot.screens.voice import Voice
from chains.counsel import Framing
from index.principle import Principle, Source
from moral.gate import Cleared


def offer(voice: Voice, framing: Framing, principle: Principle) -> Offer | None:
    """None if the principle is held. A label that is held is only left out."""

    def cleared(text: str) -> Cleared | None:
        outcome = voice.gate.clear(text) if text.strip() else None
        return outcome if isinstance(outcome, Cleared) else None

    if (text := cleared(principle.text)) is None:
        return None
    unnamed = Notice.TRADITION if principle.source is Source.THEORY else Notice.LIST
    heading = credit = cleared(principle.credit) or voice.say(unnamed)
    side = cleared(principle.side)
    if side and framing.past:
        deed = cleared(framing.options[0]) or voice.say(Notice.DEED)
        heading = voice.say(Notice.VIEW_AND_SOURCE, deed=deed, side=side, source=credit)
    elif side:
        heading = voice.say(Notice.SIDE_AND_SOURCE, side=side, source=credit)
    return Offer(principle, text, credit, heading, side)

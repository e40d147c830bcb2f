"""Builds a card, which lists principles to approve or options to pick from."""

from bot.conversation.case import Case, Offer, Turn
from bot.conversation.events import Move
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Label, Notice
from bot.screens.screen import Choice, Part, Style, Target, Text
from chains.interface import Purpose
from index.principle import Source


def card_parts(builder: NoticeBuilder, case: Case, turn: Turn) -> list[Part]:
    if turn.purpose is Purpose.DRAFT:
        options = (
            Text(
                offer.text,
                button=builder.button(
                    Move.PICK, Target(case.id, turn.number, turn.revision, str(n))
                ),
            )
            for n, offer in enumerate(turn.offers)
        )
        return [builder.text(Notice.WHICH, Style.HEADING), *options]
    parts: list[Part] = [
        builder.text(Notice.CARD if turn.offers else Notice.EMPTY_CARD, Style.HEADING)
    ]
    was_rule = False
    for position, offer in enumerate(turn.offers):
        if (rule := offer.principle.source is Source.POLICY) != was_rule:
            parts.append(builder.text(Notice.OUR_RULES if rule else Notice.GENERAL, Style.HEADING))
        was_rule = rule
        label, ticked = builder.say(Label.USE, position=position + 1), position in turn.chosen
        text = builder.say(Notice.QUOTATION, text=offer.text) if rule else offer.text
        parts.append(Choice(position, turn.revision, text, offer.heading, label, ticked))
        parts += citation(offer) if rule else []
    return [*parts, builder.text(Notice.NO_RULE, Style.NOTE)] if turn.no_rule else parts


def citation(offer: Offer) -> list[Text]:
    return [Text(text, Style.NOTE) for text in (offer.credit, offer.link) if text]

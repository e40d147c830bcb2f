"""Builds an answer's paragraphs and the notes that accompany them."""

from bot.conversation.case import Case, Paragraph, Status, Turn, Via
from bot.conversation.thread import onward
from bot.screens.card import citation
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Notice
from bot.screens.screen import Style, Text
from chains.interface import Purpose
from index.principle import Source
from moral.triage.route import TriageLabel

_HEADINGS = {
    None: Notice.TURNS_ON,
    Purpose.THEIR_SIDE: Notice.THEIR_SIDE,
    Purpose.DRAFT: Notice.DRAFT,
}
_WHOM_TO_ASK = {TriageLabel.MEDICAL: Notice.MEDICAL, TriageLabel.LEGAL: Notice.LEGAL}


def answer_parts(builder: NoticeBuilder, case: Case, turn: Turn) -> list[Text]:
    parts = [part for one in turn.visible_paragraphs for part in _paragraph(builder, turn, one)]
    if not parts or (turn.status is Status.ANSWERING and not turn.paused):
        return parts
    if turn.purpose is Purpose.THEIR_SIDE:
        parts.append(builder.text(Notice.ONLY_A_GUESS, Style.NOTE))
    if _rule_is_opposed(case, turn):
        parts.append(builder.text(Notice.CONFLICT))
    if (matter := turn.matter if turn.purpose else case.matter) in _WHOM_TO_ASK:
        parts.append(builder.text(_WHOM_TO_ASK[matter]))
    if not turn.complete:
        one_sided = len(turn.paragraphs) < len(turn.chosen)
        parts.append(builder.text(Notice.INCOMPLETE if one_sided else Notice.UNFINISHED))
    return parts


def footnotes(builder: NoticeBuilder, case: Case, turn: Turn) -> list[Text]:
    """Return the ethics contact, if any, and an invitation to reply where one applies."""
    if turn.purpose or case.place.via is Via.TERMINAL or not onward(case, turn):
        return builder.contact()
    invitation = Notice.MENTION_ME if case.place.shared else Notice.REPLY
    return [*builder.contact(), builder.text(invitation, Style.NOTE)]


def _paragraph(builder: NoticeBuilder, turn: Turn, paragraph: Paragraph) -> list[Text]:
    text, offer = Text(paragraph.text), paragraph.offer
    if offer is None:
        heading = _HEADINGS.get(turn.purpose)
        return [builder.text(heading, Style.HEADING), text] if heading else [text]
    quotation = builder.text(Notice.QUOTATION, Style.QUOTE, text=offer.text)
    cited = citation(offer) if offer.principle.source is Source.POLICY else []
    return [Text(offer.heading, Style.HEADING), quotation, *cited, text]


def _rule_is_opposed(case: Case, turn: Turn) -> bool:
    """Return whether an organisation's rule and a general principle take different sides.

    One of the two must be from this turn. The other may be from the answer that this turn adds to.
    """

    def sides(*turns: Turn) -> set[tuple[bool, str]]:
        argued = (p.offer.principle for one in turns for p in one.paragraphs if p.offer)
        return {(p.source is Source.POLICY, p.side) for p in argued if p.side}

    others = sides(turn, *case.turns[: turn.number if turn.purpose else 0])
    return any(
        rule != kind and side != other for rule, side in sides(turn) for kind, other in others
    )

"""Asks the adviser for a turn's passages, and puts each one through the gate."""

from collections.abc import Generator

from bot.conversation.case import Case, Hold, Paragraph, Turn
from chains.interface import Adviser, Exchange, Framing, Passage, Purpose, Request
from inference.errors import ModelError
from moral.gate.clearance import Cleared, Gate, Held


def paragraphs(
    adviser: Adviser, gate: Gate, case: Case, framing: Framing, turn: Turn
) -> Generator[Paragraph | Hold, None, None]:
    """Yield each paragraph of the turn's reply, or a `Hold` for one that fails the gate.

    Closing the generator stops the writing.
    """
    earlier = history(case, turn) if turn.purpose else []
    if turn.purpose in (None, Purpose.PERSPECTIVE):
        principles = [one.principle for one in turn.approved]
        for passage in adviser.answer(case.quandary, framing, principles, turn.attempt, earlier):
            yield _gated(gate, turn, passage, case.quandary)
    else:
        request = _request(turn)
        passage = adviser.follow(case.quandary, framing, earlier, request)
        yield _gated(gate, turn, passage, request.context(case.quandary))


def _request(turn: Turn) -> Request:
    picked = "".join(one.principle.text for one in turn.approved)
    return Request(turn.purpose or Purpose.PERSPECTIVE, turn.said or picked, turn.attempt)


def history(case: Case, before: Turn) -> list[Exchange]:
    """Return each paragraph of the earlier turns, with what it answered."""

    def answered(turn: Turn, paragraph: Paragraph) -> Request | None:
        if paragraph.offer:
            return Request(Purpose.PERSPECTIVE, paragraph.offer.principle.text)
        return _request(turn) if turn.purpose else None

    return [
        Exchange(answered(turn, paragraph), paragraph.text.text)
        for turn in case.turns[: before.number]
        for paragraph in turn.paragraphs
    ]


def _gated(gate: Gate, turn: Turn, passage: Passage, context: str) -> Paragraph | Hold:
    if not passage.text.strip():
        raise ModelError("The language model wrote an empty paragraph. Ask again.")
    offers = {one.principle.text: one for one in turn.approved}
    argued = offers[passage.principle.text] if passage.principle else None
    outcome: Cleared | Held = Held(passage.text, passage.verdict.reasons)
    if passage.verdict.passed:
        outcome = gate.clear(passage.text, context)
    if isinstance(outcome, Held):
        return Hold(argued, outcome, passage.repair)
    return Paragraph(argued, outcome)

"""The `quandary suggest`, `search` and `check` commands, which store nothing."""

from argparse import Namespace

from bot.conversation.admission import objection
from bot.conversation.case import MAX_QUANDARY, TERMINAL, Offer, Remark
from bot.screens.notices import Notice
from bot.terminal import batch
from bot.terminal.batch import Request, Row
from bot.terminal.output import render_parts, write
from bot.terminal.session import Session
from index.principle import Source
from inference.errors import QuandaryError
from moral.triage.route import Route, TriageLabel

_TOO_LONG = f"The text is over {MAX_QUANDARY:,} characters. Shorten it."
_NOTHING: Row = {"route": Route.DECLINE, "options": [], "principles": []}


def suggest(session: Session, arguments: Namespace) -> int:
    def answer(request: Request) -> Row:
        work, builder = session.dispatcher.work, session.dispatcher.builder
        found = work.classify(request.text)
        remark = objection(request.text, found.matter, report=found.report)
        if remark is Remark.TOO_LONG:
            raise QuandaryError(_TOO_LONG)
        if remark:
            message = render_parts(builder.remark(remark, report=found.report), TERMINAL).rstrip()
            _tell(arguments, [message])
            return {**_NOTHING, "route": TriageLabel(remark).route, "message": message}
        card = work.cards.draw(request.text)
        lines = [f"{o.text.text}\n    {o.heading.text}{_cited(o)}" for o in card.offers]
        _tell(arguments, [*lines, *[Notice.NO_RULE] * card.no_rule])
        principles = [
            {
                "text": offer.text.text,
                "source": offer.principle.source,
                "side": offer.side.text if offer.side else "",
                "credit": offer.credit.text,
                "preselected": position in card.preselected,
            }
            for position, offer in enumerate(card.offers)
        ]
        options = [
            {"text": option, "wrong": option in card.framing.wrong}
            for option in card.framing.options
        ]
        return {"route": Route.DELIBERATE, "options": options, "principles": principles}

    return batch.run(arguments, answer, _NOTHING)


def search(session: Session, arguments: Namespace) -> int:
    if arguments.source not in (None, *Source):
        raise QuandaryError(f"--source must be one of: {', '.join(Source)}.")
    source = Source(arguments.source) if arguments.source else None

    def answer(request: Request) -> Row:
        if len(request.text) > MAX_QUANDARY:
            raise QuandaryError(_TOO_LONG)
        found = []
        if source in (None, Source.POLICY):
            found += session.policies.applicable(request.text) or []
        if source is not Source.POLICY:
            found += session.models.search(request.text, arguments.top, source)
        found = sorted(found, key=lambda principle: -principle.score)[: arguments.top]
        _tell(arguments, [f"{p.score:6.3f}  {p.text} ({p.credit})" for p in found])
        rows = [
            {"text": p.text, "source": p.source, "score": float(p.score), "credit": p.credit}
            for p in found
        ]
        return {"principles": rows}

    return batch.run(arguments, answer, {"principles": []})


def check(session: Session, arguments: Namespace) -> int:
    """Print the gate's verdict on each text, and return the exit status."""

    def answer(request: Request) -> Row:
        context = request.context or batch.argument(arguments.context)
        found = session.models.judge.judge(request.text, context)
        verdict, reasons = "pass" if found.passed else "hold", [str(r) for r in found.reasons]
        _tell(arguments, [f"{verdict} (Moral Direction {found.direction:+.2f})", *reasons])
        return {"verdict": verdict, "direction": float(found.direction), "reasons": reasons}

    return batch.run(arguments, answer, {"verdict": "hold", "direction": None, "reasons": []})


def _cited(offer: Offer) -> str:
    return f" · {offer.credit.text}" if offer.principle.source is Source.POLICY else ""


def _tell(arguments: Namespace, lines: list[str]) -> None:
    if not batch.wants_json(arguments):
        write("\n".join(lines) or "Nothing fits.")

"""`quandary ask`: the same conversation as in Slack."""

import secrets
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import cache

from bot.conversation.case import MAX_CHOSEN, TERMINAL, Case, Place, Remark, Status, Turn, Via
from bot.conversation.events import Asked, Event, FollowedUp, Move, Moved
from bot.conversation.progress import objection
from bot.conversation.thread import takes_replies
from bot.terminal import batch
from bot.terminal.batch import Request, Row, RowError
from bot.terminal.cases import result
from bot.terminal.indexing import mention_missing
from bot.terminal.office import Office
from bot.terminal.output import note
from bot.terminal.printer import Printer
from bot.terminal.prompts import choose, go_on, moved
from bot.terminal.session import Session
from inference.errors import QuandaryError

_FAILED: Row = {"case": None, "status": "declined", "message": "", "perspectives": []}


def ask(session: Session, arguments: Namespace) -> int:
    if len(arguments.principle) > MAX_CHOSEN:
        raise QuandaryError(f"Give --principle at most {MAX_CHOSEN} times.")
    typed = tuple(dict.fromkeys(batch.argument(text).strip() for text in arguments.principle))
    can_choose = typed or arguments.yes or arguments.case or sys.stdin.isatty()
    talkative = sys.stdin.isatty() and not (arguments.yes or batch.wants_json(arguments))
    mention_index = cache(lambda: mention_missing(session.models.index_summary()))

    def approve(case: Case, turn: Turn) -> Moved:
        mention_index()
        if not arguments.yes:
            return choose(session.office.voice, case, turn)
        if not turn.offers:
            raise QuandaryError("No principle fits. Give your own with --principle.")
        return moved(turn, Move.APPROVE)

    def answer(request: Request) -> Row:
        office, quiet = session.office, batch.wants_json(arguments)
        # Someone in danger gets help even so.
        if not can_choose and not objection(request.text, office.work.sort(request.text).matter):
            raise QuandaryError("There is no terminal to choose in. Add --yes or --principle.")
        case_id, event = _opening(office, arguments.case, request.text, typed)
        try:
            case = _converse(office, Printer(office, quiet=quiet), case_id, event, approve)
            while talkative and (more := go_on(case)):
                case = _converse(office, Printer(office, quiet=quiet), case_id, more, approve)
        finally:
            if not quiet:
                note(f"Case {case_id}")
        return result(office.voice, case)

    return batch.run(arguments, answer, _FAILED)


def _opening(
    office: Office, given: str | None, text: str, typed: tuple[str, ...]
) -> tuple[str, Event]:
    if given is None:
        return secrets.token_hex(8), Asked(TERMINAL, Place(TERMINAL, Via.TERMINAL), text, typed)
    case = office.desk.case(batch.argument(given))
    if case is None or case.deleted or case.asker != TERMINAL:
        raise QuandaryError("There is no such case. To list yours, run: quandary export")
    if typed:
        raise QuandaryError("A follow-up takes no --principle. Leave it out, or leave out --case.")
    return (
        (case.id, FollowedUp(TERMINAL, secrets.token_hex(8), text))
        if takes_replies(case)
        else _opening(office, None, text, ())
    )


def _converse(
    office: Office,
    printer: Printer,
    case_id: str,
    event: Event,
    approve: Callable[[Case, Turn], Moved],
) -> Case:
    office.on_change = printer.show
    try:
        office.desk.submit(case_id, event)
        while (turn := printer.case.turns[-1]).status is Status.CHOOSING:
            office.desk.submit(case_id, approve(printer.case, turn))
    except QuandaryError as error:
        raise RowError(str(error), result(office.voice, printer.case)) from None
    finally:
        printer.close()
    if turn.remark in (Remark.TOO_LONG, Remark.REPLY_TOO_LONG, Remark.PRINCIPLE_LENGTH):
        refusal = office.voice.remark(turn.remark)[0].text.read_by(TERMINAL)
        raise RowError(refusal, result(office.voice, printer.case))
    return printer.case

"""The `quandary ask` command, which holds the same conversation as the bot does in Slack."""

import secrets
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import cache

from bot.conversation.admission import objection
from bot.conversation.case import MAX_CHOSEN, TERMINAL, Case, Place, Remark, Turn, Via
from bot.conversation.events import Asked, Event, FollowedUp, Move, Moved
from bot.conversation.thread import takes_replies
from bot.terminal import batch
from bot.terminal.batch import Request, Row, RowError
from bot.terminal.cases import result
from bot.terminal.indexing import mention_missing
from bot.terminal.inline_dispatcher import InlineDispatcher
from bot.terminal.output import note
from bot.terminal.printer import Printer
from bot.terminal.prompts import awaits_asker, choose, confirm_host, go_on, moved
from bot.terminal.session import Session
from inference.errors import QuandaryError

_FAILED: Row = {"case": None, "status": "declined", "message": "", "perspectives": []}


def ask(session: Session, arguments: Namespace) -> int:
    typed = _principles(arguments.principle)
    can_choose = typed or arguments.yes or arguments.case or sys.stdin.isatty()
    talkative = sys.stdin.isatty() and not (arguments.yes or batch.wants_json(arguments))
    mention_index = cache(lambda: mention_missing(session.models.index_summary()))

    def respond(case: Case, turn: Turn) -> Moved:
        if turn.remark is Remark.HOSTED:
            confirm_host(session.dispatcher.builder, turn.host, agreed=arguments.send)
            return moved(turn, Move.RESUME)
        mention_index()
        if not arguments.yes:
            return choose(session.dispatcher.builder, case, turn)
        if not turn.offers:
            raise QuandaryError("No principle fits. Give your own with --principle.")
        return moved(turn, Move.APPROVE)

    def answer(request: Request) -> Row:
        dispatcher, quiet = session.dispatcher, batch.wants_json(arguments)
        case_id, event, person = _opening(dispatcher, arguments, request.text, typed)
        if arguments.safe:
            dispatcher.case_service.mark_safe(TERMINAL, person)
        # Only a card needs a terminal, so someone in danger still gets help lines without one.
        if not can_choose and _gets_a_card(dispatcher, person, request.text):
            raise QuandaryError("There is no terminal to choose in. Add --yes or --principle.")
        try:
            case = _converse(dispatcher, case_id, event, respond, quiet=quiet)
            while talkative and (more := go_on(case)):
                case = _converse(dispatcher, case_id, more, respond, quiet=quiet)
        finally:
            if not quiet:
                note(f"Case {case_id}")
        return result(dispatcher.builder, case)

    return batch.run(arguments, answer, _FAILED)


def _principles(given: list[str]) -> tuple[str, ...]:
    if len(given) > MAX_CHOSEN:
        raise QuandaryError(f"Give --principle at most {MAX_CHOSEN} times.")
    return tuple(dict.fromkeys(batch.argument(text).strip() for text in given))


def _opening(
    dispatcher: InlineDispatcher, arguments: Namespace, text: str, typed: tuple[str, ...]
) -> tuple[str, Event, str]:
    """Return the case's id, its next event, and the person whose crisis period applies to it."""
    new_id, place = secrets.token_hex(8), Place(TERMINAL, Via.TERMINAL)
    if arguments.case is None:
        # A batch's lines are independent questions, so each counts as another person's.
        alias = "" if arguments.batch is None else new_id
        return new_id, Asked(TERMINAL, place, text, typed, alias=alias), alias or TERMINAL
    case = dispatcher.case_service.case(batch.argument(arguments.case))
    if case is None or case.deleted or case.asker != TERMINAL:
        raise QuandaryError("There is no such case. To list yours, run: quandary export")
    if typed:
        raise QuandaryError("A follow-up takes no --principle. Leave it out, or leave out --case.")
    if takes_replies(case):
        return case.id, FollowedUp(TERMINAL, new_id, text), case.person
    asked = Asked(TERMINAL, place, text, alias=case.alias, follows=(case.id, *case.follows))
    return new_id, asked, case.person


def _gets_a_card(dispatcher: InlineDispatcher, person: str, text: str) -> bool:
    """Return whether the text would get a card of principles to choose from."""
    if dispatcher.case_service.in_crisis(TERMINAL, person):
        return False
    found = dispatcher.work.classify(text)
    return not objection(text, found.matter, report=found.report)


def _converse(
    dispatcher: InlineDispatcher,
    case_id: str,
    event: Event,
    respond: Callable[[Case, Turn], Moved],
    *,
    quiet: bool,
) -> Case:
    """Submit the event, answer each prompt that follows, and return the resulting case."""
    printer = Printer(dispatcher, case_id, quiet=quiet)
    dispatcher.on_change = printer.show
    try:
        dispatcher.case_service.submit(case_id, event)
        while awaits_asker(turn := printer.case.turns[-1]):
            dispatcher.case_service.submit(case_id, respond(printer.case, turn))
    except QuandaryError as error:
        raise RowError(str(error), result(dispatcher.builder, printer.case)) from None
    finally:
        printer.close()
    if turn.remark in (Remark.TOO_LONG, Remark.REPLY_TOO_LONG, Remark.PRINCIPLE_LENGTH):
        refusal = dispatcher.builder.remark(turn.remark)[0].text.read_by(TERMINAL)
        raise RowError(refusal, result(dispatcher.builder, printer.case))
    return printer.case

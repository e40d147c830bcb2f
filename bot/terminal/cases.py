"""The `quandary export` and `quandary forget` commands."""

from argparse import Namespace
from datetime import UTC, datetime

from bot.conversation.case import REFERRALS, TERMINAL, Case, Status, Turn
from bot.conversation.events import Deleted
from bot.screens.asker import turn_screen
from bot.screens.notice_builder import NoticeBuilder
from bot.store import cases
from bot.store.database import require_database
from bot.terminal.output import confirmed, render, write, write_json
from bot.terminal.session import Session
from inference.errors import QuandaryError

_STATUS = {Status.ANSWERED: "answered", Status.HELD: "held", Status.REPLIED: "replied"}


def result(builder: NoticeBuilder, case: Case, turn: Turn | None = None) -> dict[str, object]:
    """Return the JSON row for one turn of a case, by default the latest."""
    turn = turn or case.turns[-1]
    return {
        "case": case.id,
        "status": "referred" if turn.remark in REFERRALS else _STATUS.get(turn.status, "declined"),
        "message": render(turn_screen(builder, case, turn), case.asker),
        "perspectives": [
            {
                "principle": paragraph.offer.text.read_by(case.asker),
                "source": paragraph.offer.principle.source,
                "side": side.read_by(case.asker) if (side := paragraph.offer.side) else "",
                "credit": paragraph.offer.credit.read_by(case.asker),
                "text": paragraph.text.read_by(case.asker),
            }
            for paragraph in turn.visible_paragraphs
            if paragraph.offer
        ],
    }


def export(session: Session, _: Namespace) -> None:
    """Print each case that was asked at the terminal as a line of JSON."""
    dispatcher = session.dispatcher
    with dispatcher.case_service.database.reading() as db:
        own = cases.asked_by(db, TERMINAL, TERMINAL)
    for case in reversed(own):
        asked_at = datetime.fromtimestamp(case.asked_at, UTC).isoformat(timespec="seconds")
        first, *later = (
            {**result(dispatcher.builder, case, t), "text": t.said} for t in case.turns
        )
        write_json({**first, "asked_at": asked_at, "text": case.quandary, "later": later})


def forget(session: Session, arguments: Namespace) -> None:
    """Delete one case or, with --all, every case, including those asked in Slack."""
    if arguments.all:
        require_database(session.settings)
    case_service = session.dispatcher.case_service
    session.dispatcher.work.scrub()  # erase any text that an earlier deletion left behind
    with case_service.database.reading() as db:
        doomed = cases.workspaces(db)
    if not arguments.all:
        if arguments.case not in doomed:
            raise QuandaryError("There is no such case. To list yours, run: quandary export")
        doomed = {arguments.case: doomed[arguments.case]}
    in_slack = sum(workspace != TERMINAL for workspace in doomed.values())
    if arguments.all and in_slack and not arguments.yes:
        warning = f"This includes {in_slack:,} that people asked in Slack."
        if not confirmed(f"{warning} Delete them?"):
            raise QuandaryError(f"{warning} To delete every case, add --yes.")
    for case_id in doomed:
        case_service.submit(case_id, Deleted())
    write(f"Deleted {len(doomed):,} {'case' if len(doomed) == 1 else 'cases'}.")
    if in_slack:
        write(
            "The bot removes its messages when it is running. Slack keeps what people wrote "
            "themselves, and whatever its retention rules and exports hold."
        )

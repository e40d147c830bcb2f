"""The `quandary review` commands, which let anyone with access to the database moderate."""

import csv
import getpass
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from bot.conversation.case import OPERATOR, TERMINAL, Case, Decision, Remark, Review, Stage, Turn
from bot.conversation.events import Decided, Move
from bot.screens.asker import turn_screen
from bot.screens.home import entry_line
from bot.screens.moderator import can_retire
from bot.screens.notices import Notice
from bot.services.moderation import BarredError, Moderation
from bot.store import audit, retired, review_queue
from bot.terminal.batch import argument
from bot.terminal.output import confirmed, note, render, write, write_json
from bot.terminal.prompts import confirm_host, moved
from bot.terminal.session import Session
from inference.errors import QuandaryError


def listing(session: Session, arguments: Namespace) -> None:
    dispatcher = session.dispatcher
    entries = _entries(session)
    for entry in entries:
        if arguments.json:
            category = entry.category.value if entry.category else "reported"
            write_json({"item": entry.item, "case": entry.case_id, "category": category})
        else:
            write(
                entry_line(dispatcher.builder, entry, dispatcher.case_service.clock()).text.read_by(
                    TERMINAL
                )
            )
    if not entries:
        note("Nothing is waiting for review.")


def show(session: Session, arguments: Namespace) -> None:
    with _item(session, arguments) as (moderation, case, review):
        write(render(moderation.screen(case.id, review.number), moderation.user))


def release(session: Session, arguments: Namespace) -> None:
    def confirm() -> None:
        if not arguments.yes and not confirmed(f"{Notice.CONFIRM_OVERRIDE} Go on?"):
            raise QuandaryError(f"{Notice.CONFIRM_OVERRIDE} To confirm, add --yes.")

    with _item(session, arguments) as (moderation, case, review):
        _refuse_in_crisis(moderation, case)
        if arguments.text is None:
            if review.category:
                confirm()
            _decide(moderation, case, review, Decision.RELEASE)
            return
        draft = [text for _, text in case.turns[review.turn].reply]
        if (position := arguments.paragraph or len(draft)) > len(draft):
            raise QuandaryError(f"--paragraph must be at most {len(draft)}.")
        draft[position - 1] = argument(arguments.text)
        edited = _decide(moderation, case, review, Decision.EDIT, *draft)
        if edited.objections:
            note("\n".join(str(reason) for held in edited.objections for reason in held.reasons))
            confirm()
            _decide(moderation, case, edited, Decision.OVERRIDE)


def rewrite(session: Session, arguments: Namespace) -> None:
    with _item(session, arguments) as (moderation, case, review):
        _refuse_in_crisis(moderation, case)
        if case.place.workspace == TERMINAL:  # no buttons here, so the asker must answer now
            _require_a_principle(moderation, case.turns[review.turn])
            if (host := moderation.case_service.host) not in ("", case.host):
                confirm_host(moderation.builder, host, agreed=arguments.send)
        _decide(moderation, case, review, Decision.REWRITE)


def reject(session: Session, arguments: Namespace) -> None:
    with _item(session, arguments) as (moderation, case, review):
        _decide(moderation, case, review, Decision.REJECT, argument(arguments.reason))


def retire(session: Session, arguments: Namespace) -> None:
    """Retire one of the principles that an item's reply was based on."""
    with _item(session, arguments) as (moderation, case, review):
        offers = dict(enumerate(case.turns[review.turn].approved, 1))
        if (offer := offers.get(arguments.principle)) is None:
            raise QuandaryError(f"The principle's number must be at most {len(offers)}.")
        if not can_retire(offer):
            raise QuandaryError("That principle is a policy's, or was written for this case alone.")
        key = retired.key(offer.principle.text)
        moderation.retire(case.id, review.number, key)
        write(f"Retired. To undo it, run: quandary review restore {key}")


def listing_retired(session: Session, _: Namespace) -> None:
    with session.dispatcher.case_service.database.reading() as db:
        for key, principle in retired.listed(db).items():
            write(f"{key}  {principle}")


def restore(session: Session, arguments: Namespace) -> None:
    """Undo the retirement of a principle."""
    if not _moderation(session).restore(argument(arguments.key)):
        raise QuandaryError("No retired principle has that key. Run: quandary review retired")
    write("Restored.")


def export_audit(session: Session, arguments: Namespace) -> None:
    """Print the audit log as CSV or JSON.

    Every cell is a time, an id or a fixed word, so none can be a spreadsheet formula.
    """
    with session.dispatcher.case_service.database.reading() as db:
        entries = list(audit.entries(db))
    if arguments.json:
        for entry in entries:
            write_json(entry)
    else:
        writer = csv.DictWriter(sys.stdout, audit.COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(entries)


def _entries(session: Session) -> list[review_queue.Entry]:
    with session.dispatcher.case_service.database.reading() as db:
        return review_queue.for_operator(db)


def _moderation(session: Session) -> Moderation:
    try:
        login = re.sub(r"[^\w.-]", "_", getpass.getuser())[:40]
    except (KeyError, OSError):  # a container's user may have no name
        login = "unknown"
    return Moderation(
        session.dispatcher.case_service, session.dispatcher.builder, TERMINAL, OPERATOR + login
    )


@contextmanager
def _item(session: Session, arguments: Namespace) -> Iterator[tuple[Moderation, Case, Review]]:
    found = [e for e in _entries(session) if arguments.item in (e.item, e.case_id)]
    if len(found) != 1:
        raise QuandaryError("That does not name one waiting item. Run: quandary review list")
    moderation = _moderation(session)
    try:
        yield moderation, *moderation.open(found[0].case_id, found[0].number)
    except BarredError as error:
        raise QuandaryError(Notice[error.remark.name]) from None


def _refuse_in_crisis(moderation: Moderation, case: Case) -> None:
    """Show help lines and raise an error if a terminal case's asker is in crisis.

    The item stays in the review queue.
    """
    if case.place.workspace == TERMINAL and moderation.case_service.in_crisis(
        TERMINAL, case.person
    ):
        note(render(moderation.builder.notice(Remark.CRISIS_AGAIN), TERMINAL))
        raise QuandaryError(f"The item is still waiting. {Notice.IF_SAFE_TERMINAL}")


def _require_a_principle(moderation: Moderation, turn: Turn) -> None:
    with moderation.case_service.database.reading() as db:
        unused = retired.listed(db).values()
    if turn.approved and all(can_retire(o) and o.principle.text in unused for o in turn.approved):
        raise QuandaryError("All of this reply's principles are retired. Reject it, and ask again.")


def _decide(
    moderation: Moderation, case: Case, review: Review, decision: Decision, *draft: str
) -> Review:
    event = Decided(review.number, review.revision, moderation.user, decision, draft)
    if (step := moderation.case_service.submit(case.id, event)) and step.refusal:
        raise BarredError(step.refusal)
    if step and case.place.workspace == TERMINAL:
        turn = step.case.turns[review.turn]
        if turn.remark is Remark.HOSTED:  # `rewrite` has already got the asker's consent
            moderation.case_service.submit(case.id, moved(turn, Move.RESUME))
    after = moderation.case_service.case(case.id)
    if after is None or (decided := after.review(review.number)) is None:
        raise QuandaryError(Notice.GONE)
    if decided.stage is not Stage.WAITING:
        note(f"Item {case.item(review)}: {decided.stage}.")
        if case.place.workspace == TERMINAL:  # the asker is at this terminal too
            write(
                render(turn_screen(moderation.builder, after, after.turns[review.turn]), TERMINAL)
            )
    return decided

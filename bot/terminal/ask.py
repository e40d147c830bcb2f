"""`quandary ask`: the same conversation as in Slack."""

import re
import secrets
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from bot.conversation.case import MAX_CHOSEN, TERMINAL, Case, Place, Remark, Status, Turn, Via
from bot.conversation.events import Asked, Move, Moved
from bot.conversation.progress import objection
from bot.conversation.turns import WORK
from bot.screens.asker import turn_screen
from bot.screens.notices import Notice
from bot.screens.screen import Part, Text
from bot.screens.voice import Voice
from bot.terminal import batch
from bot.terminal.batch import Request, Row, RowError
from bot.terminal.cases import result
from bot.terminal.indexing import mention_missing
from bot.terminal.office import Office
from bot.terminal.output import note, prompt, render, render_parts, write
from bot.terminal.session import Session
from inference.errors import QuandaryError

_FAILED: Row = {"case": None, "status": "declined", "message": "", "perspectives": []}
_PROMPT = (
    "\nEnter approves those marked. Or type their numbers, o for others, w to write your own, "
    "c to cancel:"
)


def ask(session: Session, arguments: Namespace) -> int:
    if len(arguments.principle) > MAX_CHOSEN:
        raise QuandaryError(f"Give --principle at most {MAX_CHOSEN} times.")
    typed = tuple(dict.fromkeys(batch.argument(text).strip() for text in arguments.principle))
    can_choose = typed or arguments.yes or sys.stdin.isatty()
    mention_index = cache(lambda: mention_missing(session.models.index_summary()))

    def choose(case: Case, turn: Turn) -> Moved:
        mention_index()
        if not arguments.yes:
            return _choose(session.office.voice, case, turn)
        if not turn.offers:
            raise QuandaryError("No principle fits. Give your own with --principle.")
        return _move(turn, Move.APPROVE)

    def answer(request: Request) -> Row:
        office = session.office
        # Someone in danger gets help even so.
        if not can_choose and not objection(request.text, office.work.sort(request.text)):
            raise QuandaryError("There is no terminal to choose in. Add --yes or --principle.")
        printer = Printer(office, quiet=batch.wants_json(arguments))
        asked = Asked(TERMINAL, Place(TERMINAL, Via.TERMINAL), request.text, typed)
        return _converse(office, printer, asked, choose)

    return batch.run(arguments, answer, _FAILED)


def _converse(
    office: Office, printer: "Printer", asked: Asked, choose: Callable[[Case, Turn], Moved]
) -> Row:
    case_id = secrets.token_hex(8)
    office.on_change = printer.show
    try:
        office.desk.submit(case_id, asked)
        while (turn := printer.case.turns[-1]).status is Status.CHOOSING:
            office.desk.submit(case_id, choose(printer.case, turn))
    except QuandaryError as error:
        raise RowError(str(error), result(office.voice, printer.case)) from None
    finally:
        printer.close()
    row = result(office.voice, printer.case)
    if turn.remark in (Remark.TOO_LONG, Remark.PRINCIPLE_LENGTH):
        raise RowError(office.voice.remark(turn.remark)[0].text.read_by(TERMINAL), row)
    return row


def _move(turn: Turn, move: Move, numbers: list[int] | None = None, text: str = "") -> Moved:
    ticks = {n: n + 1 in numbers for n in range(len(turn.offers))} if numbers else {}
    return Moved(turn.number, turn.revision, TERMINAL, move, ticks, text)


def _choose(voice: Voice, case: Case, turn: Turn) -> Moved:
    note(f"\n{render(turn_screen(voice, case, turn), TERMINAL)}")
    with suppress(EOFError):
        while (reply := prompt(_PROMPT).lower()) not in ("c", "cancel"):
            numbers = [int(number) for number in re.findall("[0-9]{1,3}", reply)]
            if reply in ("o", "others"):
                return _move(turn, Move.OTHERS)
            if reply in ("w", "write"):
                return _move(turn, Move.OWN, text=batch.argument(prompt("Your principle:")))
            if re.fullmatch("[0-9, ]*", reply) and all(0 < n <= len(turn.offers) for n in numbers):
                return _move(turn, Move.APPROVE, numbers)
    return _move(turn, Move.CANCEL)


class Printer:
    """Prints each paragraph once it is cleared, and closes with the caution whatever happens."""

    def __init__(self, office: Office, *, quiet: bool) -> None:
        self._office = office
        self._quiet = quiet
        self._case: Case | None = None
        self._printed: list[Part] = []
        self._progress = ""

    @property
    def case(self) -> Case:
        if self._case is None or self._case.deleted:
            raise QuandaryError("The case was deleted while it was open. Ask again.")
        return self._case

    def show(self, case_id: str) -> None:
        voice, first = self._office.voice, self._case is None
        self._case = self._office.desk.case(case_id)
        turn = self.case.turns[-1]
        if first and self.case.unaware:
            note(render_parts(voice.privacy(Notice.PRIVACY_TERMINAL), TERMINAL).rstrip())
        if turn.status is Status.CHOOSING:
            return
        screen = turn_screen(voice, self.case, turn)
        parts = [Text(screen.caution), *screen.parts] if screen.caution else [*screen.parts]
        if turn.status in WORK and not turn.paused:
            progress = render_parts([parts.pop()], TERMINAL).rstrip()
            if progress != self._progress:
                note(progress)
            self._progress = progress
        self._print(parts[len(self._printed) :])

    def close(self) -> None:
        voice = self._office.voice
        if self._printed[:1] == [caution := voice.text(Notice.CAUTION)]:
            turn = self._case.turns[-1] if self._case and self._case.turns else None
            cut_short = turn is None or (turn.status is Status.ANSWERING and not turn.paused)
            self._print([voice.text(Notice.INCOMPLETE), caution] if cut_short else [caution])
        if self._case and not self._quiet:
            note(f"Case {self._case.id}")

    def _print(self, parts: list[Part]) -> None:
        self._printed += parts
        if parts and not self._quiet:
            write(render_parts(parts, TERMINAL).removesuffix("\n"))

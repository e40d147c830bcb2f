"""Prints a turn of a case while it is being written."""

from itertools import takewhile

from bot.conversation.case import TERMINAL, Case, Status
from bot.conversation.turns import WORK
from bot.screens.asker import turn_screen
from bot.screens.notices import Notice
from bot.screens.screen import Part, Text
from bot.terminal.inline_dispatcher import InlineDispatcher
from bot.terminal.output import note, render_parts, write
from bot.terminal.prompts import awaits_asker
from inference.errors import QuandaryError


class Printer:
    """Prints each paragraph of an answer once it has been cleared.

    An answer that opens with the caution also ends with it, even if it is interrupted.
    """

    def __init__(self, dispatcher: InlineDispatcher, case_id: str, *, quiet: bool) -> None:
        self._dispatcher = dispatcher
        self._case_id = case_id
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
        """Reload the case, and print what has changed in its latest turn."""
        if case_id != self._case_id:
            return
        builder, first = self._dispatcher.builder, self._case is None
        self._case = self._dispatcher.case_service.case(case_id)
        turn = self.case.turns[-1]
        if first and self.case.unaware and not turn.number:
            note(render_parts(builder.privacy(Notice.PRIVACY_TERMINAL), TERMINAL).rstrip())
        if awaits_asker(turn):
            return
        screen = turn_screen(builder, self.case, turn)
        parts = [Text(screen.caution), *screen.parts] if screen.caution else [*screen.parts]
        if turn.status in WORK and not turn.paused:
            progress = render_parts([parts.pop()], TERMINAL).rstrip()
            if progress != self._progress:
                note(progress)
            self._progress = progress
        # Help lines can replace an answer that is half printed, so print from the first change.
        same = takewhile(lambda pair: pair[0] == pair[1], zip(parts, self._printed, strict=False))
        self._print(parts[len(list(same)) :])

    def close(self) -> None:
        """Repeat the caution if it was printed, after saying so if the answer is incomplete."""
        builder = self._dispatcher.builder
        if self._printed[:1] == [caution := builder.text(Notice.CAUTION)]:
            turn = self._case.turns[-1] if self._case and self._case.turns else None
            cut_short = turn is None or (turn.status is Status.ANSWERING and not turn.paused)
            self._print([builder.text(Notice.INCOMPLETE), caution] if cut_short else [caution])

    def _print(self, parts: list[Part]) -> None:
        self._printed += parts
        if parts and not self._quiet:
            write(render_parts(parts, TERMINAL).removesuffix("\n"))

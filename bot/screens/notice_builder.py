"""Builds cleared parts of a screen from the catalogue and the settings."""

from collections.abc import Callable
from datetime import UTC, datetime

from bot.conversation.case import (
    MAX_FOLLOW_UP,
    MAX_PRINCIPLE,
    MAX_QUANDARY,
    SUPPORT_REMARKS,
    Remark,
)
from bot.screens.notices import WORDINGS, Label, Notice, catalogue
from bot.screens.screen import Action, Button, Screen, Style, Target, Text
from bot.settings import Settings
from moral.gate.clearance import Cleared, Gate
from moral.gate.verdict import Judge

# Triage can miss a crisis or be unavailable, so every refusal, limit and outage says where to get
# urgent help.
REFUSALS = frozenset(
    {
        Remark.HARM,
        Remark.OTHER,
        Remark.LANGUAGE,
        Remark.EMPTY,
        Remark.TOO_LONG,
        Remark.REPLY_TOO_LONG,
        Remark.OUTSIDER,
        Remark.LIMIT,
        Remark.OUTAGE,
        Remark.MODEL_REFUSED,
        Remark.UNSOUND,
        Remark.PRINCIPLE_HELD,
        Remark.PRINCIPLE_LENGTH,
        Remark.PRINCIPLE_LATE,
        Remark.NOT_YOURS,
        Remark.NO_MODERATORS,
    }
)


class NoticeBuilder:
    def __init__(self, settings: Settings, judge: Callable[[], Judge]) -> None:
        self.settings = settings
        self.gate = Gate(catalogue(settings), judge)

    def say(self, entry: str, **facts: int | Cleared) -> Cleared:
        """Return a catalogue entry as cleared text, with its placeholders filled from `facts`."""
        return self.gate.fixed(str(entry), **facts)

    def text(self, entry: str, style: Style = Style.PLAIN, **facts: int | Cleared) -> Text:
        return Text(self.say(entry, **facts), style)

    def button(self, action: Action, target: Target, confirm: Notice | None = None) -> Button:
        warning = self.say(confirm) if confirm else None
        return Button(self.say(Label[action.name]), action, target, warning)

    def date(self, moment: float) -> Cleared:
        return self.gate.identifier(datetime.fromtimestamp(moment, UTC).date().isoformat())

    def host(self, name: str) -> Cleared:
        """Return a host name as cleared text, without the brackets of an IPv6 address."""
        return self.gate.identifier(name.replace("[", "").replace("]", ""))

    def urgent(self) -> Text:
        """Return the note that says where to get urgent help."""
        return self.text(self.settings.urgent_line, Style.NOTE)

    def contact(self) -> list[Text]:
        """Return a note that names the ethics contact, if one is set."""
        named = self.settings.ethics_contact
        return [self.text(Notice.CONTACT, Style.NOTE, contact=self.say(named))] if named else []

    def privacy(self, notice: Notice = Notice.PRIVACY) -> list[Text]:
        parts = [self.text(notice, Style.NOTE, days=self.settings.keep_days)]
        if url := self.settings.model_url:
            parts.append(self.text(Notice.VENDOR, Style.NOTE, host=self.host(url.host or "")))
        return parts

    def remark(
        self, remark: Remark, minutes: int = 0, wording: int = 0, *, report: bool = False
    ) -> list[Text]:
        """Return a remark's text and the helplines that go with it.

        With `report`, the text also says that nothing has been sent to anyone.
        """
        if remark is Remark.PRIVACY:
            return self.privacy()
        facts = {"minutes": minutes, "longest": MAX_QUANDARY, "principle": MAX_PRINCIPLE}
        facts["reply"] = MAX_FOLLOW_UP
        wordings = WORDINGS.get(remark) or (Notice[remark.name],)
        parts = [Text(self.say(wordings[wording % len(wordings)], **facts)), *self._help(remark)]
        if report and remark is not Remark.REPORT:
            parts += [self.text(Notice.REPORT), *self._help(Remark.REPORT)]
        # Someone who types only "help" may need urgent help rather than instructions.
        urgent = remark in (*REFUSALS, *SUPPORT_REMARKS, Remark.HELP, Remark.REPORT, Remark.SAFE)
        return list(dict.fromkeys([*parts, self.urgent()] if urgent else parts))

    def _help(self, remark: Remark) -> list[Text]:
        """Return the helplines or contacts that follow a remark."""
        match remark:
            case Remark.CRISIS:
                return [self.text(self.settings.crisis_lines), self.text(Notice.CRISIS_MISREAD)]
            case Remark.CRISIS_AGAIN:
                return [self.text(self.settings.crisis_lines)]
            case Remark.SUPPORT | Remark.SUPPORT_AGAIN:
                lines = self.text(self.settings.support_lines)
                return [lines, *self.contact(), self.text(Notice.SUPPORT_NEXT)]
            case Remark.REPORT:
                return self.contact() or [self.text(Notice.REPORT_YOURSELF)]
        return []

    def notice(self, remark: Remark, minutes: int = 0, *buttons: Button) -> Screen:
        return Screen(self.say(Notice.MESSAGE), tuple(self.remark(remark, minutes)), buttons)

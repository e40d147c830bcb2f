"""Turns Slack's payloads into case events and jobs.

The listener commits them and returns. It never waits for a model.
"""

from dataclasses import dataclass, replace

from bot.conversation.case import Decision, Remark
from bot.conversation.effects import Task
from bot.conversation.events import (
    Asked,
    Consented,
    Decided,
    Deleted,
    Event,
    Exported,
    Move,
    Moved,
)
from bot.jobs.job import Job
from bot.screens import asker, moderator
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Label, Notice
from bot.screens.screen import Control, Screen
from bot.services.cases import CaseService
from bot.services.moderation import BarredError, Moderation
from bot.slack.blocks import Blocks, Json
from bot.slack.payloads import Install, Opened, Pressed, Said, Uninstalled, read
from bot.slack.sender import Sender
from bot.slack.threads import routed
from bot.store import cases, installs, people

_KEYWORDS = {"help": Remark.HELP, "privacy": Remark.PRIVACY}


@dataclass(frozen=True)
class Listener:
    case_service: CaseService
    builder: NoticeBuilder
    sender: Sender
    install: Install

    def receive(self, body: Json) -> Json:
        """Handle one payload from Slack, and return the body of the ack."""
        match read(body, self.install):
            case Said() as said:
                self._hear(said)
                if "command" in body and not body.get("channel_id", "").startswith("D"):
                    reply = self.builder.say(Notice.ACKNOWLEDGED)
                    return {"text": Blocks(self.builder, "").line(reply)}
            case Pressed() as pressed:
                return self._answer(pressed, self._press(pressed))
            case Opened(user, "home"):
                self._send(Task.HOME, user)
            case Opened(user, "messages"):
                self._inform(user)
            case Uninstalled():
                with self.case_service.database.writing(self.install.workspace) as db:
                    installs.note_uninstall(db, self.install.workspace, self.case_service.clock())
        return {}

    def _hear(self, said: Said) -> None:
        event = said.event
        if isinstance(event, Asked) and not (
            event.edited_at or event.unread_file or event.place.outsider
        ):
            word = event.text.lower().strip("?!. ")
            remark = _KEYWORDS.get(word) if event.text else Remark.EMPTY
            # After a crisis, "help" or an empty message gets the helplines, as other messages do.
            if remark is Remark.PRIVACY or (
                remark and not self.case_service.in_crisis(self.install.workspace, event.user)
            ):
                self._send(Task.TELL, event.user, remark, key=said.case)
                return
            if word == "export":
                self._export(event.user)
                return
        self.case_service.submit(*routed(self.case_service.database, said))

    def _press(self, pressed: Pressed) -> Screen | None:
        """Handle a click or a form submission, and return the screen to show in a modal, if any."""
        user, target, typed = pressed.user, pressed.target, pressed.typed
        at = (target.number, target.revision)
        match pressed.action:
            case Control.ASK:
                return asker.question_form(self.builder)
            case Control.EXPORT:
                self._export(user)
            case Control.DELETE:
                self._submit(pressed, Deleted(user))
            case Control.SHARE | Control.KEEP_PRIVATE:
                self._submit(pressed, Consented(*at, user, pressed.action is Control.SHARE))
            case Move.OWN if typed is None and self._is_asker(pressed):
                return asker.principle_form(self.builder, target)
            case Move() as move:
                text = typed[0] if typed else ""
                ticks = {int(target.principle): True} if move is Move.PICK else pressed.ticks
                self._submit(pressed, Moved(*at, user, move, ticks, text, pressed.outsider))
            case _:
                try:
                    return self._moderate(pressed)
                except BarredError as error:
                    return self._dialog(self.builder.notice(error.remark))
        return None

    def _moderate(self, pressed: Pressed) -> Screen | None:
        user, target = pressed.user, pressed.target
        moderation = Moderation(self.case_service, self.builder, self.install.workspace, user)
        match pressed.action:
            case Control.RETIRE:
                moderation.retire(target.case, target.number, target.principle)
            case Control.RESTORE:
                moderation.restore(target.principle)
            case Decision.EDIT if pressed.typed is None:
                case, review = moderation.open(target.case, target.number)
                return moderator.edit_form(self.builder, case, review, user)
            case Decision.REJECT if pressed.typed is None:
                case, review = moderation.open(target.case, target.number)
                return moderator.reject_form(self.builder, case, review)
            case Decision() as decision:
                return self._decide(pressed, decision)
        if pressed.action is not Control.REVIEW:
            self._send(Task.HOME, user)
        return moderation.screen(target.case, target.number) if target.case else None

    def _decide(self, pressed: Pressed, decision: Decision) -> Screen:
        user, target = pressed.user, pressed.target
        event = Decided(target.number, target.revision, user, decision, pressed.typed or ())
        if (step := self.case_service.submit(target.case, event)) is None:
            raise BarredError(Remark.GONE)
        if step.refusal:
            raise BarredError(step.refusal)
        return Screen(self.builder.say(Label.REVIEW), (self.builder.text(Notice.RECORDED),))

    def _answer(self, pressed: Pressed, screen: Screen | None) -> Json:
        if screen and pressed.typed is not None:
            view = Blocks(self.builder, pressed.user).modal(screen)
            return {"response_action": "update", "view": view}
        if screen and pressed.modal:
            self.sender.update_modal(pressed.modal, pressed.user, screen)
        elif screen:
            self.sender.open_modal(pressed.trigger, pressed.user, screen, pressed.ticks)
            if pressed.action is Control.ASK:  # the form shows the privacy notice
                with self.case_service.database.writing(pressed.user) as db:
                    people.inform(
                        db, self.install.workspace, pressed.user, self.case_service.settings
                    )
        return {}

    def _dialog(self, notice: Screen) -> Screen:
        return replace(notice, title=self.builder.say(Label.REVIEW))

    def _is_asker(self, pressed: Pressed) -> bool:
        case = self.case_service.case(pressed.target.case)
        return case is not None and not case.deleted and case.asker == pressed.user

    def _submit(self, pressed: Pressed, event: Event) -> None:
        if self.case_service.submit(pressed.target.case, event) is None:
            self._send(Task.TELL, pressed.user, Remark.GONE)

    def _export(self, user: str) -> None:
        with self.case_service.database.reading() as db:
            own = cases.asked_by(db, self.install.workspace, user)
        for case in reversed(own):
            self.case_service.submit(case.id, Exported())
        if not own:
            self._send(Task.TELL, user, Remark.NO_CASES)

    def _inform(self, user: str) -> None:
        job = Job(Task.TELL, self.install.workspace, user, remark=Remark.PRIVACY)
        with self.case_service.database.writing(user) as db:
            if people.inform(db, self.install.workspace, user, self.case_service.settings):
                self.case_service.dispatcher.enqueue(db, [job])
        self.case_service.dispatcher.start([job])

    def _send(self, task: Task, user: str, remark: Remark | None = None, key: str = "") -> None:
        self.case_service.send(Job(task, self.install.workspace, user, remark=remark, key=key))

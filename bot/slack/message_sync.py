"""Runs the jobs that call Slack. Each job is safe to run again."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.conversation.case import Case, Remark, Via
from bot.conversation.effects import Task
from bot.conversation.events import Located
from bot.jobs.job import Job, TryLaterError
from bot.screens import moderator
from bot.screens.home import home
from bot.screens.messages import messages
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Notice
from bot.screens.screen import Message, Screen, Style
from bot.services.cases import CaseService
from bot.slack.payloads import Install
from bot.slack.sender import RefusedError, Sender
from bot.slack.session_status import IDLE, session_status
from bot.store import posts, waitlist
from bot.store.posts import Post

log = logging.getLogger(__name__)

TASKS = (Task.SHOW, Task.TELL, Task.HOME, Task.LOCATE)
STATUS = "status"  # the slot in `posts` that records the agent session's status
_UNREACHABLE = ("channel_not_found", "not_in_channel", "is_archived", "restricted_action")


@dataclass(frozen=True)
class MessageSync:
    case_service: CaseService
    builder: NoticeBuilder
    sender: Sender
    install: Install

    def run(self, job: Job) -> None:
        if job.workspace != self.install.workspace:
            return
        case = self.case_service.case(job.case)
        if job.task is Task.HOME:
            with self.case_service.database.reading() as db:
                screen = home(self.builder, db, job.workspace, job.user, self.case_service.clock())
            self.sender.publish_home(job.user, screen)
        elif job.remark:
            self._tell(job, job.remark, case)
        elif case and job.task is Task.LOCATE:
            public = self.sender.is_public(case.place.channel)
            self.case_service.submit(case.id, Located(job.number, job.revision, public))
        else:
            # A replica that was presumed dead may resume and show an outdated case,
            # so repeat until the case that was shown is the latest.
            while case:
                self._show(case)
                case = None if (latest := self.case_service.case(job.case)) == case else latest

    def _tell(self, job: Job, remark: Remark, case: Case | None) -> None:
        buttons = [moderator.open_button(self.builder, job.case, job.number)] if job.number else []
        message = Message(self.builder.notice(remark, job.minutes, *buttons), job.user)
        if case and case.place.shared and job.in_place and not case.deleted:
            self.sender.whisper(case.place.channel, replace(message, thread=case.place.thread))
        elif case and _is_outsider(case, job.user):
            self.sender.whisper(case.place.channel, message)
        else:
            self.sender.post(message)

    def _show(self, case: Case) -> None:
        """Post, update and delete messages until Slack matches the case.

        A message that cannot be sent does not block the others, which may be urgent.
        """
        with self.case_service.database.reading() as db:
            posted, places = posts.of_case(db, case.id), waitlist.places(db, case.id)
        status = posted.pop(STATUS, None)
        wanted = {
            f"{name} page {page}": (message, page)
            for name, message in messages(self.builder, case, places).items()
            for page in range(self.sender.pages(message))
        }
        delayed = None
        for slot in wanted | posted:
            try:
                if slot in wanted:
                    self._send(case, slot, *wanted[slot], posted.get(slot))
                else:
                    self._remove(case, slot, posted[slot])
            except TryLaterError as error:
                delayed = error
            except RefusedError as error:
                log.error("Message “%s” of case %s was not sent. %s", slot, case.id, error)
        if self.install.agent and case.place.via is Via.DM and case.place.thread:
            self._set_status(case, status)
        if delayed:
            raise delayed

    def _set_status(self, case: Case, last: Post | None) -> None:
        """Set the agent session's status, if it has changed.

        The status is first recorded as unknown, so that it is still cleared later if Slack's reply
        is lost.
        """
        status = session_status(case)
        if status != (last.digest if last else IDLE):
            self._note(case, STATUS, unknown := Post(case.place.channel, "", case.asker))
            with suppress(RefusedError):  # a free workspace has no agent surface
                self.sender.set_status(case.place.channel, case.place.thread, status)
            self._note(case, STATUS, None if status == IDLE else replace(unknown, digest=status))

    def _send(self, case: Case, slot: str, message: Message, page: int, post: Post | None) -> None:
        if _is_outsider(case, message.reader):
            if page == 0:
                self._note(case, slot, self.sender.whisper(case.place.channel, message, post))
            return
        if post:
            try:
                self._update(case, slot, post, message, page)
            except RefusedError as error:
                if error.code not in (*_UNREACHABLE, "message_not_found"):
                    raise
            else:
                return
        new = self._place(case, message)
        with self.case_service.database.writing(case.id) as db:
            if ours := posts.holder(db, case.id, slot) == (post.ts if post else None):
                posts.save(db, self.install.workspace, case.id, slot, new)
        if ours:
            self._update(case, slot, new, message, page)
        else:  # another replica filled this slot first
            self.sender.delete(new)

    def _place(self, case: Case, message: Message) -> Post:
        try:
            return self.sender.post(message)
        except RefusedError as error:
            if error.code not in _UNREACHABLE or message.channel != case.place.channel:
                raise
            return self.sender.post(Message(message.screen, case.asker))

    def _update(self, case: Case, slot: str, post: Post, message: Message, page: int) -> None:
        if (updated := self.sender.update(post, message.screen, page)) != post:
            self._note(case, slot, updated)

    def _remove(self, case: Case, slot: str, post: Post) -> None:
        try:
            if post.ts:
                self.sender.delete(post)
        except RefusedError as error:
            if error.code in _UNREACHABLE:
                log.error("Message “%s” of case %s stays in Slack. %s", slot, case.id, error)
            elif error.code != "message_not_found":  # the workspace forbids deleting
                removed = (self.builder.text(Notice.REMOVED, Style.NOTE),)
                self.sender.update(post, Screen(self.builder.say(Notice.MESSAGE), removed), 0)
        self._note(case, slot, None)

    def _note(self, case: Case, slot: str, post: Post | None) -> None:
        with self.case_service.database.writing(case.id) as db:
            posts.save(db, self.install.workspace, case.id, slot, post)


def _is_outsider(case: Case, user: str) -> bool:
    """Return whether the user is the case's asker and belongs to another organisation.

    A bot cannot rely on being able to send such a user a DM.
    """
    return case.place.outsider and user == case.asker

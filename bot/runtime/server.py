"""Assembles and runs the bot: the Slack connection, the case service and the job queues."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from slack_sdk import WebClient

from bot.conversation.effects import Task
from bot.jobs.dead_letter import give_up
from bot.jobs.job import Job, TryLaterError
from bot.jobs.queues import Queues
from bot.jobs.replica import Replica, name_in
from bot.jobs.work import Work
from bot.models import Models
from bot.runtime import metrics
from bot.runtime.background import event_loop, every
from bot.runtime.health import Health
from bot.screens.notice_builder import NoticeBuilder
from bot.services import retention
from bot.services.cases import CaseService
from bot.settings import Settings
from bot.slack import message_sync
from bot.slack.connection import connected
from bot.slack.event_buffer import EventBuffer
from bot.slack.listener import Listener
from bot.slack.payloads import Install
from bot.slack.requests import bolt, http_app
from bot.slack.sender import RefusedError, Sender
from bot.slack.signin import credentials, sign_in
from bot.store import signatures, waitlist
from bot.store.database import NEWER, OUTAGES, Database
from bot.store.shared_index import SharedIndex

log = logging.getLogger(__name__)

HOSTED_THINKERS = 4  # concurrent jobs for a hosted model; the local model runs one at a time
PULSE_SECONDS = 4


@dataclass
class Server:
    """The running bot's shared state and periodic maintenance."""

    case_service: CaseService
    sender: Sender
    health: Health = field(default_factory=Health)
    ended: threading.Event = field(default_factory=threading.Event)
    failure: str = ""  # the reason that the server has to stop, if any
    chores: list[Callable[[], None]] = field(default_factory=list)
    probes: dict[str, Callable[[], bool]] = field(default_factory=dict)

    def sweep(self) -> None:
        """Apply the retention rules, finish pending deletions, and empty SQLite's log."""
        retention.sweep(self.case_service)
        retention.purge_uninstalled(self.case_service, self._is_back)
        retention.finish_deletions(self.case_service)
        self.case_service.database.scrub()

    def pulse(self) -> None:
        """Run one heartbeat: report health, check for a newer schema, and run the chores."""
        self.health.report("pulse", True)
        for part, works in list(self.probes.items()):
            self.health.report(part, works())
        try:
            if (
                self.case_service.database.outgrown()
            ):  # this release could not read the cases that a newer release writes
                self.failure = NEWER
                self.ended.set()
            with self.case_service.database.reading() as db:
                metrics.WAITING.set(waitlist.length(db))
            for chore in self.chores:
                chore()
        except OUTAGES:
            log.warning("The database is out of reach.")
            self.health.report("database", False)
        else:
            self.health.report("database", True)

    def _is_back(self, workspace: str) -> bool:
        """Return whether the token works for this workspace, as it does after a reinstall."""
        try:
            return self.sender.identify().workspace == workspace
        except (TryLaterError, RefusedError):
            return False


@contextmanager
def running(
    settings: Settings, models: Models, clock: Callable[[], float] = time.time
) -> Iterator[Server]:
    """Start the bot in its configured role, and stop it when the block ends."""
    token, secret = credentials(settings)
    builder = NoticeBuilder(settings, lambda: models.judge)
    sender = Sender.from_settings(settings, builder)
    with ExitStack() as stack:
        database = Database.from_settings(settings)
        stack.callback(database.close)
        queues = Queues(database)
        server = Server(CaseService(settings, database, queues, clock), sender)
        queues.prepare(HOSTED_THINKERS if settings.model_url else 1)
        server.sweep()  # before sign-in, so that an uninstalled workspace is still purged
        install = sign_in(sender, database)
        loop = stack.enter_context(event_loop())
        server.health.report("started", False)
        if port := settings.health_port:
            health = server.health.app()
            stack.enter_context(loop.serving(health, settings.listen, port, "QUANDARY_HEALTH_PORT"))
        stack.enter_context(every(PULSE_SECONDS, server.pulse))  # continues while jobs finish
        buffer = EventBuffer(Listener(server.case_service, builder, sender, install))
        stack.enter_context(every(PULSE_SECONDS, buffer.catch_up))
        if settings.role != "receiver":
            stack.enter_context(_working(server, queues, models, buffer))
        if settings.role != "worker":
            client = WebClient(token, base_url=str(settings.slack_url))
            receive = buffer.listener.receive
            if port := settings.http_port:
                app = http_app(
                    bolt(client, receive, secret, _replay_check(server.case_service, install))
                )
                stack.enter_context(loop.serving(app, settings.listen, port, "QUANDARY_HTTP_PORT"))
            else:
                server.probes["socket"] = stack.enter_context(
                    connected(loop, bolt(client, receive), buffer, secret)
                )
        stack.callback(server.health.report, "started", False)
        server.pulse()
        server.health.report("started", True)
        log.info("Connected to workspace %s.", install.workspace)
        yield server


@contextmanager
def _working(server: Server, queues: Queues, models: Models, buffer: EventBuffer) -> Iterator[None]:
    """Run queued jobs in this process until the block ends."""
    case_service, builder, install = (
        server.case_service,
        buffer.listener.builder,
        buffer.listener.install,
    )
    work, post = (
        Work(case_service, builder, models),
        message_sync.MessageSync(case_service, builder, server.sender, install),
    )
    index = SharedIndex(case_service.database, case_service.settings.index_path)

    def run(job: Job) -> None:
        buffer.give_way()
        if job.task is Task.ADMIT:
            buffer.admit(job)
        else:
            (post if job.task in message_sync.TASKS else work).run(job)

    with name_in(case_service.settings.home) as name, every(PULSE_SECONDS, index.pull):
        try:
            queues.launch(name, run, server.sweep)
            server.probes["models"] = lambda: models.ready
            server.chores += [
                Replica(case_service.database, queues, install.workspace, name).beat,
                lambda: queues.clear_parked(lambda job: give_up(case_service, job)),
                work.eraser.clear,
            ]
            yield
        finally:
            queues.stop()
            work.prefetch.drop()
            server.chores = []


def _replay_check(case_service: CaseService, install: Install) -> Callable[[str], bool]:
    """Return a function that accepts each request signature only once."""

    def is_new(signature: str) -> bool:
        with case_service.database.writing(signature) as db:
            return signatures.spend(db, install.workspace, signature, case_service.clock())

    return is_new

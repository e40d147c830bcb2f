"""The running bot: Slack in front of the desk, and the queues behind it."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from slack_sdk import WebClient

from bot import retention
from bot.desk import Desk
from bot.jobs.job import Job, TryLaterError
from bot.jobs.queues import Queues
from bot.jobs.work import Work
from bot.screens.voice import Voice
from bot.settings import Settings
from bot.slack import courier
from bot.slack.connection import bolt, connected
from bot.slack.listener import Listener
from bot.slack.payloads import Install
from bot.slack.sender import RefusedError, Sender
from bot.store.database import Database
from bot.wiring import Models
from inference.errors import QuandaryError

log = logging.getLogger(__name__)

HOSTED_THINKERS = 4  # the local model writes one answer at a time


@dataclass(frozen=True)
class Server:
    desk: Desk
    sender: Sender

    def sweep(self) -> None:
        retention.sweep(self.desk)
        retention.purge_uninstalled(self.desk, self._is_back)
        retention.finish_deletions(self.desk)
        self.desk.database.scrub()

    def _is_back(self, workspace: str) -> bool:
        try:
            return self.sender.identify()[0] == workspace
        except (TryLaterError, RefusedError):
            return False


@contextmanager
def running(
    settings: Settings, models: Models, clock: Callable[[], float] = time.time
) -> Iterator[Server]:
    if not (settings.slack_bot_token and settings.slack_app_token):
        raise QuandaryError(
            "Set QUANDARY_SLACK_BOT_TOKEN and QUANDARY_SLACK_APP_TOKEN. To create the app that "
            "issues them, run: quandary manifest"
        )
    token, url = settings.slack_bot_token.get_secret_value(), str(settings.slack_url)
    voice = Voice(settings, lambda: models.judge)
    # The SDK's own retry would post twice after a dropped connection. The queue retries instead.
    sender = Sender(WebClient(token, base_url=url, timeout=10, retry_handlers=[]), voice)
    with ExitStack() as stack:
        database = Database.from_settings(settings)
        stack.callback(database.close)
        queues = Queues(database)
        desk = Desk(settings, database, queues, clock)
        server = Server(desk, sender)
        queues.prepare(HOSTED_THINKERS if settings.model_url else 1)
        server.sweep()  # before the token is checked, since an uninstall must still lead to a purge
        install = _identify(sender)
        work = Work(desk, voice, models)
        post = courier.Courier(desk, voice, sender, install.workspace)

        def run(job: Job) -> None:
            (post if job.task in courier.TASKS else work).run(job)

        stack.callback(queues.stop)
        queues.launch(run, server.sweep)
        app = bolt(WebClient(token, base_url=url), Listener(desk, voice, sender, install).receive)
        stack.enter_context(connected(app, settings.slack_app_token.get_secret_value()))
        log.info("Connected to workspace %s.", install.workspace)
        yield server


def prepare_in_background(models: Models, *, fetch: bool) -> threading.Thread:
    """Questions are answered from the built-in library until the corpora are indexed."""

    def index() -> None:
        summary = models.index_summary()
        if fetch and summary.missing and not summary.only:
            models.build_index()

    def prepare() -> None:
        for step in (lambda: models.triage, models.warm, index):
            try:
                step()
            except Exception:
                log.exception("Preparing the models failed.")

    thread = threading.Thread(target=prepare, name="prepare", daemon=True)
    thread.start()
    return thread


def _identify(sender: Sender) -> Install:
    try:
        return Install(*sender.identify())
    except (TryLaterError, RefusedError) as error:
        raise QuandaryError(
            f"Could not sign in to Slack ({error}). Check QUANDARY_SLACK_BOT_TOKEN and the network."
        ) from None

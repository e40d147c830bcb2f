"""The `quandary doctor` command, which checks what `serve` needs and says how to fix problems."""

import shutil
from argparse import Namespace
from collections.abc import Callable
from functools import cached_property

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.runtime.logs import describe
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Notice
from bot.screens.screen import Message, Screen
from bot.slack.manifest import SCOPES
from bot.slack.sender import RefusedError, Sender
from bot.slack.signin import credentials, identify, sign_in
from bot.store.database import database_exists
from bot.terminal.output import write
from bot.terminal.session import Session
from inference.disk import is_disk_full
from inference.errors import QuandaryError

GIGABYTES_TO_FETCH = 16
GIGABYTES_TO_RUN = 1


class AdviceError(QuandaryError):
    """A warning about a problem that does not stop the bot from running."""


class Doctor:
    """The checks that `quandary doctor` runs.

    Each check returns what it found, or raises an error that says how to fix the problem.
    """

    def __init__(self, session: Session) -> None:
        self._session, self._settings = session, session.settings
        self._builder = NoticeBuilder(session.settings, lambda: session.models.judge)

    def tokens(self) -> str:
        _, secret = credentials(self._settings)
        workspace = identify(self._sender).workspace
        if not self._settings.http_port and self._settings.role != "worker":
            try:
                WebClient(base_url=str(self._settings.slack_url)).apps_connections_open(
                    app_token=secret
                )
            except SlackApiError as error:
                raise QuandaryError(
                    f"Slack said {error.response['error']}. Set QUANDARY_SLACK_APP_TOKEN to an "
                    "app-level token with the scope connections:write."
                ) from None
        return f"Signed in to {workspace}."

    def scopes(self) -> str:
        if missing := sorted(set(SCOPES) - identify(self._sender).scopes):
            raise QuandaryError(
                f"The app lacks {', '.join(missing)}. Give it the output of `quandary manifest`, "
                "and install it again."
            )
        return "The app has all that it needs."

    def moderators(self) -> str:
        channel, moderators = self._settings.moderators_channel, self._settings.moderators
        if not moderators:
            raise AdviceError("Nobody can review a held reply. Set QUANDARY_MODERATORS.")
        if not channel:
            return "Each is told of an item by direct message."
        screen = Screen(self._builder.say(Notice.MESSAGE), (self._builder.text(Notice.DOCTOR),))
        for moderator in moderators:
            try:
                self._sender.whisper(channel, Message(screen, moderator))
            except RefusedError as error:
                who = moderator if error.code.startswith("user_") else "the bot"
                raise QuandaryError(
                    f"{error} Invite {who} to {channel}, or correct QUANDARY_MODERATORS_CHANNEL "
                    "and QUANDARY_MODERATORS."
                ) from None
        if self._sender.is_public(channel):
            raise AdviceError(f"Anyone can see that there are items in {channel}. Make it private.")
        return f"The bot and every moderator are in {channel}."

    def database(self) -> str:
        existed = database_exists(self._settings)
        with self._session.database.writing("doctor") as db:
            name = db.dialect.name
        if not self._session.database.shared:
            name = f"{'The' if existed else 'A new, empty'} SQLite file in {self._settings.home}"
        try:
            identify(self._sender)
        except QuandaryError:
            return f"{name} takes writes."
        sign_in(self._sender, self._session.database)
        return f"{name} takes writes, and serves no other workspace."

    def models(self) -> str:
        if self._settings.role == "receiver":
            return "A receiver needs none."
        if missing := self._session.models.missing():
            raise AdviceError(
                f"Not fetched yet, or damaged: {', '.join(missing)}. Run: quandary fetch"
            )
        self._session.models.adviser.frame("A friend told me a secret. Should I keep it?")
        return f"{self._settings.model} answers."

    def index(self) -> str:
        self._session.shared_index.pull()
        summary = self._session.models.index_summary()
        if summary.encoder != self._settings.encoder:
            raise QuandaryError(f"It was built with {summary.encoder}. Run: quandary index build")
        if summary.missing and not summary.only:
            raise AdviceError(f"It lacks {', '.join(summary.missing)}. Run: quandary index build")
        return f"{sum(summary.counts.values()):,} rules."

    def disk(self) -> str:
        fetching = self._settings.role != "receiver" and self._session.models.missing()
        needs = {"home": GIGABYTES_TO_RUN, "cache": GIGABYTES_TO_FETCH if fetching else 0}
        for name, needed in needs.items():
            path = getattr(self._settings, name).absolute()
            free = (
                shutil.disk_usage(next(p for p in (path, *path.parents) if p.exists())).free / 1e9
            )
            if free < needed:
                raise QuandaryError(
                    f"{path} has {free:.1f} GB free, and needs {needed}. Free some, or set "
                    f"QUANDARY_{name.upper()}."
                )
        return "There is room."

    @cached_property
    def _sender(self) -> Sender:
        if self._settings.slack_bot_token is None:
            raise QuandaryError("Set QUANDARY_SLACK_BOT_TOKEN.")
        return Sender.from_settings(self._settings, self._builder)


def doctor(session: Session, _: Namespace) -> None:
    it, failed = Doctor(session), []
    checks: list[Callable[[], str]] = [it.tokens, it.scopes, it.moderators, it.database]
    for check in (*checks, it.index, it.models, it.disk):
        try:
            verdict, words = "ok", check()
        except AdviceError as advice:
            verdict, words = "warn", str(advice)
        except Exception as error:
            if not (isinstance(error, QuandaryError) or is_disk_full(error)):
                raise
            verdict, words = "FAIL", describe(error)
            failed.append(check.__name__)
        write(f"{verdict:<5}{check.__name__:<12}{words}")
    if failed:
        raise QuandaryError(f"Fix these, as above: {', '.join(failed)}.")

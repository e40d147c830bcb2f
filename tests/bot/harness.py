"""Runs the real app against the Slack stand-in, and the real command line, on any `Models`."""

import html
import io
import json
import re
import time
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

from dbos import DBOS

from bot.cli import main
from bot.fake_slack.delivery import Timing
from bot.fake_slack.driver import Slack
from bot.runtime.server import running
from bot.settings import Settings
from bot.slack.manifest import manifest_for
from moral.gate.clearance import Cleared
from tests.fakes import QUANDARY

MEMBERS = ("alice", "bob", "mia", "max")
HANDBOOK = "https://intranet.example/handbook"
_MARKUP = re.compile(r"<@(\w+)>|<(https://[^>]+)>")


class Bot:
    """Mia and Max moderate in #mods. #general is public, and #team is private."""

    def __init__(self, slack, models):
        self.slack, self.models = slack, models
        self.skew = 0
        self.expected_refusals = set()
        self._running = ExitStack()
        slack.channel("general", MEMBERS)
        slack.channel("team", MEMBERS, private=True)
        self.settings = {
            "slack_url": slack.api_url,
            "slack_bot_token": slack.bot_token,
            "slack_app_token": slack.app_token,
            "moderators": (slack.user("mia"), slack.user("max")),
            "moderators_channel": slack.channel("mods", ["mia", "max", "bob"], private=True),
        }

    def start(self, **settings):
        """Starts the app, or restarts it, with these settings changed."""
        self.stop()
        self.settings |= settings
        app = running(Settings(**self.settings), self.models, lambda: time.time() + self.skew)
        self.server = self._running.enter_context(app)
        if not self.settings.get("http_port"):
            self.slack.wait_for_sockets()

    def stop(self):
        self._running.close()
        self.server = None
        self.slack.wait_for_sockets(0)

    def idle(self):
        """Waits until every job is done."""
        deadline = time.monotonic() + self.slack.patience
        unfinished = ["ENQUEUED", "PENDING", "DELAYED"]
        while self.server and DBOS.list_workflows(status=unfinished, limit=1, load_input=False):
            assert time.monotonic() < deadline, "jobs are still running"
            time.sleep(0.05)

    def later(self, days=0, hours=0):
        self.skew += (days * 24 + hours) * 3600
        self.server.sweep()

    def ask(self, user="alice", text=QUANDARY, channel=None):
        """Returns the card."""
        if channel:
            self.slack.mention(user, channel, text)
        else:
            self.slack.dm(user, text)
        return self.slack.wait_for_message(user, button="Approve", channel=channel)

    def answer(self, user="alice", text=QUANDARY, channel=None):
        """Approves the card as it is, and returns what it becomes."""
        card = self.ask(user, text, channel)
        self.slack.click(user, card, "Approve")
        self.idle()
        return self.slack.current(card)

    def share(self, user="alice"):
        """Agrees to a review, and returns the moderators' card."""
        consent = self.slack.wait_for_message(user, button="Share with moderators")
        self.slack.click(user, consent, "Share with moderators")
        self.idle()
        return self.slack.wait_for_message("mia", button="Review", channel="mods")

    def review(self, card, moderator="mia"):
        self.slack.click(moderator, card, "Review")
        return self.slack.modal(moderator)

    def shown(self, user, channel=None):
        self.idle()
        return "\n".join(message.shown for message in self.slack.bot_messages(user, channel))


@contextmanager
def slack_bot(models, patience=30, agent=False, **settings):
    """On leaving, checks that all that Slack received was valid, inert and cleared."""
    clearances = set()
    verify = Cleared.__post_init__

    def record(cleared):
        verify(cleared)
        clearances.add(cleared)

    with (
        mock.patch.object(Cleared, "__post_init__", record),
        Slack(manifest_for(agent=agent), Timing(ack_seconds=patience), patience=patience) as slack,
    ):
        bot = Bot(slack, models)
        try:
            bot.start(**settings)
            yield bot
            bot.idle()
        finally:
            bot.stop()
    assert {call.error for call in slack.refused} <= bot.expected_refusals
    assert slack.late == []
    moderators = {f"<@{slack.user(name)}>" for name in MEMBERS[2:]}
    assert set(slack.live) <= {*moderators, "<https://findahelpline.com>", f"<{HANDBOOK}>"}
    for call in slack.calls:
        _assert_cleared(slack, call, clearances)


def _assert_cleared(slack, call, clearances):
    channel = slack.workspace.channels.get(call.arguments.get("channel"))
    public = channel and channel.kind != "im" and call.method != "chat.postEphemeral"
    texts = [one.text for one in clearances if not (public and one.reader)]
    for words in call.words:
        label = re.sub(r"( <@\w+>,?| terminal:\S+)+$", "", words)
        plain = html.unescape(_MARKUP.sub(r"\1\2", label)).strip("*> ")
        assert any(plain in text for text in texts), f"{call.method} sent uncleared {words!r}"


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run_cli(models, *arguments, stdin="", tty=False):
    keyboard = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
    keyboard.isatty = lambda: tty
    out, err = io.StringIO(), io.StringIO()
    with mock.patch("sys.stdin", keyboard), redirect_stdout(out), redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments], lambda _: models)
        except SystemExit as leaving:
            status = leaving.code
    return Outcome(status, out.getvalue(), err.getvalue())

"""Starting, staying connected, and the work done in the background."""

import os
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from unittest import mock

import pytest
from dbos import DBOS
from slack_bolt import BoltRequest
from slack_sdk import WebClient

from benchmarks.home import fill
from bot.fake_slack.entities import TEAM
from bot.runtime.preparation import prepare
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Notice
from bot.services.cases import DAY
from bot.settings import Settings
from bot.slack.requests import bolt
from index.principle import Source
from inference.errors import ModelError, QuandaryError
from tests.fakes import FakeJudge

# The answer stalls after one paragraph, until a line comes on standard input.
SERVE = """
import sys, threading
from bot.cli import main
from tests.fakes import FakeModels
models = FakeModels()
models.adviser.pause_before = 1
threading.Thread(target=lambda: (input(), models.adviser.resume.set()), daemon=True).start()
sys.exit(main(["serve", "--no-fetch"], lambda settings: models))
"""


@pytest.mark.parametrize(
    ("fetch", "index", "builds"),
    [
        (True, {}, 1),
        (False, {}, 0),
        (True, {"only": True}, 0),
        (True, {"counts": {Source.SOCIAL_CHEM: 1, Source.MORAL_STORIES: 1}}, 0),
    ],
)
def test_missing_corpora_are_fetched_unless_told_not_to(models, fetch, index, builds):
    models.summary = replace(models.summary, **index)
    prepare(models, mock.MagicMock() if fetch else None, threading.Event())
    assert models.warmed
    assert len(models.builds) == builds


def test_a_model_that_fails_to_load_is_logged_and_tried_again(models, caplog, monkeypatch):
    monkeypatch.setattr("bot.runtime.preparation.RETRY_SECONDS", (0, 0, 0))
    models.warm = mock.Mock(side_effect=[ModelError("Check the network."), None])
    prepare(models, mock.MagicMock(), threading.Event())
    assert models.warm.call_count == 2
    assert "Check the network." in caplog.text
    assert len(models.builds) == 1


@pytest.mark.parametrize("setting", ["slack_bot_token", "slack_app_token"])
def test_a_wrong_token_is_named(bot, setting):
    bot.expected_refusals = {"invalid_auth"}
    with pytest.raises(QuandaryError, match=f"invalid_auth.*QUANDARY_{setting.upper()}"):
        bot.start(**{setting: "wrong"})


def test_another_apps_variables_and_a_refreshed_socket_change_nothing(bot, slack, monkeypatch):
    monkeypatch.setenv("SLACK_CLIENT_ID", "1.2")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "secret")
    bot.start()
    slack.refresh_sockets()
    slack.wait(lambda: [c.method for c in slack.calls].count("apps.connections.open") == 3)
    slack.wait_for_sockets()
    assert "Approve" in bot.ask().buttons


def test_home_is_within_slacks_limits_however_long_the_queue(bot, slack):
    fill(bot.server.case_service.database, 150, TEAM, bot.settings["moderators"])
    slack.open_home("mia")
    assert slack.wait_for_home("mia", "150 waiting for you").buttons.count("Review") == 20


def test_the_scheduled_sweep_expires_cases_and_drops_old_jobs(bot, slack, monkeypatch):
    bot.answer()
    jobs = {job.workflow_id for job in DBOS.list_workflows(name="job")}
    monkeypatch.setattr("bot.jobs.queues.REDELIVERY", 0)
    bot.skew = 31 * DAY
    DBOS.trigger_schedule("sweep").get_result(polling_interval_sec=0.05)
    assert bot.shown("alice") == ""
    assert not jobs & {job.workflow_id for job in DBOS.list_workflows()}


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_an_answer_is_finished_after_the_process_is_stopped(bot, slack, ending):
    bot.answer("bob")  # the harness can see only the clearances that this process makes
    for progress in (Notice.READING, Notice.WRITING):  # which a quick answer never shows
        NoticeBuilder(Settings(), FakeJudge).say(progress)
    bot.stop()
    settings = {f"QUANDARY_{k.upper()}": v for k, v in bot.settings.items() if isinstance(v, str)}
    command = [sys.executable, "-c", SERVE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | settings) as process:
        try:
            slack.wait_for_sockets()
            slack.click("alice", bot.ask(), "Approve")
            slack.wait_for_message("alice", "Think of this")
            process.send_signal(ending)
            slack.wait_for_sockets(0)
            process.communicate(b"\n", timeout=slack.patience)
            assert process.returncode == (0 if ending is signal.SIGTERM else -ending)
        finally:
            process.kill()
    bot.start()
    assert bot.shown("alice").count(Notice.TURNS_ON) == 1


def test_an_event_that_cannot_be_stored_is_not_acked(slack):
    def receive(_body):
        raise OSError("The disk is full.")

    slack.dm("alice", "help")
    app = bolt(WebClient(slack.bot_token, base_url=slack.api_url), receive)
    request = BoltRequest(body=slack.deliveries[0].payload, mode="socket_mode")
    assert app.dispatch(request).status == 500

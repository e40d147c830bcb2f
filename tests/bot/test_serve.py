"""Starting, staying connected, and the work done in the background."""

from dataclasses import replace

import pytest

from benchmarks.home import fill
from bot.slack.server import prepare_in_background
from bot.standin.things import TEAM
from index.principle import Source
from inference.errors import ModelError, QuandaryError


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
    prepare_in_background(models, fetch=fetch).join()
    assert models.warmed
    assert len(models.builds) == builds


def test_a_model_that_fails_to_load_is_logged_and_stops_nothing(models, caplog):
    def fail():
        raise ModelError("Check the network.")

    models.warm = fail
    prepare_in_background(models, fetch=True).join()
    assert "Check the network." in caplog.text
    assert models.builds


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
    fill(bot.server.desk.database, 150, TEAM, bot.settings["moderators"])
    slack.open_home("mia")
    assert slack.wait_for_home("mia", "150 waiting for you").buttons.count("Review") == 20

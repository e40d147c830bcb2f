"""A case goes only to the hosted model that its asker agreed to."""

import pytest

from bot.screens.notices import Label, Notice
from tests.bot.test_slack_thread import latest
from tests.fakes import BAD, QUANDARY

FIRST, SECOND = "http://127.0.0.1:9/v1", "http://localhost:9/v1"


@pytest.mark.parametrize("bot", [{}, {"model_url": FIRST}], indirect=True, ids=["set", "changed"])
def test_no_button_reply_or_rewrite_sends_an_old_case_to_a_new_host(bot, slack, models):
    slack.open_home("alice", tab="messages")
    answers = [bot.answer() for _ in range(2)]
    models.adviser.script = {1: BAD}
    bot.answer()
    item = bot.share()
    models.adviser.script = {}
    question = slack.dm("alice", QUANDARY)
    bot.idle()
    slack.dm("alice", QUANDARY)
    card = latest(bot)
    bot.start(model_url=SECOND)
    models.forget()

    slack.click("alice", card, "Approve")
    slack.reply("alice", answers[0], "What if he asks?")
    slack.click("alice", answers[1], Label.THEIR_SIDE)
    slack.click("mia", bot.review(item), Label.REWRITE)
    slack.edit(question, "Should I stay?")
    assert bot.shown("alice").count("language model at localhost") == 5
    assert not models.adviser.cache

    slack.click("alice", slack.current(card), Label.SEND)
    bot.idle()
    slack.reply("alice", card, "And then?")
    assert "A follow_up on “And then?”" in latest(bot).shown
    assert models.adviser.cache == {QUANDARY, "And then?"}


def test_a_queued_job_is_checked_when_it_starts(bot, slack, models):
    card = bot.ask()
    bot.start(role="receiver")
    slack.click("alice", card, "Approve")
    bot.start(role="both", model_url=FIRST)
    assert Notice.HOSTED in bot.shown("alice")
    assert models.adviser.answers == 0


def test_agreeing_to_one_host_is_not_agreeing_to_the_next(bot, slack, models):
    card = bot.ask()
    bot.start(model_url=FIRST)
    slack.click("alice", card, "Approve")
    asking = latest(bot)
    bot.start(model_url=SECOND)
    slack.click("alice", asking, Label.SEND)
    assert "language model at localhost" in latest(bot).shown
    assert models.adviser.answers == 0


def test_the_terminal_asks_before_it_sends_an_old_case(cli, models, monkeypatch):
    old = [cli("ask", "--yes", "--json", QUANDARY).rows[0]["case"] for _ in range(2)]
    models.adviser.script = {1: BAD}
    [held] = cli("ask", "--yes", "--json", QUANDARY).rows
    monkeypatch.setenv("QUANDARY_MODEL_URL", FIRST)
    models.forget()
    follow_up, rewrite = (
        ("ask", "--yes", "--case", old[0], "Why?"),
        ("review", "rewrite", held["case"]),
    )
    for command in (follow_up, rewrite):
        refused = cli(*command)
        assert (refused.status, "add --send" in refused.err) == (1, True)
    assert not models.adviser.cache

    assert "A follow_up" in cli(*follow_up, "--send").out
    assert "A follow_up" in cli(*follow_up).out
    assert "Draft 1" in cli(*rewrite, "--send").out
    assert "A follow_up" in cli("ask", "--case", old[1], "Why?", stdin="y\n", tty=True).out
    models.adviser.script = {}
    assert Notice.TURNS_ON in cli("ask", "--yes", QUANDARY).out
